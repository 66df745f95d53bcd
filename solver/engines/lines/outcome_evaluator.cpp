// Outcomes alone for the lines engine, one bit a position: set for P.
//
// A line that crosses rows is one bit, set once it has met a P-position, so a vector settles
// hundreds of positions. A line along a row remembers the column of its first P-position.
#include <atomic>

#include "solver/engines/lines/evaluator.hpp"
#include "solver/support/buffer.hpp"
#include "solver/support/vector_targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "solver/engines/lines/outcome_evaluator.cpp"
#include <hwy/foreach_target.h>  // compiles this file once for each instruction set
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace retronim::lines::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

class OutcomeKernel {
 public:
  // `won_from` has, for each line along a row, the first column that can move to a P-position on
  // it, or 0 if there is none yet.
  OutcomeKernel(const Plan& plan, u64* met, u64* won_from, u64* bits)
      : plan_(plan), met_(met), won_from_(won_from), bits_(bits) {
    for (const auto [distance, guard] : plan.near) {
      if (distance < 64) within_word_ |= u64{1} << distance;
    }
  }

  void solve(const Tile& tile) {
    const u64 end = tile.high[plan_.last()];
    for_each_row(plan_, tile, [&](const Row& row) HWY_ATTR {
      for (u64 column = tile.low[plan_.last()]; column < end; column += 64 * kWords) {
        const u64 size = std::min(64 * kWords, end - column);
        gather(row, column, size);
        settle(row, column, words_for(size));
      }
    });
  }

 private:
  static constexpr u64 kWords = 64;
  using D = hn::CappedTag<u64, 8>;

  // The fences keep the compiler from using a string instruction, which is slow to start.
  static HWY_INLINE void clear(u64* words, u64 count) {
    const D d;
    u64 i = 0;
    for (; i + hn::Lanes(d) <= count; i += hn::Lanes(d)) {
      hn::StoreU(hn::Zero(d), d, words + i);
      HWY_FENCE;
    }
    for (; i < count; ++i) {
      words[i] = 0;
      HWY_FENCE;
    }
  }

  // The outcomes that one move reaches from 64 columns, starting at `column` of `row`.
  HWY_INLINE u64 options(const Row& row, u64 column, u64 distance, u64 columns) const {
    const u64 skip = saturating_sub(columns, column);
    if (skip >= 64) return 0;
    return read_bits(bits_, row.index + column + skip - distance, 64 - skip) << skip;
  }

  // Slanted lines do not start on whole words, so two tiles may share one. Writes are rare, since a
  // line meets few P-positions.
  HWY_INLINE u64 update_slanted(u64 line, u64 found, u64 valid) const {
    const u64 shift = line % 64;
    const auto update = [&](u64 word, u64 bits) {
      const std::atomic_ref<u64> shared(met_[word]);
      return bits == 0 ? shared.load(std::memory_order_relaxed)
                       : shared.fetch_or(bits, std::memory_order_relaxed) | bits;
    };
    found &= valid;
    const u64 low = update(line / 64, found << shift) >> shift;
    return shift == 0 ? low : low | update(line / 64 + 1, found >> (64 - shift)) << (64 - shift);
  }

  template <bool kRay>
  HWY_INLINE void add_straight(const u64* options, u64 words, u64* line) {
    const D d;
    u64 i = 0;
    for (; i + hn::Lanes(d) <= words; i += hn::Lanes(d)) {
      auto found = hn::LoadU(d, options + i);
      if (kRay) hn::StoreU(found = hn::Or(found, hn::LoadU(d, line + i)), d, line + i);
      hn::Store(hn::Or(found, hn::Load(d, won_ + i)), d, won_ + i);
    }
    for (; i < words; ++i) won_[i] |= kRay ? line[i] |= options[i] : options[i];
  }

  // Marks in won_ the positions that win by leaving the row, and the padding after them.
  HWY_INLINE void gather(const Row& row, u64 column, u64 size) {
    const u64 words = words_for(size);
    clear(won_, words);
    for (const SheetMove& move : row.crossings) {
      if (row.number < move.rows) continue;
      const u64 line = move.line_at(row.number) + column;
      if (move.columns == 0 && !move.move->slants) {
        const u64* found = bits_ + (row.index + column - move.distance) / 64;
        move.is_ray ? add_straight<true>(found, words, met_ + line / 64)
                    : add_straight<false>(found, words, nullptr);
        continue;
      }
      for (u64 i = 0; i < words; ++i) {
        const u64 found = options(row, column + 64 * i, move.distance, move.columns);
        won_[i] |=
            move.is_ray ? update_slanted(line + 64 * i, found, low_bits(size - 64 * i)) : found;
      }
    }
    for (u64 i = 0; i < words && column + 64 * i < row.given_columns; ++i) {
      won_[i] |= low_bits(row.given_columns - column - 64 * i);
    }
    if (size % 64 != 0) won_[words - 1] |= ~low_bits(size % 64);
  }

  HWY_INLINE u64& won_from(const Row& row, const SheetMove& ray, u64 column) const {
    return won_from_[ray.line_at(row.number) + ray.move->along_pivot(column) -
                     plan_.crossing_lines];
  }

  // The first word from `i` on in which some position has not won yet, or `words`.
  HWY_INLINE u64 next_open_word(u64 i, u64 words) const {
    const D d;
    for (; i + hn::Lanes(d) <= words; i += hn::Lanes(d)) {
      const auto full = hn::Eq(hn::LoadU(d, won_ + i), hn::Set(d, kAllBits));
      const intptr_t lane = hn::FindFirstTrue(d, hn::Not(full));
      if (lane >= 0) return i + static_cast<u64>(lane);
    }
    while (i < words && won_[i] == kAllBits) ++i;
    return i;
  }

  // Goes through the positions that have not won yet: each is P unless it wins within the row.
  HWY_INLINE void settle(const Row& row, u64 first_column, u64 words) {
    u64* out = bits_ + (row.index + first_column) / 64;
    if (plan_.near.empty() && row.row_rays.empty()) {
      for (u64 i = 0; i < words; ++i) out[i] = ~won_[i];
      return;
    }
    clear(out, words);
    for (u64 i = next_open_word(0, words); i < words; i = next_open_word(i + 1, words)) {
      const u64 start = first_column + 64 * i;
      u64 open = ~won_[i];
      for (const auto [distance, guard] : plan_.near) {
        if (open == 0 || distance >= start + 64) break;
        open &= ~options(row, start, distance, distance);
      }
      for (; open != 0; open &= open - 1) {
        const u64 bit = hwy::Num0BitsBelowLS1Bit_Nonzero64(open);
        bool wins = false;
        for (const SheetMove& ray : row.row_rays) {
          const u64 from = won_from(row, ray, start + bit);
          if (from == 0 || from > start + bit) continue;
          if (ray.move->period == 1) return;  // and so do all later positions
          wins = true;
        }
        if (wins) continue;
        out[i] |= u64{1} << bit;
        open &= ~(within_word_ << bit);
        for (const SheetMove& ray : row.row_rays) {
          u64& from = won_from(row, ray, start + bit + ray.columns);
          if (from == 0) from = start + bit + ray.columns;
        }
      }
    }
  }

  const Plan& plan_;
  u64* met_;
  u64* won_from_;
  u64* bits_;
  u64 within_word_ = 0;  // bit d is set if a move goes d columns along the row
  HWY_ALIGN u64 won_[kWords] = {};
};

void solve_outcome_tile(const Plan& plan, const Tile& tile, u64* met, u64* won_from, u64* bits) {
  OutcomeKernel(plan, met, won_from, bits).solve(tile);
}

}  // namespace retronim::lines::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace retronim::lines {

HWY_EXPORT(solve_outcome_tile);

namespace {

// The state is the bits of the lines that cross rows, a spare word, then a word for each other.
class OutcomeEvaluator : public Evaluator {
 public:
  explicit OutcomeEvaluator(const Plan& plan) : plan_(plan) {}

  unsigned width() const override { return 1; }
  u64 memory() const override {
    return saturating_mul(
        saturating_add(plan_.crossing_lines / 64 + 1, plan_.lines - plan_.crossing_lines), 8);
  }
  void allocate() override { state_ = Buffer<u64>::touched(memory() / 8); }

  BitRange summaries(u64 /*array*/, u64 first_line, u64 lines) const override {
    const u64 crossing = plan_.crossing_lines;
    return first_line < crossing ? BitRange{state_.data(), first_line, lines}
                                 : BitRange::of(won_from(), 64, first_line - crossing, lines);
  }

  void solve(const Tile& tile, u8* window) override {
    HWY_DYNAMIC_DISPATCH(solve_outcome_tile)
    (plan_, tile, state_.data(), won_from(), reinterpret_cast<u64*>(window));
  }

  void read(const u8* window, u64 origin, Column /*column*/, Index first, u64 count,
            Values& out) const override {
    const auto* bits = reinterpret_cast<const u64*>(window);
    const u64 columns = plan_.held_columns();
    const u64 pitch = round_up(columns, 64);
    out.reset(1, count);
    if (pitch == columns) return append_bits(out.bits(), 0, bits, first - origin, count);
    u64 row_start = first / columns * pitch - origin;
    for (u64 done = 0, column = first % columns; done < count; column = 0, row_start += pitch) {
      const u64 size = std::min(count - done, columns - column);
      append_bits(out.bits(), done, bits, row_start + column, size);
      done += size;
    }
  }

 private:
  u64* won_from() const { return &state_[plan_.crossing_lines / 64 + 1]; }

  const Plan& plan_;
  Buffer<u64> state_;
};

}  // namespace

std::unique_ptr<Evaluator> make_outcome_evaluator(const Plan& plan) {
  return std::make_unique<OutcomeEvaluator>(plan);
}

}  // namespace retronim::lines
#endif
