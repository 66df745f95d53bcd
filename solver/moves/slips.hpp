// Declared moves that have a meaning, but hardly the one that their writer had in mind.
//
//   a + d, b - 2  for d if -1 <= d <= 0      d is never -1, since names range over 0, 1, 2, ..
//   a - k, b      for k                      k may be 0, so each position is its own option
#pragma once

#include "solver/moves/status_rules.hpp"

namespace retronim::moves {

// Throws a UsageError that says what to write instead.
void refuse_slips(const Statement& move, const StatusRules& statuses);

}  // namespace retronim::moves
