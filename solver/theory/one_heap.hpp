// One-heap Grundy values by the plain mex, for the XOR rule to combine. No engine uses them.
#pragma once

#include <span>
#include <vector>

#include "solver/support/function_ref.hpp"
#include "solver/support/interval.hpp"

namespace retronim {

// G(0..largest) in normal play when a move takes any of `amounts`, which ascend and do not overlap.
// Costs one step a heap for each interval, however long it is.
std::vector<u32> plain_subtraction_values(const std::vector<Interval>& amounts, u64 largest);

// The same for any heap game, by the XOR of the parts that `options(heap, emit)` emits.
std::vector<u32> plain_heap_values(
    u64 largest, FunctionRef<void(u64, FunctionRef<void(std::span<const u64>)>)> options);

// Lasker's formula (1931): the heap itself, except that 4k + 3 and 4k + 4 change places.
constexpr u64 lasker_value(u64 heap) {
  if (heap % 4 == 3) return heap + 1;
  return heap % 4 == 0 && heap > 0 ? heap - 1 : heap;
}

}  // namespace retronim
