#include "solver/spaces/multisets.hpp"

#include <algorithm>

namespace retronim {

u64 count_multisets(u64 kinds, u64 size) {
  if (kinds == 0) return size == 0 ? 1 : 0;
  const u64 fewer = std::min(kinds - 1, size);
  const u128 more = std::max(kinds - 1, size);
  u128 count = 1;
  for (u64 i = 1; i <= fewer; ++i) {
    count = count * (more + i) / i;
    if (count >= kHuge) return kHuge;
  }
  return static_cast<u64>(count);
}

Multisets::Multisets(u64 kinds, u64 size) : kinds_(kinds), terms_(saturating_sub(size, 2) * kinds) {
  for (u64 i = 2; i < size; ++i) {
    for (u64 x = 1; x < kinds; ++x) {
      terms_[(i - 2) * kinds + x] = saturating_add(term(x - 1, i), term(x, i - 1));
    }
  }
}

void Multisets::unrank(Index index, std::span<u64> ascending) const {
  u64 high = kinds_ - 1;
  for (size_t i = ascending.size(); i-- > 1;) {
    // The largest element whose term fits. Counting is quicker than bisecting a short range.
    u64 x = 0;
    u64 span = high + 1;
    for (; span > 16; span -= span / 2) x += term(x + span / 2, i) <= index ? span / 2 : 0;
    const u64 low = x;
    for (u64 above = 1; above < span; ++above) x += term(low + above, i) <= index ? 1 : 0;
    ascending[i] = high = x;
    index -= term(x, i);
  }
  if (!ascending.empty()) ascending[0] = index;
}

void Multisets::step(std::span<u64> ascending) {
  size_t i = 0;
  for (; i + 1 < ascending.size() && ascending[i] == ascending[i + 1]; ++i) ascending[i] = 0;
  ++ascending[i];
}

}  // namespace retronim
