// The reference solver: slow, plain, and the oracle for every fast engine.
//
// Contract: Game::options and Space::rank, and nothing else.
#pragma once

#include "solver/games/game.hpp"
#include "solver/values/definition.hpp"

namespace retronim {

// The value of every position, in index order. With cycles there are no Grundy values.
std::vector<Value> solve_plainly(const Game& game, const Space& space, Play play,
                                 bool may_cycle = false);

}  // namespace retronim
