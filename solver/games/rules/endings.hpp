// `lost` and `won` hold under either convention. So where play can end in no other way, --misere
// would give the table of normal play under the wrong name.
#pragma once

#include "solver/games/game.hpp"
#include "solver/moves/declaration.hpp"

namespace retronim::rules {

// Whether some position that is in play has no move: in the space, or else near the origin.
// `declaration` may be null.
bool has_dead_end(const Game& game, const moves::StatusRules& statuses,
                  const moves::Declaration* declaration, const Space& space, const Job& job);

}  // namespace retronim::rules
