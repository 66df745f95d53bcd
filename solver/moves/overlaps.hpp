// Blocking counts options, so no target may be reached twice. This cuts cases apart.
#pragma once

#include "solver/moves/cases.hpp"

namespace retronim::moves {

// Cases that reach, each target in just one way, what `move` reaches and none of the `earlier` ones
// does, at the positions in the region. Nothing if it finds none. It may throw TooLarge.
std::optional<std::vector<Case>> apart_from(const std::vector<Case>& earlier, const Case& move,
                                            const System& region);

}  // namespace retronim::moves
