// The neighbours engine: any declared moves, at a cost that does not grow with their number.
//
// A position's options are nearly those of some neighbour (moves/differences.hpp). So each line of
// neighbours keeps a summary of the options' values, which gains or loses a few at each position:
//
//   outcomes     how many are P, N and drawn
//   Grundy       the set of values, with a count for each where some are lost again
//   remoteness   the best score, with counts of the next best where some are lost again
//
// The positions go front by front, in an order in which play goes down (moves/descent.hpp), and the
// threads share each front. A move that has no such description, or is not linear, is enumerated
// alone. Where a move goes against the order, knots.hpp solves what it leads to, cycles and all.
//
// It keeps every value, but nothing for the positions that the bounds in `valid` rule out.
#pragma once

#include "solver/engines/offer.hpp"

namespace retronim {

// For the whole box up to `max`, whatever the problem's own space is.
Offers offer_neighbours_on(const Position& max, const Problem& problem, const Shape& shape,
                           const Task& task);

Offers offer_neighbours(const Problem& problem, const Shape& shape, const Task& task);

// For declared moves that the unordered engine has taken: a remark on the move that is to blame. It
// is empty if the job is merely small.
std::string why_enumerated(const Problem& problem, const Task& task);

}  // namespace retronim
