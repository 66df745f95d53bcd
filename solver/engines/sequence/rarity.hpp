// Rare and common values (Gangolli and Plambeck 1989, after Berlekamp, Conway and Guy).
//
// In many games nearly every value has an odd number of bits under some mask. Those are *common*,
// and the others *rare*. The XOR of two common values is rare, so a common option needs a split
// with a rare part, and there are few of those. For some games the heap's parity must count as a
// bit.
#pragma once

#include <array>
#include <vector>

#include "solver/engines/sequence/sequence.hpp"

namespace retronim {

// Which heaps have an extra bit.
enum class ParityBit : u8 { None, OddHeaps, EvenHeaps };

struct Rarity {
  u32 mask = 0;
  ParityBit parity = ParityBit::None;

  u32 extra_bit(u64 heap) const {
    return parity == ParityBit::None
               ? 0
               : static_cast<u32>(heap + (parity == ParityBit::EvenHeaps ? 1 : 0)) & 1;
  }

  bool is_rare(u32 value, u64 heap) const {
    return static_cast<u32>(__builtin_parity(value & mask)) == extra_bit(heap);
  }

  bool operator==(const Rarity&) const = default;
};

// How often each value has occurred, on even and on odd heaps.
class Histogram {
 public:
  // Counts the heaps below `end` that it has not counted yet.
  void count(const Sequence& values, u64 end);

  u64 heaps() const { return heaps_; }

  // A power of two above every value.
  u64 range() const { return counts_.size(); }

  // The least power of two above every rare value and nearly every other.
  u64 usual_range(const Rarity& rarity) const;

  struct Choice {
    Rarity rarity;
    u64 rare_heaps;
  };

  // The mask that makes the fewest heaps rare, the least if several do. It has no parity bit unless
  // one of those `allowed` does better.
  Choice best(std::initializer_list<ParityBit> allowed) const;

 private:
  std::vector<std::array<i64, 2>> counts_ = {{0, 0}, {0, 0}};
  u64 heaps_ = 0;
};

}  // namespace retronim
