#pragma once

#include "solver/support/integers.hpp"

namespace retronim {

// The integers from `low` to `high`, both included.
struct Interval {
  u64 low = 0;
  u64 high = 0;

  u64 size() const { return high - low + 1; }
};

}  // namespace retronim
