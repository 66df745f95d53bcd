// Retrograde analysis on sets of positions, a bit for each, where the players' pieces move to and
// fro in like parts.
//
// The board is never turned. P-positions are kept with side 0 to move, and N-positions with side 1,
// so that each round is one pass over a set:
//
//   N = what side 1 can move into P          P = what side 0 cannot move out of N
//
// A set is a matrix: half of the parts choose the row, and the others the column. A move in the
// first half goes from row to row, for all columns at once. The other half get the transpose.
//
// Contract: two sides, and a state's options are all the others on its line. The states with the
// sides exchanged are `turned`.
#pragma once

#include "solver/engines/offer.hpp"

namespace retronim {

std::unique_ptr<Engine> make_bit_round_engine(const PartMoves& moves, const Task& task);

Offers offer_bit_rounds(const Problem& problem, const Shape& shape, const Task& task);

}  // namespace retronim
