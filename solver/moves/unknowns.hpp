// Changes the unknowns of a case for others that give the same options, and suit loops better.
#pragma once

#include "solver/moves/loops.hpp"

namespace retronim::moves {

inline constexpr i64 kNarrowBand = 16;

// The case in new variables, of which narrow bands hold only the first ones: so many as it returns.
// The next is the only other one to change the form `moved`.
size_t unskew(Case& move, const std::vector<size_t>& variables, const Form& moved = {});

// Loops over a case whose innermost runs through whole progressions, also if there are remainders.
Loops loops_over(const Case& move);

// The same options, with the unknowns left out that only say whether there is a move, where that
// is exact.
Case without_idle_unknowns(Case move);

}  // namespace retronim::moves
