// The tails of the sums engine: partitions into small heaps, numbered within their total.
#pragma once

#include "solver/spaces/sums.hpp"
#include "solver/support/buffer.hpp"
#include "solver/support/parallel.hpp"

namespace retronim {

class Tails {
 public:
  Tails(const Sums& space, u64 largest_heap)
      : counts_(space.partitions()), largest_heap_(largest_heap) {
    starts_ = {0};
    for (u64 total = 0; total <= space.total(); ++total)
      starts_.push_back(starts_.back() + count(total));
  }

  u64 largest_heap() const { return largest_heap_; }
  u64 count(u64 total) const { return counts_.count(total, largest_heap_); }
  u64 entries() const { return saturating_mul(starts_[starts_.size() - 2], largest_heap_); }

  // For each tail with that total, the number of the tail that has `heap` as well.
  const u32* with(u64 heap, u64 total) const { return row(heap, total); }

  void build() {
    table_ = Buffer<u32>(entries());
    parallel_for(largest_heap_, [&](u64 i) {
      for (u64 total = 0; total + i + 3 <= starts_.size(); ++total) build_row(i + 1, total);
    });
  }

 private:
  u32* row(u64 heap, u64 total) const {
    return &table_[(heap - 1) * starts_[starts_.size() - 2] + starts_[total]];
  }

  // Either the new heap becomes the largest, or it joins what follows the largest.
  void build_row(u64 heap, u64 total) const {
    u32* out = row(heap, total);
    const auto first_with_largest = [&](u64 largest) {
      return static_cast<u32>(counts_.count(total + heap, largest - 1));
    };
    for (u32 i = 0; i < counts_.count(total, heap); ++i) *out++ = first_with_largest(heap) + i;
    for (u64 largest = heap + 1; largest <= std::min(largest_heap_, total); ++largest) {
      const u32* rest = row(heap, total - largest);
      const u32 first = first_with_largest(largest);
      const u64 count = counts_.count(total - largest, largest);
      for (u64 i = 0; i < count; ++i) *out++ = first + rest[i];
    }
  }

  const Partitions& counts_;
  u64 largest_heap_;
  std::vector<u64> starts_;  // of each total, within one heap's table
  Buffer<u32> table_;
};

}  // namespace retronim
