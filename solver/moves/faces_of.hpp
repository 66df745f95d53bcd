// Finds whether each move lowers a set of heaps, each by any amount, as in Moore's Nim. The options
// that lower one such set fill a face of the box below the position.
//
//   a - j, b - k, c   for j, k if j + k >= 1       the faces {a}, {b} and {a, b}
//   a - j, b - k, c   for j, k if j >= k >= 1      half of the face {a, b}
#pragma once

#include <string>

#include "solver/moves/box_moves.hpp"

namespace retronim::moves {

// A byte for each set of heaps, which is 1 if a move may lower just those. The first heap is the
// highest bit of the index: on three heaps, {a, b} is 110.
using HeapSets = std::string;

struct Faces {
  HeapSets sets;

  // A case with a move whose face is not all there. If there is one, `sets` says nothing.
  std::optional<size_t> misfit;
};

// It may throw TooLarge.
Faces faces_of(const BoxMoves& moves, size_t heaps);

}  // namespace retronim::moves
