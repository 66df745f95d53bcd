// Step 2 of the sparse-space method: a candidate is right if every smaller rare value is an option.
//
// A split that gives a heap the rare value r, with parts x and heap - d, gives r to every other
// heap whose value d below is the same. So such *witnesses* are remembered for each r. With a plane
// of bits for each value, one witness is tried on hundreds of heaps by a shift and an AND. A heap
// that none serves is searched split by split, which finds either a new witness or a new rare heap.
#pragma once

#include <atomic>

#include "solver/engines/sequence/pair_rules.hpp"
#include "solver/engines/sequence/rarity.hpp"

namespace retronim::sequence {

class Witnesses {
 public:
  static constexpr u64 kMostProposed = u64{1} << 15;

  // All values are below `range`.
  Witnesses(const PairRules& rules, Rarity rarity, u64 range)
      : rules_(rules), rarity_(rarity), by_value_(range) {}

  // The values are followed by candidates up to heap `end`, at most kMostProposed of them. Returns
  // the first heap whose candidate is wrong, or `end`.
  u64 confirm(const Sequence& values, u64 end);

 private:
  static constexpr u64 kReach = u64{1} << 15;  // the longest distance of a witness
  static constexpr u64 kWindow = u64{1} << 17;
  static constexpr u64 kPitch = kWindow + 3 * 512;  // bits from one plane to the next

  struct Found {
    bool is_option = false;
    u64 distance = 0;  // to the larger part, if it is a split
  };

  void seed(const Sequence& values);
  void draw(const Sequence& values, u64 end);
  Found search(const Sequence& values, u64 heap, u32 wanted) const;
  u64 confirm_value(const Sequence& values, u64 end, u32 wanted, const std::atomic<u64>& wrong);

  const PairRules& rules_;
  Rarity rarity_;

  // A witness is the offset of its plane plus kReach, less its distance.
  struct Lists {
    std::vector<u32> seeded;  // on the most frequent values, and whole bytes away
    std::vector<u32> learned;
  };
  std::vector<Lists> by_value_;
  u64 next_seeding_ = 0;

  Buffer<u64> planes_ = Buffer<u64>(by_value_.size() * kPitch / 64);
  u64 origin_ = 0;  // the heap of bit kReach of each plane; a multiple of 64
  u64 drawn_ = 0;   // the planes hold the heaps below this, and no others
};

}  // namespace retronim::sequence
