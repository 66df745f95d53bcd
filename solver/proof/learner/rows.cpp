#include "solver/proof/learner/rows.hpp"

#include "solver/games/shape.hpp"

namespace retronim::proof {
namespace {

constexpr u64 kMostRows = u64{1} << 31;
constexpr u64 kLongestStep = 64;
constexpr u32 kNoColumn = ~u32{0};

// A set of numbers that quickly finds the next one that it lacks. Each level has a bit for each
// full word of the one below.
class Taken {
 public:
  explicit Taken(u64 size) {
    for (; size > 1; size = words_for(size)) levels_.emplace_back(words_for(size) + 1);
  }

  void add(u64 at) {
    for (std::vector<u64>& level : levels_) {
      set_bit(level.data(), at);
      at /= 64;
      if (level[at] != kAllBits) return;
    }
  }

  u64 next_free(u64 at, size_t level = 0) const {
    if (level == levels_.size()) return at;
    if (const u64 free = ~levels_[level][at / 64] >> at % 64) return at + lowest_bit_index(free);
    const u64 word = next_free(at / 64 + 1, level + 1);
    return 64 * word + lowest_bit_index(~levels_[level][word]);
  }

 private:
  std::vector<std::vector<u64>> levels_;
};

// The parallel lines of a ray, numbered so that the points of one row lie on consecutive ones.
class ParallelLines {
 public:
  ParallelLines(const LineMove& ray, u64 side)
      : ray_(ray), span_(side * (1 + ray.step[1])), taken_(span_ * ray.step[0] + 2) {}

  // The ray's first step leads from this row to an earlier one, and to its position if it has one.
  void enter(u64 row, std::span<const u32> columns) {
    offset_ = row % ray_.step[0] * span_ + (columns.size() - row) / ray_.step[0] * ray_.step[1];
    if (row < ray_.first[0] || columns[row - ray_.first[0]] == kNoColumn) return;
    if (const u64 column = columns[row - ray_.first[0]] + ray_.first[1]; column < columns.size())
      taken_.add(offset_ + column);
  }

  u64 next_free(u64 column) const { return taken_.next_free(offset_ + column) - offset_; }

 private:
  const LineMove& ray_;
  u64 span_;
  Taken taken_;
  u64 offset_ = 0;
};

struct RowMoves {
  std::vector<LineMove> rays;
  std::vector<Position> vectors;
};

// Moves within a row are left out, since the ray (0,1) has them all.
std::optional<RowMoves> row_moves_of(const Game& game, u64 side) {
  const Position corner = {side - 1, side - 1};
  const std::optional<LineGame> found = shape_of(game, corner, false).lines;
  if (!found || found->local_rules) return std::nullopt;
  RowMoves moves;
  bool has_row = false;
  for (LineMove move : found->moves) {
    if (move.count > 1 && std::ranges::max(move.step) > kLongestStep) return std::nullopt;
    LineMove endless = move;
    endless.count = kHuge;
    const u64 fitting = endless.count_from(corner);
    const bool is_ray = move.count > 1 && move.count >= fitting;
    has_row |= is_ray && move.first == Position{0, 1} && move.step == move.first;
    if (move.first[0] == 0 && (move.count == 1 || move.step[0] == 0)) continue;
    const auto skip = [&] {
      std::ranges::transform(move.first, move.step, move.first.begin(), std::plus());
    };
    if (is_ray && move.step[0] > 0) {
      if (move.first[0] == 0) skip();
      moves.rays.push_back(move);
      continue;
    }
    if (move.count > kLongestStep) return std::nullopt;
    for (u64 i = 0; i < move.count; ++i, skip()) {
      if (move.first[0] > 0) moves.vectors.push_back(move.first);
    }
  }
  return has_row ? std::optional(moves) : std::nullopt;
}

// For each row, the first column that has no lower value, and no move to this one.
std::vector<u32> next_value(const RowMoves& moves, std::span<const std::vector<u32>> lower,
                            Ending ending, u64 side, Budget& budget) {
  std::vector<u32> columns(side, kNoColumn);
  std::vector<ParallelLines> all;
  for (const LineMove& ray : moves.rays) all.emplace_back(ray, side);
  u64 first_move = kHuge;  // the rows before it have none from column 0
  for (const Position& by : moves.vectors) first_move = std::min(first_move, by[1] ? kHuge : by[0]);
  for (const LineMove& ray : moves.rays)
    first_move = std::min(first_move, ray.first[1] ? kHuge : ray.first[0]);

  for (u64 row = 0; row < side; ++row) {
    for (ParallelLines& lines : all) lines.enter(row, columns);
    const auto is_barred = [&](u64 column) {
      const auto leads_back = [&](const Position& by) {
        return row >= by[0] && column >= by[1] && columns[row - by[0]] == column - by[1];
      };
      return (column == 0 && row < first_move && lower.size() != ending.grundy()) ||
             std::ranges::any_of(moves.vectors, leads_back) ||
             std::ranges::any_of(lower, [&](const auto& other) { return other[row] == column; });
    };
    for (u64 column = 0; column < side; budget.spend(16)) {
      const u64 tried = column;
      for (const ParallelLines& lines : all)
        column = column < side ? lines.next_free(column) : side;
      if (column != tried || (is_barred(column) && ++column > 0)) continue;
      columns[row] = static_cast<u32>(column);
      break;
    }
  }
  return columns;
}

}  // namespace

bool fill_by_rows(const LinearGame& game, Play play, u64 value, Budget& budget, Sample& sample) {
  const u64 side = sample.side();
  if (game.size() != 2 || side > kMostRows) return false;
  const auto moves = row_moves_of(*game.game, side);
  if (!moves) return false;
  u64 bits = 32 * (value + 1);
  for (const LineMove& ray : moves->rays) bits += 2 * ray.step[0] * (1 + ray.step[1]);
  budget.hold(side * bits / 8);
  std::vector<std::vector<u32>> columns;
  while (columns.size() <= value)
    columns.push_back(next_value(*moves, columns, play, side, budget));
  for (u64 row = 0; row < side; ++row) {
    if (const u64 column = columns.back()[row]; column != kNoColumn)
      sample.add(std::array{row, column});
  }
  return true;
}

}  // namespace retronim::proof
