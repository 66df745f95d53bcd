// Loops of a fixed length, for kernels whose arrays of vectors or pointers must stay in registers.
// This file is included once for each instruction set, inside its namespace.

// Calls `work(0)` .. `work(count - 1)`, unrolled, so that an array of vectors stays in registers.
template <size_t kCount, class Work>
HWY_INLINE void unrolled(const Work& work) {
#pragma GCC unroll 16
  for (size_t i = 0; i < kCount; ++i) work(i);
}

// Calls `work(group)` with the items, kGroup at a time. The last is repeated to fill a group.
template <size_t kGroup, class T, class Work>
HWY_INLINE void in_groups(std::span<const T> items, const Work& work) {
  for (size_t first = 0; first < items.size(); first += kGroup) {
    T group[kGroup];
    unrolled<kGroup>([&](size_t i) { group[i] = items[HWY_MIN(first + i, items.size() - 1)]; });
    work(group);
  }
}
