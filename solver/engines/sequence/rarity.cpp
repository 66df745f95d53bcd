#include "solver/engines/sequence/rarity.hpp"

namespace retronim {

void Histogram::count(const Sequence& values, u64 end) {
  values.visit([&](const auto* known) {
    for (u64 heap = heaps_; heap < end; ++heap) {
      if (known[heap] >= counts_.size()) counts_.resize(std::bit_ceil(u64{known[heap]} + 1));
      ++counts_[known[heap]][heap % 2];
    }
  });
  heaps_ = std::max(heaps_, end);
}

u64 Histogram::usual_range(const Rarity& rarity) const {
  u64 above = 0;
  for (auto value = static_cast<u32>(counts_.size()); value-- > 1;) {
    for (u64 parity = 0; parity < 2; ++parity) {
      const auto count = static_cast<u64>(counts_[value][parity]);
      above += count;
      if (count > 0 && (rarity.is_rare(value, parity) || above > heaps_ / 64))
        return std::bit_ceil(u64{value} + 1);
    }
  }
  return 2;
}

// The Walsh-Hadamard transform gives, for all masks at once, how many more heaps have an even
// number of bits under it than an odd one.
Histogram::Choice Histogram::best(std::initializer_list<ParityBit> allowed) const {
  std::vector<std::array<i64, 2>> excess = counts_;
  for (u64 bit = 1; bit < excess.size(); bit *= 2) {
    for (u64 i = 0; i < excess.size(); ++i) {
      if ((i & bit) != 0) continue;
      for (size_t parity = 0; parity < 2; ++parity) {
        const i64 with = excess[i | bit][parity];
        excess[i | bit][parity] = excess[i][parity] - with;
        excess[i][parity] += with;
      }
    }
  }
  Choice choice{{}, heaps_};
  const auto try_masks = [&](ParityBit parity) {
    for (u32 mask = 0; mask < excess.size(); ++mask) {
      const i64 on_even = parity == ParityBit::EvenHeaps ? -excess[mask][0] : excess[mask][0];
      const i64 on_odd = parity == ParityBit::OddHeaps ? -excess[mask][1] : excess[mask][1];
      const u64 rare = static_cast<u64>(static_cast<i64>(heaps_) + on_even + on_odd) / 2;
      if (rare < choice.rare_heaps) choice = {{mask, parity}, rare};
    }
  };
  try_masks(ParityBit::None);
  for (const ParityBit parity : allowed) try_masks(parity);
  return choice;
}

}  // namespace retronim
