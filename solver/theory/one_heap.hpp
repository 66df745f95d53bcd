// One-heap Grundy values by the plain mex, for the XOR rule to combine. No engine uses them.
#pragma once

#include <vector>

#include "solver/support/interval.hpp"

namespace retronim {

// G(0..largest) in normal play when a move takes any of `amounts`, which ascend and do not overlap.
// Costs one step a heap for each interval, however long it is.
std::vector<u32> plain_subtraction_values(const std::vector<Interval>& amounts, u64 largest);

}  // namespace retronim
