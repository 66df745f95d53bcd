// Finds the values of a move's names from its text alone, so that `verify` and the reference solver
// share no cases with the engines or the checker.
//
// The move is evaluated on ranges of numbers in place of numbers. Ranges on which it cannot hold
// are dropped, and the others are halved until they are small. For "x for x if x < a" at a = 20:
//
//   0..99 perhaps --+-- 0..49 perhaps --+-- 0..24 perhaps --+-- 0..12  always: each is tried
//                   +-- 50..99 never    +-- 25..49 never    +-- 13..24 small: each is tried
#pragma once

#include "solver/moves/statement.hpp"
#include "solver/support/function_ref.hpp"

namespace retronim::moves {

class NameSearch {
 public:
  // For the positions up to `max`. A target must meet `valid`, unless that is null. Both must
  // outlive it.
  NameSearch(const Statement& move, const Statement* valid, std::span<const u64> max);

  // False if ranges cannot show that the names end, as for j, k if j < k and k < j.
  bool is_bounded() const { return is_bounded_; }

  // Calls `visit(variables)` for all values of the names that make a move, and for some others.
  // If a part of it is not linear, those at least meet the parts that are.
  void for_each(PositionView position, FunctionRef<void(const i64*)> visit) const;

 private:
  struct Range {
    i128 low = 0;
    i128 high = 0;
  };
  using Ranges = std::array<Range, kFirstName + kMostNames>;  // of the variables
  struct Walk;

  static bool evaluate(const language::Program& program, const Range* variables,
                       std::vector<Range>& values);
  Range verdict(const Ranges& ranges, std::vector<Range>& values) const;

  const Statement& move_;
  const Statement* valid_;
  Ranges widest_;
  bool is_bounded_ = false;
};

}  // namespace retronim::moves
