#pragma once

#include <string_view>

#include "solver/support/integers.hpp"

namespace retronim {

inline constexpr std::string_view kVersion = RETRONIM_VERSION;

// Of tables, quotients and the folders of sweeps.
inline constexpr u64 kFormatVersion = 1;

// Of sparse tables alone.
inline constexpr u64 kSparseFormatVersion = 2;

}  // namespace retronim
