// The unordered engine: any moves at all, one option at a time. Nothing need be known of them.
//
// It sweeps the space upward, a box in a wavefront, which suits most games. A position with an
// option that is not solved yet starts a depth-first search; two threads may then solve the same
// position, to the same value. If a search meets its own path the game has cycles. Then the moves
// are listed once more and stored backward, for the cycle engine.
//
// Contract: Graph::options and list_run, in which an index may repeat, and Graph::find_statuses.
#pragma once

#include "solver/engines/offer.hpp"
#include "solver/games/graph.hpp"
#include "solver/spaces/box.hpp"

namespace retronim {

std::unique_ptr<Engine> make_unordered_engine(const Game& game, const Space& space,
                                              std::unique_ptr<Graph> graph, const Task& task);

Offers offer_unordered(const Problem& problem, const Shape& shape, const Task& task);

}  // namespace retronim
