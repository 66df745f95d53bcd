// Where the value of each position lies. The order is the table's, less what some bounds rule out.
//
// With a >= b >= c, a table for each axis but the last says where the next axis starts:
//
//   by a     0 | 1     | 3            entry (1,1) of the next table is at 1 + 1
//   by a,b   0 | 1  2  | 4  5  7      and so (1,1,1) has the place 2 + 1
//
// Axes that the bounds do not shorten much need no table. They are the *tail*, which is kept whole.
#pragma once

#include "solver/moves/loops.hpp"
#include "solver/spaces/box.hpp"
#include "solver/support/job.hpp"

namespace retronim {

using Point = std::array<i64, kMaxHeaps>;
inline constexpr Point kOrigin{};

class RegionLayout {
 public:
  // It may throw moves::TooLarge.
  RegionLayout(const Box& box, const moves::System& bounds);

  // Upper bounds.
  u64 size() const { return size_; }
  u64 memory() const { return 8 * table_entries_; }

  // Must come before all below.
  void build(const Job& job);

  // Of a position that meets the bounds.
  Index place_of(const i64* position) const {
    i64 place = descend(position, tables_.size());
    for (size_t i = tables_.size() + 1; i < extents_.size(); ++i)
      place = place * extents_[i] + position[i];
    return static_cast<Index>(place);
  }

  // Calls `visit(place)` for `count` positions, each `step` on from the one before.
  template <class Visit>
  void for_each(Point position, const i64* step, u64 count, Visit visit) const {
    const size_t depth = tables_.size();
    i64 stride = 0;
    for (size_t i = depth; i < extents_.size(); ++i) stride = stride * extents_[i] + step[i];
    if (std::all_of(step, step + depth, std::logical_not())) {
      for (Index place = place_of(position.data()); count > 0;
           --count, place += static_cast<u64>(stride))
        visit(place);
    } else if (std::all_of(step, step + depth - 1, std::logical_not())) {
      const i64* starts = tables_.back().data();
      const auto tail = static_cast<i64>(tail_);
      i64 entry = descend(position.data(), depth - 1);
      i64 rest = static_cast<i64>(place_of(position.data())) - starts[entry] * tail;
      for (const i64 by = step[depth - 1]; count > 0; --count, entry += by, rest += stride)
        visit(static_cast<Index>(starts[entry] * tail + rest));
    } else {
      for (; count > 0; --count) {
        visit(place_of(position.data()));
        for (size_t i = 0; i < extents_.size(); ++i) position[i] += step[i];
      }
    }
  }

  // Calls `visit(index, count, place)` for the runs of the box's [first, end) that have places.
  using RunSink = FunctionRef<void(Index, u64, Index)>;
  void for_each_run(Index first, Index end, RunSink visit) const;

 private:
  // The position's entry in the table at that depth.
  i64 descend(const i64* position, size_t depth) const {
    i64 entry = position[0];
    for (size_t i = 0; i < depth; ++i)
      entry = tables_[i][static_cast<u64>(entry)] + position[i + 1];
    return entry;
  }

  void add_starts(size_t axis, moves::Assignment& prefix, i64& places, const Job& job);
  void visit_runs(size_t axis, Index base, moves::Assignment& prefix, Index first, Index end,
                  RunSink visit) const;

  std::vector<i64> extents_;
  std::vector<u64> strides_;  // in the box
  moves::Loops ranges_;
  std::vector<std::vector<i64>> tables_;
  u64 tail_ = 1;  // its positions
  u64 size_ = 0;
  u64 table_entries_ = 0;
};

}  // namespace retronim
