// Outcomes alone for the lines engine, where bits do not suffice: with blocking, or with local
// rules.
//
// A line counts the P-positions that it has met, and a position is P unless it has more such
// options than may be blocked. Few positions get past the lines that cross their row, and only
// those are looked at one by one. The other moves of local rules are followed backward from each
// P-position, so they cost what those do.
#include <cstring>

#include "solver/engines/lines/evaluator.hpp"
#include "solver/support/buffer.hpp"
#include "solver/values/kernels.hpp"

namespace retronim::lines {
namespace {

// The window has a byte for each position, whose lowest bit says whether it is P.
constexpr u8 kP = 1;
constexpr u8 kAbsent = 2;

constexpr u64 kPiece = 1024;

// The first from `from` on that is kP, or `end`.
u64 next_p(const u8* bytes, u64 from, u64 end) {
  if (from >= end || bytes[from] == kP) return std::min(from, end);
  const void* found = std::memchr(bytes + from, kP, end - from);
  return found == nullptr ? end : static_cast<u64>(static_cast<const u8*>(found) - bytes);
}

template <class Count>
class CountKernel {
 public:
  CountKernel(const Plan& plan, Count* lines, const ParentMarks& marks, u8* window, const Job& job)
      : plan_(plan),
        job_(job),
        lines_(lines),
        marks_(marks),
        window_(window),
        blocks_(static_cast<Count>(std::min(plan.ending.blocks().value_or(0), plan.most_options))) {
  }

  void solve(const Tile& tile) {
    for_each_row(plan_, tile, [&](const Row& row) {
      for (u64 column = row.from; column < row.to; column += kPiece) {
        const u64 size = std::min(kPiece, row.to - column);
        gather(row, column, size);
        settle(row, column, size);
      }
    });
  }

 private:
  void gather(const Row& row, u64 column, u64 size) {
    Count* __restrict counts = counts_.data();
    const bool is_open = column >= row.given_columns;
    if (is_open) std::fill_n(counts, size, 0);
    for (const SheetMove& move : row.crossings) {
      const u64 skip = saturating_sub(move.columns, column);
      if (row.number < move.rows || skip >= size) continue;
      const u8* __restrict options = window_ + (row.index + column + skip - move.distance);
      const bool counted = is_open && row.allows(move.move->guard);
      if (move.is_ray) {
        Count* __restrict line = lines_ + (move.line_at(row.number) + column + skip);
        for (u64 i = 0; (i = next_p(options, i, size - skip)) < size - skip; ++i) ++line[i];
        for (u64 i = 0; counted && i < size - skip; ++i) counts[skip + i] += line[i];
      } else if (counted) {
        for (u64 i = 0; i < size - skip; ++i)
          counts[skip + i] += static_cast<Count>(options[i] & kP);
      }
    }
  }

  // Brings the lines along the row from before the columns [from, to) to the last of them.
  void catch_up(const Row& row, u64 from, u64 to) const {
    for (const SheetMove& ray : row.row_rays) {
      const u64 first = std::max(from, ray.columns);
      if (first >= to) continue;
      const u8* options = window_ + (row.index + first - ray.columns);
      for (u64 i = 0; (i = next_p(options, i, to - first)) < to - first; ++i)
        ++line_of(row, ray, first + i);
    }
  }

  Count& line_of(const Row& row, const SheetMove& ray, u64 column) const {
    return lines_[ray.line_at(row.number) + ray.move->along_pivot(column)];
  }

  // A hopeful position is P if no move off the lines has marked it, and the moves along its row do
  // not add too many. It then marks its own parents.
  void settle(const Row& row, u64 column, u64 size) {
    u8* out = window_ + (row.index + column);
    const bool is_given = column < row.given_columns;
    std::fill_n(out, size,
                !is_given || row.given == PositionStatus::Won ? 0
                : row.given == PositionStatus::Lost           ? kP
                                                              : kAbsent);
    if (marks_.bits != nullptr && is_given && row.given == PositionStatus::Lost) {
      for (u64 i = 0; i < size; ++i) mark_parents(row, column + i);
    }
    const u64 open = is_given ? 0 : size;
    for (u64 i = 0; i < open; ++i) hopeful_[i] = counts_[i] <= blocks_ ? kP : 0;
    const RowMarks marks = open > 0 ? marks_of(row, column) : RowMarks();
    u64 done = column;
    for (u64 i = 0; (i = next_p(hopeful_.data(), i, open)) < open; ++i) {
      if (marks.has(i)) continue;
      catch_up(row, std::exchange(done, column + i + 1), column + i + 1);
      u64 count = counts_[i];
      bool rest_win = false;
      for (const SheetMove& ray : row.row_rays) {
        const Count met = row.allows(ray.move->guard) ? line_of(row, ray, column + i) : 0;
        count += met;
        rest_win |= ray.move->period == 1 && met > blocks_;
      }
      if (rest_win) break;
      for (const auto [distance, guard] : plan_.near) {
        if (distance > column + i || count > blocks_) break;
        count += row.allows(guard) ? *(out + i - distance) & kP : 0;
      }
      if (count > blocks_) continue;
      out[i] = kP;
      if (marks.bits != nullptr) mark_parents(row, column + i);
    }
    catch_up(row, done, column + size);
  }

  void mark_parents(const Row& row, u64 column) {
    job_.throw_if_stopped();
    position_.assign(row.position.begin(), row.position.end());
    position_[plan_.rules_axis[plan_.last()]] = column;
    plan_.local_rules->mark_parents(position_, marks_);
  }

  // The marks of a row, from some column on. There may be none.
  struct RowMarks {
    u64* bits = nullptr;
    Index first = 0;
    u64 stride = 0;

    bool has(u64 i) const { return bits != nullptr && test_shared_bit(bits, first + i * stride); }
  };

  RowMarks marks_of(const Row& row, u64 column) const {
    if (marks_.bits == nullptr) return {};
    const size_t axis = plan_.rules_axis[plan_.last()];
    const auto at = [&](u64 entry) {
      return marks_.index_of([&](size_t i) { return i == axis ? entry : row.position[i]; });
    };
    const Index first = at(column);
    return {marks_.bits, first, at(column + 1) - first};
  }

  const Plan& plan_;
  const Job& job_;
  Count* lines_;
  const ParentMarks& marks_;
  u8* window_;
  Count blocks_;
  std::array<Count, kPiece> counts_{};
  std::array<u8, kPiece> hopeful_{};
  Position position_;
};

class CountEvaluator : public Evaluator {
 public:
  CountEvaluator(const Plan& plan, const ParentMarks& marks)
      : plan_(plan), marks_(marks), bytes_(plan.most_options >> 16 == 0 ? 2 : 4) {}

  unsigned width() const override { return 8; }
  u64 memory() const override { return saturating_mul(plan_.lines, bytes_); }
  void allocate() override { lines_ = Buffer<u8>(memory()); }

  BitRange summaries(u64 /*array*/, u64 first_line, u64 lines) const override {
    return BitRange::of(lines_.data(), 8 * bytes_, first_line, lines);
  }

  void solve(const Tile& tile, u8* window) override {
    const auto with = [&]<class Count>(Count* lines) {
      CountKernel<Count>(plan_, lines, marks_, window, *tile.job).solve(tile);
    };
    bytes_ == 2 ? with(reinterpret_cast<u16*>(lines_.data()))
                : with(reinterpret_cast<u32*>(lines_.data()));
  }

  void read(const u8* window, u64 origin, Column /*column*/, Index first, u64 count,
            Values& out) const override {
    const u8* own = window + (first - origin);
    if (!plan_.leaves_out()) return pack_matches<u8>(own, count, kP, kP, out);
    u8* outcomes = out.reset_as<u8>(count);
    for (u64 i = 0; i < count; ++i)
      outcomes[i] = own[i] == kAbsent ? u8(Outcome::NotAPosition) : own[i];
  }

 private:
  const Plan& plan_;
  const ParentMarks& marks_;
  u64 bytes_;  // of a count
  Buffer<u8> lines_;
};

}  // namespace

std::unique_ptr<Evaluator> make_count_evaluator(const Plan& plan, const ParentMarks& marks) {
  return std::make_unique<CountEvaluator>(plan, marks);
}

}  // namespace retronim::lines
