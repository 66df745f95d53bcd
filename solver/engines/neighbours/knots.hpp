// Solves a position by going through its options, and with it its *knot*: the positions that it can
// reach and that are not solved yet. There are such only where a move goes against the order.
//
// What lies on no cycle and before none is peeled off, from the end. The rest gets a retrograde
// analysis, in which the solved options are where play ends.
#pragma once

#include "solver/engines/neighbours/evaluator.hpp"

namespace retronim::neighbours {

using Evaluators = std::vector<std::unique_ptr<Evaluator>>;

// The last evaluator says what is solved. `other_memory` counts against the job's limit. Threads
// may call it at once for positions whose options are all solved. It may throw Outgrown.
void solve_knot(const Plan& plan, const Evaluators& evaluators, const i64* position,
                u64 other_memory, const Job& job);

}  // namespace retronim::neighbours
