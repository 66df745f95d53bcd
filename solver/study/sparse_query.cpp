#include "solver/study/sparse_query.hpp"

#include <numeric>

#include "solver/analysis/analysis.hpp"
#include "solver/analysis/move_search.hpp"
#include "solver/engines/region_layout.hpp"
#include "solver/games/shape.hpp"
#include "solver/moves/unknowns.hpp"

namespace retronim {
namespace {

// Gathers options, and reads each chunk once for all that it may hold.
class OptionSifter {
 public:
  OptionSifter(const PList& list, bool sorted, const Job& job)
      : list_(list), heaps_(list.heaps()), sorted_(sorted), job_(job) {}

  void add(PositionView option) {
    Point first;
    std::ranges::copy(option, first.begin());
    add(first, {}, 1);
  }

  // In a sorted box, it is first cut wherever one heap passes another.
  void add(Point first, const Point& step, u64 count) {
    while (count > 0 && list_.size() > 0) {
      Piece piece{.count = count};
      std::iota(piece.heap.begin(), piece.heap.end(), u8{0});
      if (sorted_)
        std::ranges::sort(std::span(piece.heap).first(heaps_), {},
                          [&](u8 heap) { return std::pair(first[heap], step[heap]); });
      for (size_t i = 0; i < heaps_; ++i) {
        piece.first[i] = first[piece.heap[i]];
        piece.step[i] = step[piece.heap[i]];
        if (!sorted_ || i == 0 || piece.step[i - 1] <= piece.step[i]) continue;
        const i64 steps =
            (piece.first[i] - piece.first[i - 1]) / (piece.step[i - 1] - piece.step[i]);
        piece.count = std::min(piece.count, static_cast<u64>(steps) + 1);
      }
      for (size_t i = 0; i < heaps_; ++i) first[i] += step[i] * static_cast<i64>(piece.count);
      count -= piece.count;
      cut_by_chunks(piece);
    }
  }

  // Each once, in order.
  std::vector<Position> finish() {
    sift();
    sort_moves(found_);
    return std::move(found_);
  }

 private:
  // Options in the list's form, which ascend. Entry i is that of `heap[i]`.
  struct Piece {
    Point first{};
    Point step{};
    std::array<u8, kMaxHeaps> heap{};
    u64 count = 0;
    u64 chunk = 0;
  };

  PositionView option_of(const Piece& piece, u64 k, Position& option) const {
    option.resize(heaps_);
    for (size_t i = 0; i < heaps_; ++i)
      option[i] = static_cast<u64>(piece.first[i] + piece.step[i] * static_cast<i64>(k));
    return option;
  }

  void cut_by_chunks(Piece piece) {
    const auto skip = [&](u64 k) {
      std::ranges::copy(option_of(piece, k, option_), piece.first.begin());
    };
    if (piece.step < kOrigin) {
      skip(piece.count - 1);
      for (i64& by : piece.step) by = -by;
    }
    for (u64 left = piece.step == kOrigin ? 1 : piece.count; left > 0; left -= piece.count) {
      piece.chunk = list_.chunk_for(option_of(piece, 0, option_));
      piece.count =
          1 + last_passing(left, [&](u64 k) {
            return piece.chunk + 1 == list_.chunks() ||
                   list_.firsts().compare(piece.chunk + 1, option_of(piece, k, option_)) > 0;
          });
      pieces_.push_back(piece);
      if (pieces_.size() == 1U << 14) sift();
      skip(piece.count);
    }
  }

  void sift() {
    std::ranges::sort(pieces_, {}, &Piece::chunk);
    std::vector<std::span<const Piece>> groups;
    for (auto piece = pieces_.begin(); piece != pieces_.end();) {
      const auto end = std::ranges::upper_bound(pieces_, piece->chunk, {}, &Piece::chunk);
      groups.emplace_back(std::exchange(piece, end), end);
    }
    parallel_for(groups.size(), [&](u64 i) {
      job_.throw_if_stopped();
      const auto chunk = list_.chunk(groups[i][0].chunk);
      for (const Piece& piece : groups[i]) sift(piece, *chunk);
    });
    pieces_.clear();
  }

  // Each search starts where the last one ended, and doubles its stride.
  void sift(const Piece& piece, const PositionList& chunk) {
    Position option;
    const auto lead =
        static_cast<size_t>(std::ranges::find_if(piece.step, std::identity()) - piece.step.begin());
    for (u64 k = 0, place = 0; k < piece.count;) {
      option_of(piece, k, option);
      u64 stride = 1;
      while (place + stride <= chunk.size() && chunk.compare(place + stride - 1, option) < 0)
        place += std::exchange(stride, 2 * stride);
      place += last_passing(std::min(stride, chunk.size() - place + 1),
                            [&](u64 more) { return chunk.compare(place + more - 1, option) < 0; });
      if (place == chunk.size()) return;
      if (chunk.compare(place, option) == 0) keep(piece, option);
      for (size_t heap = 0; heap < std::min(lead, heaps_); ++heap) {
        if (chunk.column(heap)[place] != option[heap]) return;
      }
      if (lead >= heaps_) return;
      const u64 ahead = saturating_sub(chunk.column(lead)[place], option[lead]);
      k += std::max<u64>(1, ahead / static_cast<u64>(piece.step[lead]));
    }
  }

  void keep(const Piece& piece, PositionView option) {
    const std::scoped_lock lock(mutex_);
    job_.reserve(with_program((64 + 16 * heaps_) * found_.size()), "holding the winning moves");
    Position& kept = found_.emplace_back(heaps_);
    for (size_t i = 0; i < heaps_; ++i) kept[piece.heap[i]] = option[i];
  }

  const PList& list_;
  size_t heaps_;
  bool sorted_;
  const Job& job_;
  Position option_;
  std::vector<Piece> pieces_;
  std::mutex mutex_;  // guards found_
  std::vector<Position> found_;
};

}  // namespace

SparseQuery::SparseQuery(const Table& table, Job job)
    : table_(table),
      list_(table.sparse()->list()),
      request_(table.space().request()),
      job_(std::move(job)) {
  try {
    const Position max = request_.max = bounds_of(table.space());
    const auto cases = linear_moves_of(*table.problem().game, max);
    if (!cases) return;
    moves_.emplace();
    for (const moves::Case& move : *cases) {
      moves_->push_back(moves::loops_over(moves::without_idle_unknowns(
          {move.conditions + moves::at(moves::within(max), move.results), move.results})));
    }
  } catch (const moves::TooLarge&) {
    moves_.reset();
  }
}

Answer SparseQuery::answer(Position position) const {
  const Problem& problem = table_.problem();
  Position listed = position;
  if (request_.sorted) std::ranges::sort(listed);
  Answer answer{std::move(position),
                PList::Cursor(&list_).contains(listed) ? Outcome::P : Outcome::N};
  if (answer.outcome == Outcome::P || problem.game->status(listed) != PositionStatus::Playing)
    return answer;
  if (problem.has_parts()) {  // whose values the table lacks
    Answer found = analyze(problem.game, {answer.position, problem.play}, {}, job_).answer;
    answer.winning_moves = std::move(found.winning_moves);
    answer.more_winning_moves = found.more_winning_moves;
    return answer;
  }
  OptionSifter options(list_, request_.sorted, job_);
  if (!moves_)
    problem.game->options(request_, answer.position, [&](PositionView to) { options.add(to); });
  moves::Assignment at;
  std::ranges::copy(answer.position, at.begin());
  for (const moves::Loops& loops : moves_ ? std::span(*moves_) : std::span<moves::Loops>()) {
    Point step{};
    std::ranges::copy(loops.steps(), step.begin());
    loops.for_each_progression(at, [&](u64 count) {
      Point first{};
      for (size_t i = 0; i < list_.heaps() && count > 0; ++i) first[i] = loops.result(i, at);
      options.add(first, step, count);
      return true;
    });
  }
  answer.winning_moves = options.finish();
  return answer;
}

std::optional<Outcome> SparseQuery::derive(PositionView position, u64 most) const {
  struct TooMany {};
  const Game& game = *table_.problem().game;
  OptionSifter options(list_, request_.sorted, job_);
  u64 count = 0;
  const auto add = [&](PositionView to) { ++count <= most ? options.add(to) : throw TooMany(); };
  try {
    const Game::Definition as_written = game.as_written(request_);
    as_written ? as_written(position, add) : game.options(request_, position, add);
  } catch (const TooMany&) {
    return std::nullopt;
  }
  const Ending ending = table_.problem().ending().at(game.status(position));
  if (count == 0) return ending.outcome();
  return options.finish().size() > ending.blocks().value_or(0) ? Outcome::N : Outcome::P;
}

}  // namespace retronim
