// The heaps that a sieve keeps: those that a move can still reach, and room to go on.
#pragma once

#include <algorithm>

#include "solver/support/integers.hpp"

namespace retronim::sequence {

struct SieveWindow {
  u64 origin = 0;
  u64 capacity = 0;

  SieveWindow() = default;

  // For going from heap `first` to `end`, and at last to `size`. Both its ends are multiples of
  // `unit`, as `end` must be.
  SieveWindow(u64 first, u64 end, u64 size, u64 largest_amount, u64 unit)
      : origin(saturating_sub(first, largest_amount) / unit * unit) {
    const u64 needed = end - origin;
    const u64 ample = std::clamp(saturating_mul(largest_amount, 2), 4 * needed, 64 * needed);
    capacity = round_up(std::min(size - origin, ample), unit);
  }

  bool reaches(u64 end) const { return end <= origin + capacity; }
};

}  // namespace retronim::sequence
