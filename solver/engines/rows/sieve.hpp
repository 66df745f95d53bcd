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

// Only the entries from `start` to below `end` can be free. Those that `start` has passed are set.
struct SieveRow {
  i64 origin = 0;  // the word where entry 0 would be
  i64 start = 0;
  i64 end = 0;
};

class SieveShape {
 public:
  // It may throw TooLarge.
  SieveShape(Ray along, const Axes& axes);

  // Must come before all below.
  void build(const Job& job) { layout_.build(job); }

  // The point by which the line through `point` is known: its axes from the scope on, less `low_`.
  // The last is the entry, as it is.
  Point key_of(const i64* point) const;

  const RegionLayout& layout() const { return layout_; }
  Index place_of(const i64* point) const { return layout_.place_of(key_of(point).data()); }
  void lay_out(SieveRow* out, const Job& job) const;

  Ray ray;
  moves::System rows;  // what its region says of them
  size_t lead;
  size_t scope;   // how many axes
  u64 words = 0;  // an upper bound

 private:
  RegionLayout plan_layout(const Axes& axes);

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
  u64* words() const { return words_; }

  void strike(SieveRow& row, i64 entry) const {
    words_[row.origin + (entry >> 6)] |= u64{1} << (entry & 63);
    if (entry == row.start) row.start = next_free(row, entry);
  }

  // From `first` to `last`.
  void strike(SieveRow& row, i64 first, i64 last) const;

  // All that is struck in a row of another sieve.
  void inherit(SieveRow& row, const Sieve& other, const SieveRow& from) const;

  // The first free entry from that one on, or one that is not below the end.
  i64 next_free(const SieveRow& row, i64 entry) const {
    const u64* words = words_ + row.origin;
    const u64 free = ~words[entry >> 6] >> (entry & 63);
    if (free != 0) return entry + std::countr_zero(free);
    const i64 word = next_open_word(row, (entry >> 6) + 1);
    return 64 * word + (64 * word < row.end ? std::countr_one(words[word]) : 0);
  }

  // A full word learns how far the next open one is, as in a union-find.
  i64 next_open_word(const SieveRow& row, i64 first) const {
    u32* skips = skips_.data();
    i64 word = first;
    while (64 * word < row.end && words_[row.origin + word] == kAllBits)
      word += 1 + (skips != nullptr ? i64{skips[row.origin + word]} : 0);
    if (skips != nullptr && word > first)
      skips[row.origin + first] = static_cast<u32>(std::min<i64>(word - first - 1, 0xFFFF'FFFF));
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
