// Counts and ranks of the partitions of an integer.
//
// The partitions of n go by their largest part, then by the next, and so on. So those with parts of
// at most k come first, and a partition's rank is the sum, over its parts a from the smallest up,
// of count(the parts so far, added up; a - 1).
#pragma once

#include <span>
#include <vector>

#include "solver/support/integers.hpp"

namespace retronim {

class Partitions {
 public:
  Partitions(u64 largest_total, u64 largest_part);

  // How many partitions of `total` have no part above `part`; kHuge if that many or more.
  u64 count(u64 total, u64 part) const { return counts_[part * totals_ + total]; }

  // Among the partitions of the same total.
  Index rank(std::span<const u64> ascending) const {
    Index index = 0;
    u64 total = 0;
    for (const u64 part : ascending) index += count(total += part, part - 1);
    return index;
  }

  // Calls `emit(part)` for the parts above `floor` of partition number `index`, largest first.
  template <class Emit>
  void for_each_part(u64 total, Index index, u64 floor, const Emit& emit) const {
    for (u64 part = std::min(total, largest_part_); part > floor;) {
      if (index < count(total, part - 1)) {
        --part;
        continue;
      }
      index -= count(total, part - 1);
      emit(part);
      total -= part;
      part = std::min(part, total);
    }
  }

 private:
  u64 totals_;
  u64 largest_part_;
  std::vector<u64> counts_;
};

inline Partitions::Partitions(u64 largest_total, u64 largest_part)
    : totals_(largest_total + 1),
      largest_part_(largest_part),
      counts_(totals_ * (largest_part + 1)) {
  counts_[0] = 1;
  for (u64 part = 1; part <= largest_part; ++part) {
    for (u64 total = 0; total <= largest_total; ++total) {
      counts_[part * totals_ + total] =
          saturating_add(count(total, part - 1), total >= part ? count(total - part, part) : 0);
    }
  }
}

}  // namespace retronim
