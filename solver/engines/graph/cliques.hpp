// The clique engine: retrograde analysis with a counter for each line, not for each move.
//
// The members of a line have the same options on it, but for themselves. So a line speaks for all:
//
//   one member turns into a P-position      all the others are N; after a second, that one is too
//   all members but one turn into N         the line is hopeless for that one; then for the rest
//
// A position is P once all its lines are hopeless. It goes one remoteness at a time, and what is
// never reached is a draw. Each position is touched twice for each of its lines, however long they
// are. Threads take whole components, and share one only if it is too large for that.
#pragma once

#include "solver/engines/offer.hpp"
#include "solver/games/cliques.hpp"

namespace retronim {

// A component above `share_above` positions is shared; 0 leaves that to the engine.
std::unique_ptr<Engine> make_clique_engine(std::unique_ptr<Cliques> cliques, const Task& task,
                                           u64 share_above = 0);

Offers offer_cliques(const Problem& problem, const Shape& shape, const Task& task);

}  // namespace retronim
