// The lines of one direction that have been struck out, a bit for each.
//
// A line is known by its point at which the ray's leading axis is least. For the ray (1,1) that is
// (0, b - a), so the row a of the box meets the bits from -a on:
//
//   b - a    -3 -2 -1  0  1  2  3
//   sieve     .  x  x  x  x  x  .        at a = 3, b = 0 is free, and then b = 6
//
// A ray that leaves the first axes alone needs only the lines of the current plane, or of the
// current line of rows. Those axes are the sieve's *scope*, and it is cleared when they change.
#pragma once

#include "solver/engines/rows/strikes.hpp"
#include "solver/support/archive.hpp"
#include "solver/support/bits.hpp"
#include "solver/support/buffer.hpp"

namespace retronim::rows {

// Rows start at a multiple of this many bits, so that a vector never holds parts of two.
inline constexpr i64 kBitsOfVector = 512;

// These are numbers of bits in the sieve. Only those from `start` to below `end` can be free.
struct SieveRow {
  i64 origin = 0;  // where entry 0 would be
  i64 start = 0;
  i64 end = 0;
};

class SieveShape {
 public:
  // It may throw TooLarge.
  SieveShape(Ray along, const Axes& axes, const moves::System& region);

  // Must come before all below.
  void build(const Job& job) { layout_.build(job); }

  // The point by which the line through `point` is known: its axes from the scope on, less `low_`.
  // The last is the entry, as it is.
  Point key_of(const i64* point) const;

  const RegionLayout& layout() const { return layout_; }
  void lay_out(SieveRow* rows, const Job& job) const;

  Ray ray;
  size_t lead;
  size_t scope;   // how many axes
  u64 words = 0;  // an upper bound

 private:
  RegionLayout plan_layout(const Axes& axes, const moves::System& region);

  size_t size_;  // of a key
  Point low_{};
  std::optional<moves::Loops> keys_;
  RegionLayout layout_;
};

class Sieve {
 public:
  static u64 memory(const SieveShape& shape, bool skips);

  // With `skips` it remembers long stretches that are full.
  Sieve(const SieveShape& shape, bool skips, const Job& job);

  void clear();
  void checkpoint(Archive& archive);

  SieveRow* rows() const { return rows_.data(); }
  const u64* words() const { return words_; }

  void strike(SieveRow& row, i64 bit) {
    set_bit(words_, static_cast<u64>(bit));
    if (bit == row.start) row.start = next_free(bit, row.end);
  }

  // From `first` to `last`.
  void strike(SieveRow& row, i64 first, i64 last);

  // The first free bit from `bit` on, or one that is not below `end`.
  i64 next_free(i64 bit, i64 end) const {
    const u64 free = ~words_[bit >> 6] >> (bit & 63);
    if (free != 0) return bit + std::countr_zero(free);
    const i64 word = next_open_word((bit >> 6) + 1, end);
    return 64 * word + (64 * word < end ? std::countr_one(words_[word]) : 0);
  }

  // A full word learns how far the next open one is, as in a union-find.
  i64 next_open_word(i64 first, i64 end) const {
    i64 word = first;
    u32* skips = skips_.data();
    while (64 * word < end && words_[word] == kAllBits) word += 1 + (skips ? i64{skips[word]} : 0);
    if (skips != nullptr && word > first)
      skips[first] = static_cast<u32>(std::min<i64>(word - first - 1, 0xFFFF'FFFF));
    return word;
  }

 private:
  Buffer<u64> storage_;
  u64* words_;  // within that, on a cache line
  u64 size_;
  Buffer<SieveRow> rows_;
  std::vector<SieveRow> fresh_rows_;
  Buffer<u32> skips_;
  bool is_fresh_ = true;
};

}  // namespace retronim::rows
