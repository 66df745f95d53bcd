// Makes what lines_of() has found in declared moves ready for the lines engine. The local rules
// tell it where each guard holds and where play stops, and follow the moves that are no lines
// backward.
#pragma once

#include "solver/moves/declaration.hpp"
#include "solver/moves/lines_of.hpp"

namespace retronim::moves {

// The declaration must outlive the result. It may be null if there are only lines without guards.
// It may throw TooLarge.
LineGame line_game_of(Lines found, const Declaration* declaration, const Position& max,
                      Ending ending);

}  // namespace retronim::moves
