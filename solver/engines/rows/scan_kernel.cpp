// The scan of a line: in each row, the first entry that no sieve has struck out.
#include "solver/engines/rows/line_scan.hpp"
#include "solver/support/vector_targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "solver/engines/rows/scan_kernel.cpp"
#include <hwy/foreach_target.h>  // compiles this file once for each instruction set
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace retronim::rows::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

// A row of a sieve, by the entries of the box's row.
struct Met {
  Sieve* sieve;
  SieveRow* row;
  i64 offset;
};

// These give the first entry from `from` on that is free in all, or one that is not below `to`.

template <size_t kCount>
HWY_INLINE i64 search_by_vectors(std::span<const Met, kCount> sieves, i64 from, i64 to) {
  const hn::CappedTag<u64, kBitsOfVector / 64> tag;
  const auto lanes = static_cast<i64>(hn::Lanes(tag));
  const auto ones = hn::Set(tag, kAllBits);
  i64 word = from >> 6 & -lanes;
  const hn::RebindToSigned<decltype(tag)> signed_tag;
  const auto lane = hn::Iota(signed_tag, 0);
  const auto own_lane = hn::Set(signed_tag, from >> 6 & (lanes - 1));
  auto seen = hn::Or(hn::VecFromMask(tag, hn::RebindMask(tag, hn::Lt(lane, own_lane))),
                     hn::IfThenElseZero(hn::RebindMask(tag, hn::Eq(lane, own_lane)),
                                        hn::Set(tag, (u64{1} << (from & 63)) - 1)));
  for (; 64 * word < to; word += lanes, seen = hn::Zero(tag)) {
    for (const Met& met : sieves) {
      const u64* words = met.sieve->words() + (met.offset >> 6) + word;
      auto bits = hn::LoadU(tag, words);
      if (const auto shift = static_cast<int>(met.offset & 63); shift != 0)
        bits = hn::Or(hn::ShiftRightSame(bits, shift),
                      hn::ShiftLeftSame(hn::LoadU(tag, words + 1), 64 - shift));
      seen = hn::Or(seen, bits);
    }
    const auto open = hn::FindFirstTrue(tag, hn::Not(hn::Eq(seen, ones)));
    if (open < 0) continue;
    HWY_ALIGN std::array<u64, kBitsOfVector / 64> stored;
    hn::Store(seen, tag, stored.data());
    return 64 * (word + open) + std::countr_one(stored[static_cast<size_t>(open)]);
  }
  return to;
}

template <size_t kCount>
HWY_INLINE i64 search_with_skips(std::span<const Met, kCount> sieves, i64 from, i64 to) {
  while (from < to) {
    u64 seen = 0;
    for (const Met& met : sieves) {
      const i64 bit = met.offset + from;
      const u64* words = met.sieve->words() + (bit >> 6);
      seen |= static_cast<u64>((u128{words[1]} << 64 | words[0]) >> (bit & 63));
    }
    if (seen != kAllBits) return from + std::countr_one(seen);
    from += 64;
    for (const Met& met : sieves) {
      const i64 word = met.sieve->next_open_word((met.offset + from) >> 6, met.row->end);
      from = std::max(from, 64 * word - met.offset);
    }
  }
  return to;
}

template <bool kIsLong, size_t kCount>
HWY_INLINE i64 search(std::span<const Met, kCount> sieves, i64 from, i64 to) {
  for (const Met& met : sieves) {
    from = std::max(from, met.row->start - met.offset);
    to = std::min(to, met.row->end - met.offset);
  }
  const i64 free = from >= to ? to
                   : kIsLong  ? search_with_skips(sieves, from, to)
                              : search_by_vectors(sieves, from, to);
  return free < to ? free : moves::Bound::kFar;
}

template <bool kIsLong, size_t kCount>
HWY_INLINE void scan_rows(LineScan& line, std::span<Met, kCount> sieves) {
  const Crossing* crossings = line.crossings.data();
  const bool has_delayed = line.has_delayed();
  const bool is_plain = kCount != std::dynamic_extent || line.is_plain();
  const std::span<const Met, kCount> met = sieves;

  // A sieve that all rows of the line share may fill up, and then none of them has a P-position.
  const SieveRow* shared = nullptr;
  for (size_t i = 0; i < sieves.size() && !has_delayed; ++i) {
    if (crossings[i].back == 1) shared = &crossings[i].at(line.first).row;
  }
  for (i64 t = line.first, last = line.last; t <= last; ++t) {
    if (has_delayed || !is_plain) line.enter(t);
    for (size_t i = 0; i < sieves.size(); ++i) {
      const auto [row, offset] = crossings[i].at(t);
      sieves[i] = {crossings[i].sieve, &row, offset};
    }
    if (!is_plain) {
      line.solve_row(t, [&](i64 from, i64 to) HWY_ATTR { return search<kIsLong>(met, from, to); });
      continue;
    }
    i64 least = 0;
    i64 end = 0;
    line.entries(t, least, end);
    i64 z = least;
    for (i64 free = -1; free != z && z < end;) {
      free = search<kIsLong>(met, z, end);
      z = free < end ? line.judge(t, free, least) : end;
    }
    if (z >= end) {
      if (shared != nullptr && shared->start >= shared->end) return;
      continue;
    }
    for (size_t i = 0; i < sieves.size(); ++i) {
      if (crossings[i].takes_own) sieves[i].sieve->strike(*sieves[i].row, sieves[i].offset + z);
    }
    line.add(t, z);
  }
}

template <bool kIsLong, size_t kCount>
HWY_NOINLINE void scan_with(LineScan& line) {
  if constexpr (kCount <= 4) {
    if (line.plan.unguarded != kCount || !line.is_plain())
      return scan_with<kIsLong, kCount + 1>(line);
    std::array<Met, kCount> sieves;
    scan_rows<kIsLong>(line, std::span(sieves));
  } else {
    std::vector<Met> sieves(line.plan.unguarded);
    scan_rows<kIsLong>(line, std::span(sieves));
  }
}

void scan_line(LineScan& line) {
  line.plan.has_long_rows ? scan_with<true, 2>(line) : scan_with<false, 2>(line);
}

}  // namespace retronim::rows::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace retronim::rows {

HWY_EXPORT(scan_line);

void LineScan::scan() { HWY_DYNAMIC_DISPATCH(scan_line)(*this); }

}  // namespace retronim::rows
#endif
