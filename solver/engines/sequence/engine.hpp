// The sequence engine: tables of one heap, by whichever SequenceMethod suits the game.
//
// Contract: a HeapRules that is a subtraction game or has a code. It gives no remoteness.
#pragma once

#include "solver/engines/offer.hpp"
#include "solver/engines/sequence/sequence.hpp"
#include "solver/games/heap_rules.hpp"

namespace retronim {

std::unique_ptr<Engine> make_sequence_engine(std::shared_ptr<const HeapRules> rules, u64 size,
                                             const Task& task, const Sequence& known = {});

// An engine that hands over the first `size` of values that are known already.
std::unique_ptr<Engine> replay_sequence(const Sequence& values, u64 size);

Offers offer_sequence(const Problem& problem, const Shape& shape, const Task& task);

}  // namespace retronim
