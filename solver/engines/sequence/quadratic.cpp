#include "solver/engines/sequence/quadratic.hpp"

#include "solver/engines/sequence/kernels.hpp"
#include "solver/support/parallel.hpp"

namespace retronim::sequence {

u64 QuadraticSolver::first_known_part(u64 known, u64 heap, const PairRules::Pairs& split) const {
  return std::min(split.end_part(heap), saturating_sub(heap, split.removed + known) + 1);
}

// Of each split. Each search has a cost of its own, which marking must spare the frequent values.
u64 QuadraticSolver::marked_parts(u64 heap) const {
  return (4 * range_ + heap / 32) / rules_.splits.size() + 128;
}

void QuadraticSolver::search_known_splits(const Sequence& values, u64 known, u64 heap,
                                          Search& search) const {
  search.seen.assign(range_, 0);
  search.missing = 0;
  for (const PairRules::Pairs& split : rules_.splits) {
    const u64 first = first_known_part(known, heap, split);
    const u64 end = std::min(split.end_part(heap), first + marked_parts(heap));
    mark_splits(values, heap - split.removed, first, end, search.seen.data());
  }
  search_on(values, known, heap, search);
}

void QuadraticSolver::search_on(const Sequence& values, u64 known, u64 heap, Search& search) const {
  const auto gives_missing = [&](const PairRules::Pairs& split) {
    const u64 end = split.end_part(heap);
    const u64 first = first_known_part(known, heap, split) + marked_parts(heap);
    return has_split(values, heap - split.removed, first, end, search.missing);
  };
  for (;; ++search.missing) {
    const auto gap = std::find(search.seen.begin() + search.missing, search.seen.end(), 0);
    search.missing = static_cast<u32>(gap - search.seen.begin());
    if (gap == search.seen.end() || std::ranges::none_of(rules_.splits, gives_missing)) return;
  }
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
      for (u64 i = from; i < to; ++i) search_known_splits(values, known, known + i, searches_[i]);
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
