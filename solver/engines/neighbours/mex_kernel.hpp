// The search for a mex in the union of long sets, on the widest vectors that the machine has.
#pragma once

#include <span>

#include "solver/support/integers.hpp"

namespace retronim::neighbours {

// It reads so many words at a time.
inline constexpr u64 kWordsSearched = 8;

// The number of the first bit that is clear in all the sets, from the word `first` on. There must
// be one.
u64 first_common_gap(std::span<u64* const> sets, u64 first);

}  // namespace retronim::neighbours
