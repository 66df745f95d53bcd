#include "solver/analysis/reached_positions.hpp"

#include "solver/engines/graph/unordered.hpp"
#include "solver/moves/declaration.hpp"
#include "solver/support/text.hpp"

namespace retronim {
namespace {

constexpr u64 kMostReached = u64{1} << 24;
constexpr u64 kMostMoves = u64{1} << 32;
constexpr u64 kLargestEntry = (u64{1} << 53) - 1;

}  // namespace

class ReachedPositions::Moves : public Graph {
 public:
  explicit Moves(const ReachedPositions& reached)
      : Graph(reached.game_, *reached.numbers), reached_(reached) {}

  void options(Index index, PositionView /*number*/, std::vector<Index>& out) const override {
    out.clear();
    game().options(reached_.unbounded, position_at(index),
                   [&](PositionView option) { out.push_back(reached_.number_of(option)); });
  }

  void find_statuses(Index first, Index end, StatusSink visit) const override {
    for (Index index = first; index < end; ++index)
      visit(index, index + 1, game().status(position_at(index)));
  }

  Position position_at(Index index) const override {
    Position position;
    reached_.found_.read(index, position);
    return position;
  }

 private:
  const ReachedPositions& reached_;
};

// It goes on from the position that was found last, so that endless play soon shows.
ReachedPositions::ReachedPositions(const Game& game, const Position& from, const Job& job)
    : unbounded{.max = {kLargestEntry}}, game_(game) {
  const auto refuse = [&](std::string_view what) {
    throw UsageError("{} is too large to analyze: play from it reaches {}",
                     quote(format_position(from)), what);
  };
  std::string room;
  std::vector<u32> waiting = {found_.add(ListSet::key_of(from, room))};
  Position position;
  u64 moves = 0;
  const auto add = [&](PositionView option) {
    ++moves;
    const u64 known = found_.size();
    if (found_.add(ListSet::key_of(option, room)) < known) return;
    if (!game.includes(option)) reject_move(game, position, option);
    waiting.push_back(static_cast<u32>(known));
    if (known == kMostReached)
      refuse(fmt::format("over {} positions, and may never end", format_count(known)));
    if (known % 4096 == 0) job.reserve(with_program(memory() + 8 * waiting.size()), "the search");
  };
  try {
    while (!waiting.empty()) {
      job.throw_if_stopped();
      found_.read(waiting.back(), position);
      waiting.pop_back();
      game.options(unbounded, position, add);
      if (u128{moves} * found_.size() / (found_.size() - waiting.size()) > kMostMoves)
        refuse("so many positions that they seem to have over 2^32 moves");
    }
  } catch (const moves::LeavesSpace&) {
    refuse("an entry of 2^53, and may never end");
  }
  numbers = std::make_shared<Box>(Position{found_.size() - 1});
}

Index ReachedPositions::number_of(PositionView position) const {
  thread_local std::string room;
  if (const auto number = found_.find(ListSet::key_of(position, room))) return *number;
  throw UsageError("{} gave different moves when it was asked again", game_.name());
}

std::unique_ptr<Engine> ReachedPositions::engine(const Task& task) const {
  return make_unordered_engine(game_, *numbers, std::make_unique<Moves>(*this), task);
}

}  // namespace retronim
