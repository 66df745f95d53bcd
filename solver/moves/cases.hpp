// Splits a statement into cases that are linear.
//
//   min(c, x)        c where c <= x, and x where x <= c
//   k <= min(a, b)   k <= a and k <= b, at once
//   a != b           a < b, and a > b
//   a // 3           a further unknown q, with 3q <= a <= 3q + 2
//
// Cases may overlap. If the statement has an obstacle, they allow more than it does.
#pragma once

#include "solver/moves/linear.hpp"
#include "solver/moves/statement.hpp"

namespace retronim::moves {

inline constexpr size_t kMostCases = 1024;

// Every solution of the conditions gives one list of results.
struct Case {
  System conditions;
  std::vector<Form> results;

  // The variables from `first` to `end` that the conditions mention.
  std::vector<size_t> variables(size_t first, size_t end) const;
  std::vector<size_t> unknowns() const { return variables(kFirstUnknown, kFirstTarget); }

  void substitute(size_t variable, const Form& value);

  auto operator<=>(const Case&) const = default;
};

// For a move, the results are its target, which has no negative entry and meets `of_target` if that
// is given, and then its names. Nothing if the cases or their numbers pass the limits. With
// `negative`, they are the cases that the move would gain if that name could be below 0.
std::optional<std::vector<Case>> cases_of(const Statement& statement, size_t coordinates,
                                          const Statement* of_target = nullptr,
                                          std::optional<size_t> negative = {});

// Removes those of the variables below `end`, from `first` on, that an equation gives. If that
// takes a few values of a difference, as in |j - k| < 2, each is a case. It may throw TooLarge.
std::vector<Case> solve_equations(Case whole, size_t first, size_t end);

// The conditions, with `position` in the place of the coordinates.
System at(const System& conditions, std::span<const Form> position);

// By how much a move raises a measure of the position.
Form rise_of(const Form& measure, const Case& move);

}  // namespace retronim::moves
