// The layer engine: all sums with one total at once, a bit for each. Like the sums engine, it never
// takes the XOR of parts.
//
// A sum has a move into a set S if, for some heap a that it holds and some move from a to (b, c),
// the other heaps with b and c are in S. With the two steps of holders.hpp, for all sums together:
//
//   reach S = OR over a of  put_in(a, OR over its moves of  take_out(c, take_out(b, S)))
//
// The P-positions are the sums that cannot reach the P-positions. Those of Grundy value 1 are the
// same among what is left, and so on.
//
// Several ranks each settle a range of every layer, and all keep all the values. Both steps keep
// the order of sums, so a rank needs only a range of each layer in between.
//
// Contract: every move removes a counter, and leaves at most two heaps.
#pragma once

#include "solver/engines/offer.hpp"
#include "solver/spaces/sums.hpp"

namespace retronim {

// Sizes in bits. Tests set them, to put edges everywhere.
struct LayersTuning {
  u64 mask = u64{1} << 13;
  u64 task = u64{1} << 17;
};

bool suits_layers(const HeapRules& rules, const Sums& space, const Columns& columns);

std::unique_ptr<Engine> make_layer_engine(const Sums& space, const HeapOptions& options,
                                          const Task& task, LayersTuning tuning = {});

Offers offer_layers(const Problem& problem, const Shape& shape, const Task& task);

}  // namespace retronim
