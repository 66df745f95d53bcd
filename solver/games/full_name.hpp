// A game as headings and suggested commands name it.
#pragma once

#include "solver/games/game.hpp"

namespace retronim {

// "bag.lua --set total=6". The name is cut after `longest` bytes, and the settings never.
std::string full_name(const Game& game, size_t longest = 400);

}  // namespace retronim
