// A rule file's `valid`, `lost` and `won`. Each is a condition or a function.
#pragma once

#include <functional>

#include "solver/moves/local_rules.hpp"
#include "solver/moves/region.hpp"

namespace retronim::moves {

struct Test {
  std::function<bool(PositionView)> holds;

  // As Region::along.
  std::function<void(PositionView first, size_t axis, u64 end, StretchSink emit)> along;

  // If it is a condition. It has cases unless they are too many, or it is not linear.
  std::optional<Statement> statement;
  std::optional<std::vector<Case>> cases;

  // Bounds that hold wherever it does, and whether they are all that it demands.
  System hull;
  bool is_hull = false;

  static Test of(const Statement& condition, size_t coordinates);

  // That some bounds hold, and that `other` does if there is one.
  static Test narrowed(std::optional<Test> other, const System& bounds, size_t coordinates);
};

// Cuts a row wherever one of up to 64 flags changes.
class RowCutter {
 public:
  // The flag is up wherever some stretch says so.
  auto raise(unsigned flag) {
    return [this, flag](u64 from, u64 to) {
      edges_.push_back(from << 7 | flag << 1 | 1);
      edges_.push_back(to << 7 | flag << 1);
    };
  }

  // Calls `visit(from, to, flags)` for pieces that cover [from, end), in order, and starts afresh.
  void cut(u64 from, u64 end, FunctionRef<void(u64, u64, u64)> visit);

 private:
  std::vector<u64> edges_;
};

struct StatusRules {
  // The flags that mark() raises. All below are free.
  enum Flag : unsigned { kValid = 61, kLost, kWon };

  std::string game;
  std::optional<Test> valid;
  std::optional<Test> lost;
  std::optional<Test> won;

  bool any() const { return valid || lost || won; }
  bool includes(PositionView position) const { return !valid || valid->holds(position); }

  // These throw a UsageError for a position that is both lost and won.
  PositionStatus at(PositionView position) const;
  bool has_ended(PositionView position) const {
    return (lost || won) && at(position) != PositionStatus::Playing;
  }
  PositionStatus of_flags(u64 flags, PositionView row, size_t axis, u64 entry) const;

  void mark(PositionView first, size_t axis, u64 end, RowCutter& cutter) const;

  // Calls `visit(from, to, status)` for pieces that cover a row from `first` to below `end`.
  void cut_row(PositionView first, size_t axis, u64 end, RowCutter& cutter,
               FunctionRef<void(u64, u64, PositionStatus)> visit) const;

  // Whether the hull says all.
  bool is_just_hull() const { return !lost && !won && (!valid || valid->is_hull); }

  // Whether to cut a row may cost as much as it is long, as with a function or a remainder.
  bool looks_at_each_entry() const;

  // What `valid` demands, if that is one list of inequalities. Else none.
  System bounds() const { return valid && valid->is_hull ? valid->hull : System(); }

  // Inequalities that every position meets.
  System hull() const { return valid ? valid->hull : System(); }
};

}  // namespace retronim::moves
