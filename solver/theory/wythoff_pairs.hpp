// Wythoff's theorem (1907): the P-positions are (floor(n phi), floor(n phi) + n) and their mirror
// images. In misère play (0,1) and (2,2) replace (0,0) and (1,2).
#pragma once

#include <memory>

#include "solver/theory/theorem.hpp"
#include "solver/values/values.hpp"

namespace retronim {

// floor(n * phi), exactly, for n <= 2^63. Doubles go wrong from n = 102,334,155.
u64 floor_phi(u64 n);

// The one y for which (x, y) is a P-position. It may pass 2^63, but not 2^64.
u64 wythoff_partner(u64 x, Play play);

// The smaller heap of the P-position whose heaps differ by so much.
u64 wythoff_smaller(u64 difference, Play play);

std::unique_ptr<Theorem> wythoff_theorem(Play play);

}  // namespace retronim
