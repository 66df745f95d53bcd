// --extend: continuing a one-heap table to a larger bound.
#pragma once

#include "solver/engines/sequence/sequence.hpp"
#include "solver/games/game.hpp"
#include "tools/arguments.hpp"

namespace retronim {

inline constexpr Option kExtendOption = {"extend", "",
                                         "continue the one-heap table FILE to a larger --max"};

// The values to go on from: none unless --extend is given and its table exists. Throws a UsageError
// if that table is not the start of the one that is asked for.
Sequence values_to_extend(const Arguments& arguments, const Problem& problem, Columns columns,
                          const Job& job);

}  // namespace retronim
