// What the two files of kernels share. Each includes it in the namespace of every instruction set.

using Bytes = hn::CappedTag<u8, 64>;
constexpr size_t kByteLanes = hn::MaxLanes(Bytes());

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

#if HWY_TARGET != HWY_SCALAR
// A vector of each half of BandOptions.
struct Marks {
  hn::Vec<Bytes> low;
  hn::Vec<Bytes> high;
};

HWY_INLINE Marks load_marks(BandOptions options, size_t at) {
  return {hn::LoadU(Bytes(), options.low + at), hn::LoadU(Bytes(), options.high + at)};
}

HWY_INLINE void store_marks(Marks marks, BandOptions options, size_t at) {
  hn::StoreU(marks.low, Bytes(), options.low + at);
  hn::StoreU(marks.high, Bytes(), options.high + at);
}

// Adds the bits that the look-up tables `bits` give for a vector of a band's places.
HWY_INLINE Marks with_places(Marks marks, const u8* places, Marks bits) {
  auto place = hn::LoadU(Bytes(), places);
  auto low = marks.low;
  auto high = marks.high;
#if HWY_ARCH_X86 && HWY_TARGET != HWY_EMU128
  // Otherwise g++ loads it twice, and regroups the ORs until the registers spill.
  asm("" : "+v"(place.raw), "+v"(low.raw), "+v"(high.raw));
#endif
  return {hn::Or(low, hn::TableLookupBytesOr0(bits.low, place)),
          hn::Or(high, hn::TableLookupBytesOr0(bits.high, place))};
}
#endif
