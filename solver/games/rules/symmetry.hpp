// Holds a rule file to its claim that the coordinates are interchangeable.
#pragma once

#include "solver/games/game.hpp"
#include "solver/moves/declaration.hpp"
#include "solver/spaces/sorted_box.hpp"

namespace retronim::rules {

// Throws a UsageError unless all orders of each position have the same status, and the same
// options up to order. What the cases show is tried at no position. `declaration` may be null.
void check_symmetry(const Game& game, const moves::StatusRules& statuses,
                    const moves::Declaration* declaration, const SortedBox& space, const Job& job);

}  // namespace retronim::rules
