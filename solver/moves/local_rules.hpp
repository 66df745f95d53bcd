// What differs from place to place in a box whose moves are mostly vectors and rays: where each may
// be made, where play stops, and which positions are left out. A ray passes over those.
#pragma once

#include <memory>

#include "solver/moves/line_move.hpp"
#include "solver/values/ending.hpp"

namespace retronim {

// Like positions that follow each other in a row, up to below `end`.
struct Stretch {
  u64 end = 0;
  u64 guards = 0;  // that hold
  PositionStatus status = PositionStatus::Playing;
};

// A bit for each position of a box that is within [low, high) along one axis.
struct ParentMarks {
  u64* bits = nullptr;
  std::vector<u64> shape;  // of the array
  size_t axis = 0;
  u64 low = 0;
  u64 high = 0;
  Index first = 0;  // what `low` adds to an index

  // Of the position with the entries `entry(i)`.
  Index index_of(const auto& entry) const {
    Index index = 0;
    for (size_t i = 0; i < shape.size(); ++i) index = index * shape[i] + entry(i);
    return index - first;
  }
};

class LocalRules {
 public:
  virtual ~LocalRules() = default;

  // Replaces `out` by the stretches from `first` on along an axis. A position without a move
  // counts as won, if the end of play is.
  virtual void cut(PositionView first, size_t axis, u64 end, std::vector<Stretch>& out) const = 0;

  // Marks each position that reaches this one by a move that is no LineMove.
  // None of them is below it in any entry. Several threads may share the bits.
  virtual void mark_parents(PositionView position, const ParentMarks& marks) const = 0;

  std::vector<u64> max;
  bool leaves_out = false;
  bool has_other_moves = false;
  double options = 0;  // roughly, of a position by all moves, if there are others
};

struct LineGame {
  LineGame(std::vector<LineMove> all) : moves(std::move(all)) {}

  std::vector<LineMove> moves;
  std::shared_ptr<const LocalRules> local_rules;  // null if every position is alike
  std::vector<size_t> axes;                       // that of the local rules for each of ours
};

}  // namespace retronim
