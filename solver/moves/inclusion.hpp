// Compares cases by what they mean: does one have only moves that some others have too?
//
// The names of a move hide its meaning, so they give way to the amounts that it takes. Then
//
//   a - j, b - k  for j, k if j >= 1        x, y  for x, y if x < a and y <= b
//
// are both "at least 1 from a, and at least 0 from b". Where that is not enough, the one case is
// cut along the conditions of the others, until each piece lies in one of them.
//
// As in linear.hpp, one answer is certain: that something is impossible, follows, or is included.
#pragma once

#include "solver/moves/cases.hpp"

namespace retronim::moves {

// Whether `more` may hold beside facts that can hold. Facts on other variables cost next to
// nothing.
bool is_possible(const System& facts, System more);
bool follows(const System& facts, const Form& bound);

// The variable for the amount that a move takes from a heap.
inline size_t taken_from(size_t heap) { return kFirstTarget + heap; }

// Moves, or conditions, which are moves with no results. All of it may throw TooLarge.
class CaseUnion {
 public:
  // All questions together get about `patience` eliminations for each case. After that, only a case
  // that is plainly one of these is included.
  CaseUnion(std::span<const Case> cases, u64 patience);

  // The cases in their order. Each result is now an amount: a number, or taken_from() its heap.
  const std::vector<Case>& by_amounts() const { return cases_; }

  // Whether it has all that `part` has at the positions that meet `here`.
  bool includes(const Case& part, const System& here);

 private:
  bool covers(const System& facts, std::span<const Form> amounts,
              std::span<const Case* const> rest);

  std::vector<Case> cases_;
  std::vector<size_t> ascending_;  // their numbers, for looking one up
  i64 patience_;
};

}  // namespace retronim::moves
