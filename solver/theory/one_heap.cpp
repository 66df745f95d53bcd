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

}  // namespace retronim
