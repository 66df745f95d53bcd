// Counts the positions of a box that a game has, without visiting them.
#pragma once

#include "solver/games/game.hpp"
#include "solver/support/job.hpp"

namespace retronim {

// Those that all the games have. Where `valid` is more than a list of inequalities, it takes a look
// at each row.
u128 count_positions(std::span<const Game* const> games, const Position& max, bool sorted,
                     const Job& job);

}  // namespace retronim
