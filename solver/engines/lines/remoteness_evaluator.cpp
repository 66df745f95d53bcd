// Remoteness for the lines engine. The window holds scores, and a line their running maximum.
#include "solver/engines/lines/evaluator.hpp"
#include "solver/engines/score.hpp"
#include "solver/support/buffer.hpp"
#include "solver/support/vector_targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "solver/engines/lines/remoteness_evaluator.cpp"
#include <hwy/foreach_target.h>  // compiles this file once for each instruction set
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace retronim::lines::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

template <class T>
class RemotenessKernel {
 public:
  RemotenessKernel(const Plan& plan, T* lines, T* scores)
      : plan_(plan), lines_(lines), scores_(scores) {}

  void solve(const Tile& tile) {
    const bool unit_ray = plan_.has_unit_ray_only();
    for_each_row(plan_, tile, [&](const Row& row) HWY_ATTR {
      for (u64 column = row.from; column < row.to; column += kSegment) {
        const u64 size = std::min(kSegment, row.to - column);
        gather(row, column, size);
        if (unit_ray && size == kSegment && column >= row.given_columns) {
          settle_unit_ray(lines_[row.row_rays[0].line_at(row.number)],
                          scores_ + (row.index + column));
        } else {
          settle_one_by_one(row, column, size);
        }
      }
    });
  }

 private:
  using D = hn::CappedTag<T, kSegment>;
  using L = Score<T>;

  // Raises each of `best` to the option beside it, after raising `line` to it if there is a line.
  template <bool kRay>
  static HWY_INLINE void raise(const T* options, u64 size, T* line, T* best) {
    const D d;
    u64 i = 0;
    for (; i + hn::Lanes(d) <= size; i += hn::Lanes(d)) {
      auto score = hn::LoadU(d, options + i);
      if (kRay) hn::StoreU(score = hn::Max(score, hn::LoadU(d, line + i)), d, line + i);
      hn::StoreU(hn::Max(score, hn::LoadU(d, best + i)), d, best + i);
    }
    for (; i < size; ++i) {
      best[i] = std::max(best[i], kRay ? line[i] = std::max(line[i], options[i]) : options[i]);
    }
  }

  HWY_INLINE void gather(const Row& row, u64 column, u64 size) {
    for (u64 i = 0; i < kSegment; i += hn::Lanes(D())) hn::Store(hn::Zero(D()), D(), best_ + i);
    for (const SheetMove& move : row.crossings) {
      const u64 skip = saturating_sub(move.columns, column);
      if (row.number < move.rows || skip >= size) continue;
      const T* options = scores_ + (row.index + column + skip - move.distance);
      T* line = move.is_ray ? lines_ + (move.line_at(row.number) + column + skip) : nullptr;
      const bool allowed = row.allows(move.move->guard);
      if (move.is_ray && allowed) {
        raise<true>(options, size - skip, line, best_ + skip);
      } else if (move.is_ray || allowed) {
        raise<false>(options, size - skip, nullptr, allowed ? best_ + skip : line);
      }
    }
  }

  // Along a unit ray only one position can be P. Those before it win by leaving the row, so the
  // row does not affect them; those after it see no better option in the row than that one.
  HWY_INLINE void settle_unit_ray(T& line, T* out) {
    const D d;
    const u64 lanes = hn::Lanes(d);
    const auto winning = [&](hn::Vec<D> best)
                             HWY_ATTR { return hn::Add(hn::Not(best), hn::Set(d, 2)); };
    u64 i = 0;
    if (!L::is_p(line)) {
      auto in_row = hn::Set(d, line);
      for (; i < kSegment; i += lanes) {
        const auto best = hn::Load(d, best_ + i);
        const intptr_t found =
            hn::FindFirstTrue(d, hn::Eq(hn::And(best, hn::Set(d, L::kLeastP)), hn::Zero(d)));
        if (found < 0) {
          hn::StoreU(winning(best), d, out + i);
          in_row = hn::Max(in_row, winning(best));
          continue;
        }
        const auto lane = static_cast<u64>(found);
        const auto before = hn::FirstN(d, lane);
        in_row = hn::Max(in_row, hn::IfThenElseZero(before, winning(best)));
        line = L::after(std::max(best_[i + lane], hn::GetLane(hn::MaxOfLanes(d, in_row))));
        const auto in_row_after = hn::IfThenZeroElse(before, hn::Set(d, line));
        hn::StoreU(winning(hn::Max(best, in_row_after)), d, out + i);
        out[i + lane] = line;
        i += lanes;
        break;
      }
      if (!L::is_p(line)) line = hn::GetLane(hn::MaxOfLanes(d, in_row));
    }
    for (const auto in_row = hn::Set(d, line); i < kSegment; i += lanes) {
      hn::StoreU(winning(hn::Max(hn::Load(d, best_ + i), in_row)), d, out + i);
    }
  }

  HWY_INLINE void settle_one_by_one(const Row& row, u64 column, u64 size) {
    T* out = scores_ + (row.index + column);
    const std::span<const Near> near = plan_.near;
    const T given =
        row.given == PositionStatus::Absent ? 0 : L::after(0, plan_.ending.at(row.given));
    const auto settle = [&](u64 i, T best) HWY_ATTR {
      return out[i] = column + i < row.given_columns ? given : L::after(best);
    };
    if (plan_.has_unit_ray_only()) {
      T& line = lines_[row.row_rays[0].line_at(row.number)];
      T in_row = line;
      for (u64 i = 0; i < size; ++i)
        in_row = std::max(in_row, settle(i, std::max(best_[i], in_row)));
      line = in_row;
      return;
    }
    for (u64 i = 0; i < size; ++i) {
      T best = best_[i];
      for (const auto [distance, guard] : near) {
        if (distance > column + i) break;
        if (row.allows(guard)) best = std::max(best, *(out + i - distance));
      }
      for (const SheetMove& ray : row.row_rays) {
        if (column + i < ray.columns) continue;
        T& line = lines_[ray.line_at(row.number) + ray.move->along_pivot(column + i)];
        line = std::max(line, *(out + i - ray.columns));
        if (row.allows(ray.move->guard)) best = std::max(best, line);
      }
      settle(i, best);
    }
  }

  const Plan& plan_;
  T* lines_;
  T* scores_;
  HWY_ALIGN T best_[kSegment] = {};  // of each position's options outside the segment
};

void solve_remoteness_tile(const Plan& plan, const Tile& tile, u8* lines, unsigned width,
                           u8* window) {
  const auto solve = [&]<class T>(T) HWY_ATTR {
    RemotenessKernel<T>(plan, reinterpret_cast<T*>(lines), reinterpret_cast<T*>(window))
        .solve(tile);
  };
  width == 16 ? solve(u16{}) : solve(u32{});
}

void read_scores(const u8* scores, unsigned width, u64 count, Column column, Values& out) {
  if (width == 16)
    return Score<u16>::read(reinterpret_cast<const u16*>(scores), count, column, out);
  Score<u32>::read(reinterpret_cast<const u32*>(scores), count, column, out);
}

}  // namespace retronim::lines::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace retronim::lines {

HWY_EXPORT(solve_remoteness_tile);
HWY_EXPORT(read_scores);

namespace {

class RemotenessEvaluator : public Evaluator {
 public:
  explicit RemotenessEvaluator(const Plan& plan)
      : plan_(plan), bytes_(plan.longest_game <= Score<u16>::kLongestGame ? 2 : 4) {}

  unsigned width() const override { return 8 * bytes_; }
  u64 memory() const override { return saturating_mul(plan_.lines, bytes_); }
  void allocate() override { lines_ = Buffer<u8>::touched(memory()); }

  BitRange summaries(u64 /*array*/, u64 first_line, u64 lines) const override {
    return BitRange::of(lines_.data(), 8 * u64{bytes_}, first_line, lines);
  }

  void solve(const Tile& tile, u8* window) override {
    HWY_DYNAMIC_DISPATCH(solve_remoteness_tile)(plan_, tile, lines_.data(), width(), window);
  }

  void read(const u8* window, u64 origin, Column column, Index first, u64 count,
            Values& out) const override {
    const u8* scores = window + (first - origin) * bytes_;
    HWY_DYNAMIC_DISPATCH(read_scores)(scores, width(), count, column, out);
    if (!plan_.leaves_out()) return;
    with_type_of_width(width(), [&]<class T>(T) {
      mark_absent(column, out,
                  [own = reinterpret_cast<const T*>(scores)](u64 i) { return own[i] == 0; });
    });
  }

 private:
  const Plan& plan_;
  unsigned bytes_;
  Buffer<u8> lines_;
};

}  // namespace

std::unique_ptr<Evaluator> make_remoteness_evaluator(const Plan& plan) {
  return std::make_unique<RemotenessEvaluator>(plan);
}

}  // namespace retronim::lines
#endif
