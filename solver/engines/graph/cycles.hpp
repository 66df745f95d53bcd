// The cycle engine: retrograde analysis of a game in which positions can repeat.
//
// It starts from the positions without a move and works back over un-moves, one remoteness at a
// time. A parent of a P-position is N. A position whose options have all turned out N is P, which a
// count of its undecided options detects. What is never reached is a draw.
//
// A round has the positions of one remoteness and one outcome. So the threads either all mark or
// all count down, and the result does not depend on their order.
//
// Contract: Graph::count_options and Graph::parents, which must describe the same moves, and
// Graph::status.
#pragma once

#include "solver/engines/offer.hpp"
#include "solver/games/graph.hpp"

namespace retronim {

std::unique_ptr<Engine> make_cycle_engine(const Space& space, std::shared_ptr<const Graph> graph,
                                          const Task& task);

// The same with Smith's values, if the task has Grundy values. It takes one such analysis for each:
// a position gets m once each option that has no lower value has an option with m.
std::unique_ptr<Engine> make_smith_engine(const Space& space,
                                          const std::shared_ptr<const Graph>& graph,
                                          const Task& task);

inline constexpr const char* kNoUnmoves = "it needs a built-in game with cycles";

// For a game that is known to have cycles. The unordered engine turns to these if it finds one.
Offers offer_cycles(const Problem& problem, const Shape& shape, const Task& task);
Offers offer_smith(const Problem& problem, const Shape& shape, const Task& task);

}  // namespace retronim
