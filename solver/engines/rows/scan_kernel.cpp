// The scan of a line: in each row, the first entry that no sieve has struck out.
#include "solver/engines/rows/line_scan.hpp"
#include "solver/support/vector_targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "solver/engines/rows/scan_kernel.cpp"
#include <hwy/foreach_target.h>  // compiles this file once for each instruction set
#include <hwy/highway.h>

#undef RETRONIM_UNROLL
#define RETRONIM_UNROLL _Pragma("GCC unroll 4")

HWY_BEFORE_NAMESPACE();
namespace retronim::rows::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

constexpr hn::CappedTag<u64, kBitsOfVector / 64> kTag;
constexpr auto kLanes = static_cast<i64>(hn::MaxLanes(kTag));
constexpr i64 kNone = moves::Bound::kFar;
using Vector = hn::Vec<decltype(kTag)>;

// A sieve at the current row.
struct Met {
  const Sieve* sieve = nullptr;
  u64* words = nullptr;
  SieveRow* row = nullptr;
  i64 shift = 0;
  i64 stride = 0;  // of those two, from one row of the box to the next
  i64 slope = 0;
  bool takes_own = false;

  // In a long row, a stretch that is known to be full.
  i64 low = 0;
  i64 high = 0;
};

// The bits of a vector that lie below `count`.
HWY_INLINE Vector bits_below(i64 count) {
  const hn::RebindToSigned<decltype(kTag)> tag;
  const auto lane = hn::Iota(tag, 0);
  const auto own = hn::Set(tag, count >> 6);
  return hn::Or(hn::VecFromMask(kTag, hn::RebindMask(kTag, hn::Lt(lane, own))),
                hn::IfThenElseZero(hn::RebindMask(kTag, hn::Eq(lane, own)),
                                   hn::Set(kTag, (u64{1} << (count & 63)) - 1)));
}

// The full stretch that has that entry, or else an empty one. It may reach further down.
HWY_NOINLINE std::pair<i64, i64> stretch_at(const Sieve& sieve, const SieveRow& row, i64 entry) {
  if (entry >= row.end) return {entry, entry};
  const u64* words = sieve.words() + row.origin;
  const i64 high = sieve.next_free(row, entry);
  if (high == entry) return {entry, entry};
  i64 low = entry + 1 - std::countl_one(words[entry >> 6] << (~entry & 63));
  for (i64 word = entry >> 6; 64 * word == low && low > std::max(row.start, entry - 128); --word)
    low -= std::countl_one(words[word - 1]);
  return {low, high};
}

enum class Search : u8 {
  Aligned,  // by vectors, where no ray changes the last heap
  Shifted,  // by vectors
  Long,     // by words, leaping over full stretches
};

// The sieves without a guard. A count that is not 0 is for the commonest lines, in which each
// P-position strikes its own line of each, and they stay in registers.
template <Search kSearch, size_t kCount>
class Crossed {
 public:
  HWY_INLINE explicit Crossed(const LineScan& line) : line_(line) {
    if constexpr (kCount == 0) all_.resize(line.plan.unguarded);
    meet(line.first);
  }

  // One that all rows of the line share, or null.
  HWY_INLINE const SieveRow* shared() const {
    const SieveRow* row = nullptr;
    RETRONIM_UNROLL for (const Met& met : all_) row = met.stride == 0 ? met.row : row;
    return row;
  }

  HWY_INLINE void go_on_to(i64 t) {
    if (kCount == 0) return meet(t);
    RETRONIM_UNROLL for (Met& met : all_) {
      if (kSearch == Search::Aligned) met.row += met.stride;
      if (kSearch != Search::Aligned) met.shift += met.slope;
    }
  }

  // The first entry from `from` to below `to` that is free in all, or kNone.
  HWY_INLINE i64 search(i64 from, i64 to) {
    const bool is_whole = kSearch == Search::Aligned && from == 0;  // then all below a start is set
    narrow(from, to);
    if (from >= to) return kNone;
    const i64 free =
        kSearch == Search::Long ? search_by_words(from, to) : search_by_vectors(from, to, is_whole);
    if (HWY_UNLIKELY(free >= to)) return kNone;
    return free;
  }

  // Whether that would give kNone. It is quicker, and may say no though it would.
  HWY_INLINE bool is_full(i64 from, i64 to) const {
    narrow(from, to);
    if (from >= to) return true;
    i64 word = from >> 6 & -kLanes;
    for (; 64 * (word + kLanes) < to; word += kLanes) {
      if (!hn::AllTrue(kTag, hn::Eq(seen_at(word), hn::Set(kTag, kAllBits)))) return false;
    }
    return hn::AllTrue(
        kTag, hn::Eq(hn::AndNot(seen_at(word), bits_below(to - 64 * word)), hn::Zero(kTag)));
  }

  // For the entry that the last search gave.
  HWY_INLINE void strike(i64 z) {
    RETRONIM_UNROLL for (Met& met : all_) {
      if (kCount == 0 && !met.takes_own) continue;
      const i64 entry = kSearch == Search::Aligned ? z : z + met.shift;
      if (kSearch != Search::Aligned) {
        *at(met, entry >> 6) |= u64{1} << (entry & 63);
      } else {  // The next row will load this vector, and would have to wait for a store of one
                // word.
        u64* words = at(met, word_);
        hn::StoreU(hn::Or(hn::LoadU(kTag, words), bit_), kTag, words);
      }
      if (entry == met.row->start) met.row->start = next_free(met, entry);
      if (kSearch == Search::Long) widen(met, entry);
    }
  }

 private:
  // Long rows that are counted stay, so `words` has their origin already.
  static constexpr bool kStay = kSearch == Search::Long && kCount > 0;

  HWY_INLINE static u64* at(const Met& met, i64 word) {
    return met.words + ((kStay ? 0 : met.row->origin) + word);
  }

  HWY_INLINE void meet(i64 t) {
    const Crossing* crossing = line_.crossings.data();
    RETRONIM_UNROLL for (Met& met : all_) {
      const auto [row, shift] = crossing->at(t);
      const bool stays = row == met.row;
      met = {crossing->sieve,
             crossing->sieve->words() + (kStay ? row->origin : 0),
             row,
             shift,
             1 - crossing->back,
             crossing->slope,
             crossing->takes_own,
             stays ? met.low : 0,
             stays ? met.high : 0};
      ++crossing;
    }
  }

  HWY_INLINE void narrow(i64& from, i64& to) const {
    RETRONIM_UNROLL for (const Met& met : all_) {
      const i64 shift = kSearch == Search::Aligned ? 0 : met.shift;
      from = std::max(from, met.row->start - shift);
      to = std::min(to, met.row->end - shift);
    }
  }

  HWY_INLINE Vector seen_at(i64 word) const {
    Vector seen = hn::Zero(kTag);
    RETRONIM_UNROLL for (const Met& met : all_) {
      const i64 by = kSearch == Search::Aligned ? 0 : met.shift;
      const u64* words = at(met, word + (by >> 6));
      Vector bits = hn::LoadU(kTag, words);
      if (const auto shift = static_cast<int>(by & 63); shift != 0)
        bits = hn::Or(hn::ShiftRightSame(bits, shift),
                      hn::ShiftLeftSame(hn::LoadU(kTag, words + 1), 64 - shift));
      seen = hn::Or(seen, bits);
    }
    return seen;
  }

  HWY_INLINE i64 search_by_vectors(i64 from, i64 to, bool is_whole) {
    i64 word = from >> 6 & -kLanes;
    Vector below = hn::Zero(kTag);
    if (HWY_UNLIKELY(!is_whole)) below = bits_below(from - 64 * word);
    for (; 64 * word < to; word += kLanes, below = hn::Zero(kTag)) {
      const Vector seen = hn::Or(below, seen_at(word));
      const auto lane = hn::FindFirstTrue(kTag, hn::Not(hn::Eq(seen, hn::Set(kTag, kAllBits))));
      if (lane < 0) continue;
      const Vector lowest = hn::AndNot(seen, hn::Add(seen, hn::Set(kTag, 1)));
      bit_ = hn::IfThenElseZero(hn::FirstN(kTag, static_cast<size_t>(lane) + 1), lowest);
      word_ = word;
      HWY_ALIGN std::array<u64, kLanes> stored;
      hn::Store(lowest, kTag, stored.data());
      return 64 * (word + lane) + std::countr_zero(stored[static_cast<size_t>(lane)]);
    }
    return to;
  }

  HWY_INLINE i64 search_by_words(i64 from, i64 to) {
    while (true) {
      RETRONIM_UNROLL for (const Met& met : all_) {
        if (HWY_UNLIKELY(static_cast<u64>(from + met.shift - met.low) <
                         static_cast<u64>(met.high - met.low)))
          from = met.high - met.shift;
      }
      if (from >= to) return to;
      u64 seen = 0;
      RETRONIM_UNROLL for (const Met& met : all_) {
        const i64 entry = from + met.shift;
        const u64* words = at(met, entry >> 6);
        seen |= words[0] >> (entry & 63) | words[1] << 1 << (~entry & 63);
      }
      if (HWY_LIKELY(seen != kAllBits)) return from + std::countr_one(seen);
      from += 64;
      RETRONIM_UNROLL for (Met& met : all_) {
        const i64 entry = from + met.shift;
        if (met.low <= entry && entry < met.high) continue;
        const auto [low, high] = stretch_at(*met.sieve, *met.row, entry);
        from = high - met.shift;
        if (high - low > met.high - met.low) met.low = low, met.high = high;
      }
    }
  }

  HWY_INLINE static i64 next_free(const Met& met, i64 entry) {
    const u64 free = ~*at(met, entry >> 6) >> (entry & 63);
    return HWY_LIKELY(free != 0) ? entry + std::countr_zero(free)
                                 : met.sieve->next_free(*met.row, entry);
  }

  // After a strike at one of its ends.
  HWY_INLINE static void widen(Met& met, i64 entry) {
    if (entry == met.high) met.high = next_free(met, entry);
    if (entry + 1 == met.low) met.low -= std::countl_one(*at(met, entry >> 6) << (~entry & 63));
  }

  const LineScan& line_;
  std::conditional_t<kCount == 0, std::vector<Met>, std::array<Met, kCount>> all_;

  // The entry that was found, as a bit of the vector at a word.
  Vector bit_ = hn::Zero(kTag);
  i64 word_ = 0;
};

template <Search kSearch, size_t kCount>
HWY_NOINLINE void scan_plainly(LineScan& line) {
  struct Echo {
    const Found* next;
    i64 delay;
    i64 shift;
  };
  std::array<Echo, LineScan::kMostEchoes> echoes;
  echoes.fill({&FoundList::kEnd, 0, 0});
  for (size_t i = 0; const LineScan::Active& echo : line.echoes)
    echoes[i++] = {&line.inboxes[echo.inbox].found.all[echo.next], echo.delay, echo.entry.constant};
  const bool has_echoes = !line.echoes.empty();
  const bool has_delayed = kCount == 0 && !line.delayed.empty();
  const bool is_judged = kCount == 0 && (has_delayed || !line.plan.looked_up.empty());
  const bool is_misere = line.plan.play == Play::Misere;
  const std::span<const LineScan::Active> at_once = line.at_once;
  FoundList& list = line.inboxes[0].found;
  Found* found = &list.all[list.size];

  const LineForm ceiling = line.ceiling;
  const auto bounds =
      kCount == 0 ? std::span<const LineForm>(line.bounds) : std::span<const LineForm>();
  const i64 least = line.from;
  const i64 most = line.to;

  Crossed<kSearch, kCount> sieves(line);
  const SieveRow* shared = sieves.shared();
  bool was_empty = false;
  const bool may_skip = kSearch == Search::Aligned && !has_delayed && !has_echoes && bounds.empty();
  for (i64 t = line.first, last = line.last;; sieves.go_on_to(++t)) {
    // Rows without a P-position come in runs.
    while (may_skip && was_empty && t < last &&
           sieves.is_full(least, std::min(most, ceiling.at(t) + 1)))
      sieves.go_on_to(++t);
    if (has_delayed) line.enter(t);
    std::array<i64, LineScan::kMostEchoes> barred = {-1, -1};
    RETRONIM_UNROLL for (size_t i = 0; i < echoes.size(); ++i) {
      Echo& echo = echoes[i];
      if (has_echoes && echo.next->t + echo.delay == t) barred[i] = echo.next++->z + echo.shift;
    }
    i64 from = least;
    i64 to = std::min(most, ceiling.at(t) + 1);
    for (const LineForm& bound : bounds) bound.narrow(t, from, to);

    i64 z = sieves.search(from, to);
    while (
        HWY_UNLIKELY(z == barred[0] || z == barred[1] || (z == from && is_misere) || is_judged) &&
        z != kNone) {
      list.size = static_cast<size_t>(found - list.all.data());
      const i64 next = z == barred[0] || z == barred[1] ? z + 1 : line.judge(t, z, z == from);
      if (next == z) break;
      z = sieves.search(next, to);
    }
    if (z != kNone) {
      sieves.strike(z);
      *found = {t, z};
      (++found)->t = FoundList::kEnd.t;
      for (const LineScan::Active& active : at_once) {
        if (t < active.low) break;
        if (active.may_strike(t, z)) line.strike(active, t, z);
      }
    }
    was_empty = z == kNone;
    if (t == last || (may_skip && was_empty && shared != nullptr && shared->start >= shared->end))
      break;
  }
  list.size = static_cast<size_t>(found - list.all.data());
}

template <Search kSearch>
HWY_NOINLINE void scan_any(LineScan& line) {
  if (line.is_plain) return scan_plainly<kSearch, 0>(line);
  Crossed<kSearch, 0> sieves(line);
  for (i64 t = line.first; t <= line.last; ++t) {
    sieves.go_on_to(t);
    line.solve_row(t, [&](i64 from, i64 to) HWY_ATTR { return sieves.search(from, to); });
  }
}

void scan_line(LineScan& line) {
  const auto all = [&](auto test) { return std::ranges::all_of(line.crossings, test); };
  const bool is_common = line.is_plain && line.delayed.empty() && line.bounds.empty() &&
                         line.plan.looked_up.empty() && all(&Crossing::takes_own);
  const size_t count = is_common ? line.crossings.size() : 0;
  if (line.plan.has_long_rows) {
    const bool stay = all([](const Crossing& crossing) { return crossing.back == 1; });
    return stay && count == 2 ? scan_plainly<Search::Long, 2>(line) : scan_any<Search::Long>(line);
  }
  const bool is_aligned = all([](const Crossing& crossing) {
    return crossing.shift == 0 && crossing.slope == 0 && crossing.period == 1;
  });
  if (is_aligned && count == 2) return scan_plainly<Search::Aligned, 2>(line);
  if (is_aligned && count == 3) return scan_plainly<Search::Aligned, 3>(line);
  if (is_aligned && count == 4) return scan_plainly<Search::Aligned, 4>(line);
  is_aligned ? scan_any<Search::Aligned>(line) : scan_any<Search::Shifted>(line);
}

}  // namespace retronim::rows::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace retronim::rows {

HWY_EXPORT(scan_line);

void LineScan::scan() { HWY_DYNAMIC_DISPATCH(scan_line)(*this); }

}  // namespace retronim::rows
#endif
