#include "solver/engines/region_layout.hpp"

namespace retronim {

RegionLayout::RegionLayout(const Box& box, const moves::System& bounds)
    : extents_(box.heaps()),
      strides_(box.heaps()),
      ranges_({bounds + moves::within(box.max()), {}}, moves::first_variables(box.heaps())) {
  constexpr u64 kLongRow = 8;
  constexpr u64 kPatience = 1U << 15;
  const std::span max = box.max();
  size_t depth = 0;
  for (u64 i = max.size(), stride = 1; i-- > 0; stride *= max[i] + 1) {
    extents_[i] = static_cast<i64>(max[i] + 1);
    strides_[i] = stride;
    if (depth == 0 && moves::mentions(bounds, i) && stride * (max[i] + 1) >= kLongRow) depth = i;
  }
  tables_.resize(depth);
  tail_ = strides_[depth];
  size_ = box.size();
  if (depth == 0) return;

  // The loops' own ranges are what is stored, and they come from eliminating in this same order.
  moves::System prefixes = bounds + moves::within(max);
  for (size_t axis = max.size() - 1; axis > 0; --axis) {
    if (axis <= depth) {
      const u64 count = moves::most_points(prefixes, max.first(axis + 1), kPatience);
      axis == depth ? size_ = count* tail_ : table_entries_ += count;
    }
    prefixes = moves::without(prefixes, axis);
    moves::tidy(prefixes);
  }
  table_entries_ += max[0] + 1;
}

void RegionLayout::build(const Job& job) {
  if (tables_.empty() || ranges_.depth() == 0) return;
  moves::Assignment prefix{};
  for (std::vector<i64>& table : tables_) table.clear();
  tables_[0].resize(static_cast<u64>(std::max<i64>(0, ranges_.range(0, prefix).low)));
  i64 places = 0;
  add_starts(0, prefix, places, job);
  assert(static_cast<u64>(places) * tail_ <= size_);
}

void RegionLayout::add_starts(size_t axis, moves::Assignment& prefix, i64& places, const Job& job) {
  job.throw_if_stopped();
  const moves::Range range = ranges_.range(axis, prefix);
  const bool is_last = axis + 1 == tables_.size();
  for (prefix[axis] = range.low; prefix[axis] <= range.high; ++prefix[axis]) {
    const moves::Range next = ranges_.range(axis + 1, prefix);
    tables_[axis].push_back((is_last ? places : std::ssize(tables_[axis + 1])) - next.low);
    if (is_last) {
      places += static_cast<i64>(next.size());
    } else {
      add_starts(axis + 1, prefix, places, job);
    }
  }
}

void RegionLayout::for_each_run(Index first, Index end, RunSink visit) const {
  moves::Assignment prefix{};
  if (ranges_.depth() > 0 && first < end) visit_runs(0, 0, prefix, first, end, visit);
}

void RegionLayout::visit_runs(size_t axis, Index base, moves::Assignment& prefix, Index first,
                              Index end, RunSink visit) const {
  const u64 stride = strides_[axis];
  const moves::Range range = ranges_.range(axis, prefix);
  const i64 low = std::max(range.low, static_cast<i64>(saturating_sub(first, base) / stride));
  const i64 high = std::min(range.high, static_cast<i64>((end - 1 - base) / stride));
  if (low > high) return;
  if (axis < tables_.size()) {
    for (prefix[axis] = low; prefix[axis] <= high; ++prefix[axis])
      visit_runs(axis + 1, base + static_cast<u64>(prefix[axis]) * stride, prefix, first, end,
                 visit);
    return;
  }
  prefix[axis] = low;
  const Index start = base + static_cast<u64>(low) * stride;
  const Index from = std::max(first, start);
  const Index to = std::min(end, base + static_cast<u64>(high + 1) * stride);
  visit(from, to - from, place_of(prefix.data()) + (from - start));
}

}  // namespace retronim
