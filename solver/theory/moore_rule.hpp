// Moore's theorem (1910). When a move lowers at most K heaps, a position is P in normal play just
// if each binary column of its heaps adds up to a multiple of K + 1.
#pragma once

#include "solver/theory/theorem.hpp"

namespace retronim {

std::unique_ptr<Theorem> moore_theorem(u64 most_lowered);

// A P-position one move from an N-position.
Position moore_winning_move(PositionView heaps, u64 most_lowered);

std::string moore_explanation(PositionView heaps, u64 most_lowered);

}  // namespace retronim
