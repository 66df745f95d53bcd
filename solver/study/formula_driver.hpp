// The Lua that runs a formula on a batch of positions.
#pragma once

#include <cstdint>
#include <string_view>

#include "solver/support/integers.hpp"

namespace retronim::lua {

// The driver declares the same. A row of `inputs` holds the formula's arguments; the last, if it is
// `pos`, as its length and then its entries.
struct FormulaExchange {
  static constexpr size_t kLongestLookup = 4096;

  const double* inputs = nullptr;
  double* results = nullptr;
  const u32* one_heap = nullptr;
  double one_heap_size = 0;

  // Looks up the position in `entries`, and leaves its three values there. Returns 1, or 0 if it is
  // outside, or -1 after a failure.
  std::int32_t (*find)(void* owner, std::int32_t lookup, std::int32_t length) = nullptr;
  void* owner = nullptr;
  double* entries = nullptr;

  std::int32_t rows = 0;
  std::int32_t row = 0;      // being evaluated
  std::int32_t next = 0;     // where the inputs of the row after it start
  std::int32_t outside = 0;  // how many of its look-ups have been
};

// Its texts: the formula, "truth" or "number", the arguments, the other names that it mentions, and
// the look-ups, each as "NAME ENTRIES COLUMN+COLUMN;".
extern const std::string_view kFormulaDriver;

}  // namespace retronim::lua
