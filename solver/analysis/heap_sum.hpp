// Answers a sum of heaps from the one-heap values, by the XOR theory.
#pragma once

#include "solver/games/heap_game.hpp"
#include "solver/support/job.hpp"

namespace retronim {

// Nothing where the theory does not hold: in misère play of all but subtraction games.
std::optional<Explained> answer_heap_sum(const HeapGame& game, const Question& question,
                                         const Job& job);

}  // namespace retronim
