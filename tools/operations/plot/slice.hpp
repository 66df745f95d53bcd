// A line or a plane through a box, on which all other coordinates are fixed.
#pragma once

#include "solver/study/formula.hpp"
#include "solver/study/table.hpp"
#include "solver/support/job.hpp"
#include "tools/operations/plot/figure.hpp"

namespace retronim {

// Positions of a slice that lie side by side in a table: `length` of them, from x,y on along the
// slice's last axis. Their values start at values[at].
struct SliceRun {
  u64 x;
  u64 y;
  u64 length;
  const Values& values;
  u64 at;
};

class Slice {
 public:
  // Of the coordinates that the view leaves free, all but the first `most_axes` are fixed at 0.
  Slice(const Table& table, const View& view, size_t most_axes = 2);

  // In a sparse table, only the P-positions that the formula keeps are to count. It is a formula on
  // `listed`, and both must outlive this.
  void mark_only(const Table& listed, const Formula& where) { listed_ = &listed, where_ = &where; }

  // Whether it is of a sparse table, and so large that only its P-positions should be visited.
  bool is_too_large() const;

  // Whether the game has a position at that place, with any third entry.
  bool has_position(u64 x, u64 y) const;

  // Within the view's window.
  const std::vector<Axis>& axes() const { return axes_; }

  // ", c = 5, d = 0", or "" if nothing is fixed.
  const std::string& description() const { return description_; }

  // Whether the table has entries that are no positions of the game.
  bool has_gaps() const { return table_.summary().positions < exact_size(table_.space()); }

  // Reserves `held` bytes for a picture. Returns the job with what they leave for reading the
  // table.
  Job beside(u64 held, const Job& job) const;

  // In parallel, and in any order. On a line, y is 0.
  void for_each_run(Column column, const Job& job, FunctionRef<void(const SliceRun&)> visit) const;

  // Gives the entries along the axes of each position, in parallel and in any order. For all the
  // positions of a sparse table, it gives each pair of the first two entries once.
  void for_each_position(bool only_p, const Job& job, PositionSink visit) const;

 private:
  void scan(Column column, const Job& job, FunctionRef<void(const Block&)> visit) const;
  Position corner(u64 Interval::*end) const;
  void offer(PositionView position, Position& entries, PositionSink visit) const;
  void visit_sparse(const Job& job, FunctionRef<void(const SliceRun&)> visit) const;
  void visit_box(const Block& block, const Values& values,
                 FunctionRef<void(const SliceRun&)> visit) const;
  void visit_sorted(const Block& block, const Values& values,
                    FunctionRef<void(const SliceRun&)> visit) const;

  const Table& table_;
  const Table* listed_ = &table_;
  const Formula* where_ = nullptr;
  bool sorted_;
  std::vector<Interval> ranges_;  // of all coordinates
  std::vector<size_t> free_;
  Position fixed_;  // ascending
  std::vector<Axis> axes_;
  std::string description_;
};

}  // namespace retronim
