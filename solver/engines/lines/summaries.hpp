// What happens to the summaries of the lines between slabs, whatever kind of value they sum up.
#pragma once

#include "solver/engines/lines/evaluator.hpp"
#include "solver/ranks/joint_archive.hpp"
#include "solver/ranks/transfer.hpp"

namespace retronim::lines {

using Evaluators = std::vector<std::unique_ptr<Evaluator>>;

// For the slab from that plane on: empties the lines that start afresh, and slides those that
// drift.
void ready_lines(Plan& plan, const Evaluators& evaluators, u64 plane);

// Adds the summaries of the lines that pass `cut`, on axis 1, within the planes [from, to).
void list_crossing_lines(const Plan& plan, const Evaluator& evaluator, u64 arrays, u64 cut,
                         u64 from, u64 to, BitRanges& ranges);

// A bound on how many those are.
u64 count_crossing_lines(const Plan& plan);

// The lines that go on after that many planes.
void checkpoint_lines(Plan& plan, const Evaluators& evaluators, JointArchive& archive, u64 planes);

}  // namespace retronim::lines
