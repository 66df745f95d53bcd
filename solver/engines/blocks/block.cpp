#include "solver/engines/blocks/block.hpp"

#include "solver/engines/blocks/tail_steps.hpp"
#include "solver/support/vector_targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "solver/engines/blocks/block.cpp"
#include <hwy/foreach_target.h>  // compiles this file once for each instruction set
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace retronim::blocks::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

// Calls `step(d, i)` on vectors that cover [0, count). The last may overlap the one before it.
template <class Step>
HWY_INLINE void for_each_vector(u64 count, const Step& step) {
  const hn::CappedTag<u32, 16> d;
  const u64 lanes = hn::Lanes(d);
  if (count < lanes) {
    for (u64 i = 0; i < count; ++i) step(hn::CappedTag<u32, 1>(), i);
    return;
  }
  for (u64 i = 0; i + lanes < count; i += lanes) step(d, i);
  step(d, count - lanes);
}

template <bool kScores, class T>
class BlockKernel {
 public:
  BlockKernel(const BlockPlan& block, const Pass& pass, u32* cells)
      : block_(block), pass_(pass), cells_(cells) {}

  HWY_INLINE bool solve() {
    const Tail& tail = *block_.tail;
    bool any_open = false;
    for (u64 side = 0; side < tail.sides; ++side) any_open |= begin(own(side));
    if (!any_open) return false;
    clear(tail.spare_cell(), 1);
    for (const CellRange& range : block_.own_lines) clear(range.cell, range.count);
    for (const CellRange& range : block_.options) add_options(range);
    for (const Scattered& options : block_.scattered) add_options(options);
    for (const CellRange& range : block_.lines_in)
      join_runs(pass_.lines + range.first, range.count, cells_ + range.cell);

    settle_tails(tail, block_.size, pass_, cells_);

    for (const CellRange& range : block_.lines_out)
      join_runs(cells_ + range.cell, range.count, pass_.lines + range.first);
    any_open = false;
    for (u64 side = 0; side < tail.sides; ++side) any_open |= store(own(side));
    return any_open;
  }

 private:
  CellRange own(u64 side) const {
    return {side * block_.tail->pitch, block_.size, block_.first + side * block_.side_pitch};
  }

  template <class V>
  static HWY_INLINE V join(V a, V b) {
    return kScores ? hn::Max(a, b) : hn::Or(a, b);
  }

  // A narrow score is the low bits of a wide one, so it widens like a signed number.
  template <class D>
  static HWY_INLINE hn::Vec<D> load(D d, const T* values) {
    if constexpr (sizeof(T) == 4) {
      return hn::LoadU(d, values);
    } else {
      using Narrow = std::conditional_t<kScores, std::make_signed_t<T>, T>;
      const auto narrow =
          hn::LoadU(hn::Rebind<Narrow, D>(), reinterpret_cast<const Narrow*>(values));
      return hn::BitCast(d, hn::PromoteTo(hn::RebindToSigned<D>(), narrow));
    }
  }

  template <class D>
  static HWY_INLINE void save(D d, hn::Vec<D> wide, T* values) {
    if constexpr (sizeof(T) == 4) {
      hn::StoreU(wide, d, values);
    } else {
      const hn::Rebind<T, D> narrow;
      hn::StoreU(hn::TruncateTo(narrow, wide), narrow, values);
    }
  }

  HWY_INLINE void clear(u64 cell, u64 count) {
    u32* cells = cells_ + cell;
    for_each_vector(count, [=](auto d, u64 i) HWY_ATTR { hn::StoreU(hn::Zero(d), d, cells + i); });
  }

  // A position that an earlier pass has settled starts with a full band, and so gets no new value.
  // Returns whether there is any other.
  HWY_INLINE bool begin(const CellRange& range) {
    if (kScores || pass_.base == 0) {
      clear(range.cell, range.count);
      return true;
    }
    bool any_open = false;
    const T* values = pass_.array<T>() + range.first;
    for_each_vector(range.count, [&](auto d, u64 i) HWY_ATTR {
      const auto done = hn::Lt(load(d, values + i), hn::Set(d, pass_.base));
      hn::StoreU(hn::VecFromMask(d, done), d, cells_ + range.cell + i);
      any_open |= !hn::AllTrue(d, done);
    });
    return any_open;
  }

  HWY_INLINE void add_options(const CellRange& range) {
    const T* values = pass_.array<T>() + range.first;
    u32* cells = cells_ + range.cell;
    const Pass pass = pass_;
    for_each_vector(range.count, [=](auto d, u64 i) HWY_ATTR {
      auto summary = load(d, values + i);
      if constexpr (!kScores && hn::MaxLanes(decltype(d)()) == 1) {
        // Highway 1.0 shifts a single lane by whatever lies beside it, too.
        summary = hn::Set(d, pass.summary_of<false>(values[i]));
      } else if constexpr (!kScores) {
        const auto place = hn::Sub(summary, hn::Set(d, pass.base));
        const auto inside = hn::Min(place, hn::Set(d, 31));
        const auto bit = hn::IfThenElseZero(hn::Eq(place, inside), hn::Set(d, 1) << inside);
        summary = hn::Or(bit, hn::Set(d, pass.any));
      }
      hn::StoreU(join(summary, hn::LoadU(d, cells + i)), d, cells + i);
    });
  }

  HWY_INLINE void add_options(const Scattered& options) {
    const Pass pass = pass_;
    const T* values = pass.array<T>() + options.first;
    const u32* offsets = options.offsets;
    u32* cells = cells_;
    for (u64 i = 0, count = options.count; i < count; ++i)
      cells[i] = Pass::join<kScores>(cells[i], pass.summary_of<kScores>(values[offsets[i]]));
  }

  static HWY_INLINE void join_runs(const u32* from, u64 count, u32* to) {
    for_each_vector(count, [=](auto d, u64 i) HWY_ATTR {
      hn::StoreU(join(hn::LoadU(d, from + i), hn::LoadU(d, to + i)), d, to + i);
    });
  }

  HWY_INLINE bool store(const CellRange& range) {
    const Pass pass = pass_;
    T* values = pass.array<T>() + range.first;
    const u32* cells = cells_ + range.cell;
    bool any_open = false;
    for_each_vector(range.count, [&](auto d, u64 i) HWY_ATTR {
      if constexpr (kScores) {
        save(d, hn::LoadU(d, cells + i), values + i);
      } else {
        // The number of a single bit is its exponent as a float.
        const hn::RebindToSigned<decltype(d)> integers;
        const auto bit = hn::AndNot(hn::Set(d, pass.any), hn::LoadU(d, cells + i));
        const auto real =
            hn::ConvertTo(hn::RebindToFloat<decltype(d)>(), hn::BitCast(integers, bit));
        const auto exponent = hn::And(hn::ShiftRight<23>(hn::BitCast(d, real)), hn::Set(d, 0xFF));
        const auto open = hn::Set(d, pass.open);
        const auto value =
            hn::IfThenElse(hn::Eq(bit, hn::Zero(d)), pass.base == 0 ? open : load(d, values + i),
                           hn::Add(exponent, hn::Set(d, pass.base - 127)));
        any_open |= !hn::AllFalse(d, hn::Eq(value, open));
        save(d, value, values + i);
      }
    });
    return any_open;
  }

  const BlockPlan& block_;
  const Pass& pass_;
  u32* cells_;
};

bool solve_block(const BlockPlan& block, const Pass& pass, u32* cells) {
  return pass.dispatch([&]<bool kScores, class T>() HWY_ATTR {
    return BlockKernel<kScores, T>(block, pass, cells).solve();
  });
}

}  // namespace retronim::blocks::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace retronim::blocks {

HWY_EXPORT(solve_block);

bool solve_block(const BlockPlan& block, const Pass& pass, u32* cells) {
  return HWY_DYNAMIC_DISPATCH(solve_block)(block, pass, cells);
}

}  // namespace retronim::blocks
#endif
