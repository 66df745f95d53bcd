// Grundy values for the lines engine.
//
// A segment of a row is settled one word of values at a time. Vectors form the union of that word
// over the lines that cross the segment, and find the positions where it has a gap. Only those go
// through the scalar loop that adds the row's own values, whose dependency chain is four cycles.
#include "solver/engines/lines/evaluator.hpp"
#include "solver/engines/lines/value_sets.hpp"
#include "solver/support/vector_targets.hpp"
#include "solver/values/kernels.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "solver/engines/lines/grundy_evaluator.cpp"
#include <hwy/foreach_target.h>  // compiles this file once for each instruction set
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace retronim::lines::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

template <class T>
class GrundyKernel {
 public:
  GrundyKernel(const Plan& plan, ValueSets& sets, T* values)
      : plan_(plan),
        sets_(sets),
        values_(values),
        by_words_(plan.has_unit_ray_only() || (plan.near.empty() && plan.row_rays.empty())),
        wide_(plan.most_options > 64 * 64),
        rays_(plan.crossings.size() + 1),
        pointers_(plan.crossings.size() + 1) {}

  void solve(const Tile& tile) {
    for_each_row(plan_, tile, [&](const Row& row) HWY_ATTR {
      for (u64 column = row.from; column < row.to; column += kSegment) {
        const u64 size = std::min(kSegment, row.to - column);
        if (by_words_ && size == kSegment) {  // the usual case, compiled with its size known
          gather(row, column, kSegment);
          settle_by_words(row, column, kSegment);
          continue;
        }
        gather(row, column, size);
        by_words_ ? settle_by_words(row, column, size) : settle_one_by_one(row, column, size);
      }
    });
    sets_.note_used(last_word_ + 1);
  }

 private:
  using D = hn::CappedTag<u64, 8>;

  static HWY_INLINE hn::Vec<D> load_wide(const T* values) {
    const hn::Rebind<T, D> narrow;
    if constexpr (sizeof(T) == 4) {
      return hn::PromoteTo(D(), hn::LoadU(narrow, values));
    } else {
      return hn::PromoteTo(D(), hn::PromoteTo(hn::Rebind<u32, D>(), hn::LoadU(narrow, values)));
    }
  }

  // Whether values[0, size) all fall in the same word of a set.
  static HWY_INLINE bool in_one_word(const T* values, u64 size) {
    const hn::CappedTag<T, kSegment> d;
    const auto first = hn::Set(d, values[0]);
    auto differing = hn::Zero(d);
    u64 i = 0;
    for (; i + hn::Lanes(d) <= size; i += hn::Lanes(d)) {
      differing = hn::Or(differing, hn::Xor(first, hn::LoadU(d, values + i)));
    }
    T rest = 0;
    for (; i < size; ++i) rest |= static_cast<T>(values[0] ^ values[i]);
    return rest < 64 && hn::AllTrue(d, hn::Eq(hn::ShiftRight<6>(differing), hn::Zero(d)));
  }

  // Adds values[i] to the set whose words are words[i], words[i + pitch], ..; here all the values
  // fall in the first of them.
  static HWY_INLINE void add_to_word(const T* values, u64 size, u64* words) {
    const D d;
    u64 i = 0;
    for (; i + hn::Lanes(d) <= size; i += hn::Lanes(d)) {
      const auto bit = hn::Set(d, 1) << hn::And(load_wide(values + i), hn::Set(d, 63));
      hn::StoreU(hn::Or(hn::LoadU(d, words + i), bit), d, words + i);
    }
    for (; i < size; ++i) words[i] |= u64{1} << (values[i] % 64);
  }

  HWY_INLINE void add_to_lines(const T* values, u64 size, u64 line) {
    u64* words = sets_.data() + line;
    const u64 pitch = sets_.pitch();
    if (in_one_word(values, size)) return add_to_word(values, size, words + values[0] / 64 * pitch);
    for (u64 i = 0; i < size; ++i) words[values[i] / 64 * pitch + i] |= u64{1} << (values[i] % 64);
  }

  // Word `word` >= first_word_ of the sets that hold the segment's options by single moves.
  HWY_INLINE u64* singles(u64 word) {
    const u64 end = (word - first_word_ + 1) * kSegment;
    if (singles_.size() < end) singles_.resize(end);
    return &singles_[end - kSegment];
  }

  HWY_INLINE void add_single(u64 value, u64 at) {
    if (value / 64 >= first_word_) singles(value / 64)[at] |= u64{1} << (value % 64);
  }

  // Brings the lines that cross the segment up to date, and collects the options by single moves.
  HWY_INLINE void gather(const Row& row, u64 column, u64 size) {
    ray_count_ = 0;
    bool any_single = false;
    for (const SheetMove& move : row.crossings) {
      any_single |= !move.is_ray;
      if (!move.is_ray) continue;
      const u64 line = rays_[ray_count_] = move.line_at(row.number) + column;
      ray_count_ += row.allows(move.move->guard) ? 1U : 0U;
      const u64 skip = saturating_sub(move.columns, column);
      if (row.number < move.rows || skip >= size) continue;
      const T* options = values_ + (row.index + column + skip - move.distance);
      skip == 0 ? add_to_lines(options, size, line)
                : add_to_lines(options, size - skip, line + skip);
    }
    first_word_ = first_open_word(row, size);
    singles_.clear();
    if (!any_single) return;
    for (const SheetMove& move : row.crossings) {
      const u64 skip = saturating_sub(move.columns, column);
      if (move.is_ray || row.number < move.rows || skip >= size || !row.allows(move.move->guard))
        continue;
      const T* options = values_ + (row.index + column + skip - move.distance);
      if (!in_one_word(options, size - skip)) {
        for (u64 i = skip; i < size; ++i) add_single(options[i - skip], i);
      } else if (options[0] / 64 >= first_word_) {
        add_to_word(options, size - skip, singles(options[0] / 64) + skip);
      }
    }
  }

  // A word below which every position of the segment has a line whose set is full.
  HWY_INLINE u64 first_open_word(const Row& row, u64 size) const {
    if (!wide_) return 0;
    u64 least = kHuge;
    for (u64 i = 0; i < size; ++i) {
      u64 full = 0;
      for (u64 r = 0; r < ray_count_; ++r) full = std::max(full, sets_.full_words(rays_[r] + i));
      least = std::min(least, full);
    }
    for (const SheetMove& ray : row.row_rays) {
      if (ray.move->period == 1 && ray.move->guard == 0)
        least = std::max(least, sets_.full_words(ray.line_at(row.number)));
    }
    return least;
  }

  // Stores in seen_ one word of each position's options, given those in `common`, and returns the
  // positions at which it has a gap.
  HWY_INLINE u64 unite(u64 word, u64 common, u64 size) {
    const u64** sets = pointers_.data();
    u64 count = 0;
    for (; count < ray_count_; ++count) {
      sets[count] = sets_.data() + word * sets_.pitch() + rays_[count];
    }
    if ((word - first_word_) * kSegment < singles_.size()) sets[count++] = singles(word);

    const D d;
    const u64 lanes = hn::Lanes(d);
    u64 full = 0;
    u64 i = 0;
    const auto keep = [&](hn::Vec<D> seen, u64 at) HWY_ATTR {
      hn::Store(seen, d, seen_ + at);
      u64 bits = 0;
      hn::StoreMaskBits(d, hn::Eq(seen, hn::Set(d, kAllBits)), reinterpret_cast<u8*>(&bits));
      return bits;
    };
    for (; i + 4 * lanes <= size; i += 4 * lanes) {
      auto a = hn::Set(d, common), b = a, c = a, e = a;
      for (u64 s = 0; s < count; ++s) {
        const u64* set = sets[s] + i;
        a = hn::Or(a, hn::LoadU(d, set));
        b = hn::Or(b, hn::LoadU(d, set + lanes));
        c = hn::Or(c, hn::LoadU(d, set + 2 * lanes));
        e = hn::Or(e, hn::LoadU(d, set + 3 * lanes));
      }
      full |= (keep(a, i) | keep(b, i + lanes) << lanes | keep(c, i + 2 * lanes) << (2 * lanes) |
               keep(e, i + 3 * lanes) << (3 * lanes))
              << i;
    }
    for (; i < size; ++i) {
      u64 seen = common;
      for (u64 s = 0; s < count; ++s) seen |= sets[s][i];
      seen_[i] = seen;
      full |= u64{seen == kAllBits} << i;
    }
    return ~full;
  }

  // Gives each of the `open` positions the first gap of its word, which then joins `in_row` if
  // there is a unit ray. Returns those whose gaps were all taken.
  template <bool kUnitRay>
  HWY_INLINE u64 take_gaps(u64 open, u64 word, u64& in_row, T* out) {
    u64 taken = in_row;
    u64 failed = 0;
    const auto take = [&](u64 i) HWY_ATTR {
      const u64 seen = seen_[i] | taken;
      if (HWY_UNLIKELY(seen + 1 == 0)) {
        failed |= u64{1} << i;
        return;
      }
      if (kUnitRay) taken |= ~seen & (seen + 1);
      out[i] = static_cast<T>(64 * word + hwy::Num0BitsBelowLS1Bit_Nonzero64(seen + 1));
    };
    if (open == kAllBits) {
#pragma GCC unroll 8
      for (u64 i = 0; i < kSegment; ++i) take(i);
    } else {
      for (; open != 0; open &= open - 1) take(hwy::Num0BitsBelowLS1Bit_Nonzero64(open));
    }
    in_row = taken;
    return failed;
  }

  HWY_INLINE T given_value(const Row& row) const {
    return static_cast<T>(row.given == PositionStatus::Absent
                              ? absent_grundy(plan_)
                              : plan_.ending.at(row.given).grundy());
  }

  HWY_INLINE void settle_by_words(const Row& row, u64 column, u64 size) {
    T* out = values_ + (row.index + column);
    const bool unit_ray = !row.row_rays.empty();
    u64 nothing = 0;
    u64* in_row = unit_ray ? sets_.data() + row.row_rays[0].line_at(row.number) : &nothing;
    const u64 pitch = unit_ray ? sets_.pitch() : 0;

    const u64 given = std::min(size, saturating_sub(row.given_columns, column));
    for (u64 i = 0; i < given; ++i) out[i] = given_value(row);
    if (given > 0 && unit_ray && out[0] < 2) *in_row |= u64{1} << out[0];

    u64 word = first_word_;
    for (u64 left = low_bits(size) & ~low_bits(given); left != 0; ++word) {
      u64& taken = in_row[word * pitch];
      if (taken == kAllBits) continue;
      const u64 open = left & unite(word, taken, size);
      if (open == 0) continue;
      left ^= open ^ (unit_ray ? take_gaps<true>(open, word, taken, out)
                               : take_gaps<false>(open, word, taken, out));
      last_word_ = std::max(last_word_, word);
    }
  }

  // For any other moves along the row: each position waits for the values just before it.
  HWY_INLINE void settle_one_by_one(const Row& row, u64 column, u64 size) {
    T* out = values_ + (row.index + column);
    u64* sets = sets_.data();
    const u64 pitch = sets_.pitch();
    const std::span<const Near> near = plan_.near;
    const auto line_of = [&](const SheetMove& ray, u64 i) HWY_ATTR {
      return ray.line_at(row.number) + ray.move->along_pivot(column + i);
    };
    unite(first_word_, 0, size);
    for (u64 i = 0; i < size; ++i) {
      for (const SheetMove& ray : row.row_rays) {
        if (column + i < ray.columns) continue;
        const u64 value = *(out + i - ray.columns);
        sets[value / 64 * pitch + line_of(ray, i)] |= u64{1} << (value % 64);
      }
      u64 word = first_word_;
      u64 seen = seen_[i];
      for (;; ++word) {
        for (const auto [distance, guard] : near) {
          if (distance > column + i) break;
          const u64 value = *(out + i - distance);
          seen |= u64{value / 64 == word && row.allows(guard)} << (value % 64);
        }
        for (const SheetMove& ray : row.row_rays)
          seen |= row.allows(ray.move->guard) ? sets[word * pitch + line_of(ray, i)] : 0;
        if (HWY_LIKELY(seen != kAllBits)) break;
        seen = singles(word + 1)[i];
        for (u64 r = 0; r < ray_count_; ++r) seen |= sets[(word + 1) * pitch + rays_[r] + i];
      }
      const u64 mex = 64 * word + hwy::Num0BitsBelowLS1Bit_Nonzero64(~seen);
      out[i] = column + i < row.given_columns ? given_value(row) : static_cast<T>(mex);
      last_word_ = std::max(last_word_, word);
    }
  }

  const Plan& plan_;
  ValueSets& sets_;
  T* values_;
  bool by_words_;
  bool wide_;  // sets are long enough that counting their full words pays
  u64 last_word_ = 0;

  // Of the current segment.
  std::vector<u64> rays_;  // the lines through its first position
  u64 ray_count_ = 0;
  u64 first_word_ = 0;
  std::vector<u64> singles_;
  std::vector<const u64*> pointers_;
  HWY_ALIGN u64 seen_[kSegment] = {};
};

void solve_grundy_tile(const Plan& plan, const Tile& tile, ValueSets& sets, unsigned width,
                       u8* window) {
  with_type_of_width(width, [&]<class T>(T) HWY_ATTR {
    GrundyKernel<T>(plan, sets, reinterpret_cast<T*>(window)).solve(tile);
  });
}

}  // namespace retronim::lines::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace retronim::lines {

HWY_EXPORT(solve_grundy_tile);

namespace {

class GrundyEvaluator : public Evaluator {
 public:
  explicit GrundyEvaluator(const Plan& plan) : plan_(plan) {}

  unsigned width() const override {
    return std::max(8U, width_for(plan_.leaves_out() ? absent_grundy(plan_) : plan_.most_options));
  }
  u64 memory() const override { return ValueSets::memory(plan_.lines, words()); }
  void allocate() override { sets_.allocate(plan_.lines, words()); }
  u64 arrays() const override { return sets_.arrays(); }
  void use_arrays(u64 count) override { sets_.note_used(count - 1); }

  BitRange summaries(u64 array, u64 first_line, u64 lines) const override {
    return sets_.summaries(array, first_line, lines);
  }

  void solve(const Tile& tile, u8* window) override {
    HWY_DYNAMIC_DISPATCH(solve_grundy_tile)(plan_, tile, sets_, width(), window);
  }

  void read(const u8* window, u64 origin, Column column, Index first, u64 count,
            Values& out) const override {
    with_type_of_width(width(), [&]<class T>(T) {
      const T* values = reinterpret_cast<const T*>(window) + (first - origin);
      read_grundy(values, count, column, out);
      if (plan_.leaves_out())
        mark_absent(column, out, [values, absent = static_cast<T>(absent_grundy(plan_))](u64 i) {
          return values[i] == absent;
        });
    });
  }

 private:
  // One more than the values need, so that no set is ever full.
  u64 words() const {
    return (plan_.leaves_out() ? absent_grundy(plan_) : plan_.most_options + 1) / 64 + 1;
  }

  const Plan& plan_;
  ValueSets sets_;
};

}  // namespace

std::unique_ptr<Evaluator> make_grundy_evaluator(const Plan& plan) {
  return std::make_unique<GrundyEvaluator>(plan);
}

}  // namespace retronim::lines
#endif
