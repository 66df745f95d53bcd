// Moves that lower several heaps of a box at once, each by any amount.
//
// They are described by lines that feed each other. The line along an axis that takes in the values
// of positions holds the options that lower that heap alone. A line along a second axis that takes
// in what the first holds has the options that lower both; and so on, never along one axis twice.
#pragma once

#include <string_view>
#include <vector>

#include "solver/support/integers.hpp"

namespace retronim {

struct FaceLine {
  size_t axis = 0;
  bool takes_value = false;    // at each position, it takes in that position's value,
  std::vector<size_t> inputs;  // and what these earlier lines held on arriving there
  bool is_move = false;        // what it holds on arriving at a position are options of it
};

using FaceMoves = std::vector<FaceLine>;

// Few lines whose moves lower just those moves::HeapSets.
FaceMoves lines_lowering(std::string_view sets);

}  // namespace retronim
