#include "solver/theory/one_heap.hpp"

#include <algorithm>

namespace retronim {

// From one heap to the next, each interval of options slides up by one: it gains one heap and
// loses another. So a count of the options with each value is kept, not rebuilt.
std::vector<u32> plain_subtraction_values(const std::vector<Interval>& amounts, u64 largest) {
  std::vector<u32> values(largest + 1);
  std::vector<u64> options_with(2);
  u32 mex = 0;
  for (u64 heap = 1; heap <= largest; ++heap) {
    for (const Interval& range : amounts) {
      if (range.low > heap) break;
      ++options_with[values[heap - range.low]];
      if (range.high >= heap) continue;
      const u32 lost = values[heap - range.high - 1];
      if (--options_with[lost] == 0) mex = std::min(mex, lost);
    }
    while (options_with[mex] > 0) ++mex;
    values[heap] = mex;
    if (mex + 1 == options_with.size()) options_with.push_back(0);
  }
  return values;
}

std::vector<u32> plain_heap_values(
    u64 largest, FunctionRef<void(u64, FunctionRef<void(std::span<const u64>)>)> options) {
  std::vector<u32> values(largest + 1);
  std::vector<u64> seen_at(2);  // the last heap with an option of each value; a power of two long
  for (u64 heap = 1; heap <= largest; ++heap) {
    options(heap, [&](std::span<const u64> parts) {
      u32 value = 0;
      for (const u64 part : parts) value ^= values[part];
      seen_at[value] = heap;
    });
    while (seen_at[values[heap]] == heap) ++values[heap];
    if (2 * u64{values[heap]} >= seen_at.size()) seen_at.resize(2 * seen_at.size());
  }
  return values;
}

}  // namespace retronim
