#include "solver/engines/neighbours/mex_kernel.hpp"

#include <array>

#include "solver/support/bits.hpp"
#include "solver/support/vector_targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "solver/engines/neighbours/mex_kernel.cpp"
#include <hwy/foreach_target.h>  // compiles this file once for each instruction set
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace retronim::neighbours::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

u64 first_common_gap(std::span<u64* const> sets, u64 first) {
  const hn::CappedTag<u64, kWordsSearched> tag;
  for (u64 word = first;; word += hn::Lanes(tag)) {
    auto seen = hn::Zero(tag);
    for (const u64* set : sets) seen = hn::Or(seen, hn::LoadU(tag, set + word));
    const auto lane = hn::FindFirstTrue(tag, hn::Not(hn::Eq(seen, hn::Set(tag, kAllBits))));
    if (lane < 0) continue;
    std::array<u64, kWordsSearched> words;
    hn::StoreU(seen, tag, words.data());
    return 64 * (word + static_cast<u64>(lane)) + lowest_bit_index(~words[static_cast<u64>(lane)]);
  }
}

}  // namespace retronim::neighbours::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace retronim::neighbours {

HWY_EXPORT(first_common_gap);

u64 first_common_gap(std::span<u64* const> sets, u64 first) {
  return HWY_DYNAMIC_DISPATCH(first_common_gap)(sets, first);
}

}  // namespace retronim::neighbours
#endif
