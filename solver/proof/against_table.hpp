// Holds the P-positions of a table against those of a proof, at the cost of the P-positions.
#pragma once

#include "solver/proof/proof.hpp"
#include "solver/study/conjecture.hpp"

namespace retronim::proof {

// On the positions that both games have. Throws a UsageError unless the table is of a box with the
// proof's number of heaps.
Findings compare_with_proof(const Table& table, const Proof& proof, const Job& job);

}  // namespace retronim::proof
