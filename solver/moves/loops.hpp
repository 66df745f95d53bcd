// Lists the solutions of a case by nested loops, one for each unknown. A loop's bounds are the
// conditions on its unknown that remain once those of the inner loops are eliminated.
#pragma once

#include <algorithm>

#include "solver/moves/cases.hpp"

namespace retronim::moves {

using Assignment = std::array<i64, kVariables>;

// A form without its zeros.
class SparseForm {
 public:
  explicit SparseForm(const Form& form);

  i128 operator()(const Assignment& values) const {
    i128 sum = constant_;
    for (const auto& [variable, by] : terms_) sum += i128{values[variable]} * by;
    return sum;
  }

 private:
  std::vector<std::pair<size_t, i64>> terms_;
  i64 constant_;
};

// by * x + rest >= 0, as a bound on x.
struct Bound {
  // No unknown goes beyond this.
  static constexpr i64 kFar = i64{1} << 61;

  Bound(const Form& form, size_t variable) : rest(form.with(variable, {})), by(form.by[variable]) {}

  // Raises `low` or lowers `high`.
  void narrow(const Assignment& values, i64& low, i64& high) const {
    i128 limit = rest(values);
    if (by > 1 || by < -1) limit = divide_down<i128>(limit, by < 0 ? -by : by);
    const auto near = static_cast<i64>(std::clamp<i128>(limit, -kFar, kFar));
    if (by > 0) {
      low = std::max(low, -near);
    } else if (by < 0 || near < 0) {
      high = std::min(high, by < 0 ? near : -kFar - 1);
    }
  }

  SparseForm rest;
  i64 by;
};

// Those variables of a case in an order for its loops. One that the others fix goes inside them,
// unless it leaves them whole stretches, as the quotient of x // 100 does.
std::vector<size_t> loop_order(const Case& solved, std::vector<size_t> variables);

class Loops {
 public:
  // The first unknown has the outermost loop. All other variables will be given.
  Loops(const Case& solved, const std::vector<size_t>& unknowns);

  bool is_endless() const;

  // For those who turn the loops themselves. A loop's range depends on the values of those outside
  // it, and none has a solution unless the given variables pass.
  size_t depth() const { return levels_.size(); }
  size_t variable(size_t depth) const { return levels_[depth].variable; }
  Range range(size_t depth, const Assignment& values) const {
    Range range{-Bound::kFar, Bound::kFar};
    for (const Bound& bound : levels_[depth].bounds) bound.narrow(values, range.low, range.high);
    return range;
  }
  bool passes(const Assignment& values) const {
    return std::ranges::all_of(guards_,
                               [&](const SparseForm& guard) { return guard(values) >= 0; });
  }

  // In a progression, the innermost unknown rises by one each time, and each result by this much.
  const std::vector<i64>& steps() const { return steps_; }

  // It is cut off at Bound::kFar.
  i64 result(size_t i, const Assignment& values) const {
    return static_cast<i64>(std::clamp<i128>(results_[i](values), -Bound::kFar, Bound::kFar));
  }

  // Calls `visit(count)` for each progression, with `values` at its start, until that returns
  // false; and then returns false. One may be empty.
  template <class Visit>
  bool for_each_progression(Assignment& values, const Visit& visit) const {
    if (!passes(values)) return true;
    return levels_.empty() ? visit(1) : descend(0, values, visit);
  }

 private:
  struct Level {
    size_t variable;
    std::vector<Bound> bounds;
  };

  template <class Visit>
  bool descend(size_t depth, Assignment& values, const Visit& visit) const {
    i64& value = values[levels_[depth].variable];
    const Range all = range(depth, values);
    value = all.low;
    if (depth + 1 == levels_.size() || all.size() == 0) return visit(all.size());
    for (; value <= all.high; ++value) {
      if (!descend(depth + 1, values, visit)) return false;
    }
    return true;
  }

  std::vector<SparseForm> guards_;
  std::vector<Level> levels_;
  std::vector<SparseForm> results_;
  std::vector<i64> steps_;
};

// At least as many as there are solutions in the box up to those bounds. It counts coarser blocks
// if there are more than about `patience` rows.
u64 most_points(const System& system, std::span<const u64> box, u64 patience);

}  // namespace retronim::moves
