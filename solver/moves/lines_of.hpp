// Finds the vectors and rays among the cases of a game.
//
//   a, x, c          for x if x < b              the ray (0,1,0)
//   a - j, b - k, c  for j, k if j + k == 2      the vectors (2,0,0), (1,1,0) and (0,2,0)
//   a, b, 0          if c == 1 and a + b > 0     the vector (0,0,1), guarded by that condition
//   a, x, x          for x if x < c              none of these
#pragma once

#include "solver/moves/box_moves.hpp"

namespace retronim::moves {

struct GuardedLine {
  LineMove move;
  System guard;       // on the position; empty if the move is made wherever it fits
  size_t source = 0;  // the case that it comes from
};

// The cases are given by their numbers. Those without a move in the box are left out.
struct Lines {
  std::vector<GuardedLine> lines;
  std::vector<size_t> others;

  // A case that may raise a heap, or lower none. If there is one, the rest says nothing.
  std::optional<size_t> rising;
};

// For the box up to `max`, in which every position meets `valid`. It may throw TooLarge.
Lines lines_of(const BoxMoves& moves, const Position& max, const System& valid);

}  // namespace retronim::moves
