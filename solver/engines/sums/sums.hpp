// The sums engine: every multiset of heaps up to a total, from the moves alone. It never takes the
// XOR of parts; that is what it is there to verify.
//
// Ranking each option afresh would cost far more than looking up its value. So a position is split
// into a *head*, its heaps above some small size, and a *tail*:
//
//   1 1 2 5 | 9 14        all tails with the same total follow each other, for each head
//
// Such a *block* is solved together. A move's new head is ranked once for the whole block, and a
// small table of "this tail with that heap added" does the rest, at one or two loads an option.
//
// Several ranks each solve some blocks of a total, and all keep all the values.
//
// Contract: the options of each heap, none with more counters than the heap. One with as many has
// two parts or more.
#pragma once

#include "solver/engines/offer.hpp"
#include "solver/games/code.hpp"
#include "solver/spaces/sums.hpp"

namespace retronim {

// `tail_heap` is the largest heap of a tail; 0 leaves the choice to the engine.
std::unique_ptr<Engine> make_sums_engine(const Sums& space, const HeapOptions& options,
                                         const Task& task, u64 tail_heap = 0);

Offers offer_sums(const Problem& problem, const Shape& shape, const Task& task);

}  // namespace retronim
