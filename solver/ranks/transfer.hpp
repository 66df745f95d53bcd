// Copies parts of large arrays from rank to rank, on all threads. Both sides list ranges of the
// same sizes, each in its own memory.
#pragma once

#include "solver/ranks/exchange.hpp"
#include "solver/support/function_ref.hpp"

namespace retronim {

using BitRanges = std::vector<BitRange>;

void send_bits(Exchange& exchange, u64 to, const BitRanges& ranges);
void receive_bits(Exchange& exchange, u64 from, const BitRanges& ranges);

// The positions [first, end).
struct IndexRange {
  Index first = 0;
  Index end = 0;

  u64 size() const { return end - first; }
};

// Together, for arrays of which every rank has a copy: each passes on what it has `solved`, and
// takes in the rest. `list` adds the bits of some positions.
void share_solved(Exchange& exchange, std::vector<IndexRange> solved,
                  FunctionRef<void(IndexRange, BitRanges&)> list);

}  // namespace retronim
