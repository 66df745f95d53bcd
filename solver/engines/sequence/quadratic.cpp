#include "solver/engines/sequence/quadratic.hpp"

#include "solver/engines/sequence/kernels.hpp"
#include "solver/support/parallel.hpp"

namespace retronim::sequence {

u64 QuadraticSolver::first_known_part(u64 known, u64 heap, const PairRules::Pairs& split) const {
  return std::min(split.end_part(heap), saturating_sub(heap, split.removed + known) + 1);
}

// The digits take turns in the list, since one of them may never give a value.
void QuadraticSolver::search_on(const Sequence& values, u64 known, u64 heap, Search& search) {
  constexpr u64 kTurn = 512;
  u64 size = 0;
  for (const PairRules::Pairs& split : rules_.splits)
    size += split.end_part(heap) - first_known_part(known, heap, split);
  const auto list = lists_.borrow();
  list->reset(values.width(), size);
  for (u64 at = 0, skip = 0; at < size; skip += kTurn) {
    for (const PairRules::Pairs& split : rules_.splits) {
      const u64 first = first_known_part(known, heap, split) + skip;
      const u64 end =
          std::min(split.end_part(heap), rules_.splits.size() == 1 ? kHuge : first + kTurn);
      if (first >= end) continue;
      list_splits(values, heap - split.removed, first, end, *list, at);
      at += end - first;
    }
  }
  // Each search has a cost of its own, which marking must spare the frequent values.
  search.missing =
      least_missing(*list, round_up(3 * range_ + heap / 64 + 1, 64), search.missing, search.seen);
}

void QuadraticSolver::extend(Sequence& values, u64 end, u64 range, const Job& job) {
  range_ = range;
  while (values.size() < end) {
    job.throw_if_stopped();
    const u64 known = values.size();
    const u64 block =
        std::min({end - known, known < 1024 ? 1 : known / 128, u64{32} * thread_count()});
    searches_.resize(std::max<u64>(searches_.size(), block));
    parallel_ranges(0, block, known < 16384 ? 8 : 2, [&](u64 from, u64 to) {
      for (u64 i = from; i < to; ++i) {
        searches_[i].seen.assign(range_, 0);
        searches_[i].missing = 0;
        search_on(values, known, known + i, searches_[i]);
      }
    });

    for (u64 heap = known; heap < known + block; ++heap) {
      Search& search = searches_[heap - known];
      u8* seen = search.seen.data();
      values.visit([&](const auto* earlier) {
        rules_.for_each_simple_option(earlier, heap, [&](u32 value) { seen[value] = 1; });
      });
      for (const PairRules::Pairs& split : rules_.splits) {
        mark_splits(values, heap - split.removed, 1, first_known_part(known, heap, split), seen);
      }
      if (search.missing < range_ && seen[search.missing] != 0)
        search_on(values, known, heap, search);
      values.push(search.missing, job);
      if (search.missing == range_) {
        range_ *= 2;
        break;
      }
    }
  }
}

}  // namespace retronim::sequence
