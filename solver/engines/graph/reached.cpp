// Solves the moves that an exploration has stored. The unordered engine works on their numbers, as
// on one heap. One more number than there are lists stands for the option that has no part.
#include "solver/spaces/reached.hpp"

#include "solver/engines/graph/exploration.hpp"
#include "solver/engines/graph/unordered.hpp"
#include "solver/games/canonical.hpp"

namespace retronim {
namespace {

class ListedGraph : public Graph {
 public:
  ListedGraph(const Problem& problem, const Box& numbers)
      : Graph(*problem.game, numbers),
        reached_(*problem.space->as<Reached>()),
        moves_(*problem.listed_moves) {}

  void options(Index index, PositionView /*position*/, std::vector<Index>& out) const override {
    const auto [from, to] = index < reached_.size() ? moves_.ranges[index] : std::pair<u64, u64>();
    out.resize(to - from);
    std::ranges::transform(
        std::span(moves_.parts).subspan(from, to - from), out.begin(), [](Index part) {
          return part % ListedMoves::kMoreParts + part / ListedMoves::kMoreParts * kMoreParts;
        });
  }

  bool has_parts() const override { return reached_.has_parts(); }

  Position position_at(Index index) const override {
    Position position;
    reached_.unrank(index, position);
    return position;
  }

 private:
  const Reached& reached_;
  const ListedMoves& moves_;
};

class ReachedEngine : public Engine {
 public:
  ReachedEngine(const Problem& problem, const Task& task)
      : problem_(problem),
        columns_(task.columns),
        size_(problem.space->size()),
        held_(problem.listed_moves->bytes() + problem.space->as<Reached>()->lists().bytes()),
        numbers_({size_}),
        inner_(make_unordered_engine(*problem.game, numbers_,
                                     std::make_unique<ListedGraph>(problem, numbers_), task)) {}

  std::string_view name() const override { return "reached"; }
  u64 memory() const override { return held_ + inner_->memory(); }
  std::string_view memory_caveat() const override { return inner_->memory_caveat(); }
  u64 largest_possible(Column column) const override { return inner_->largest_possible(column); }
  u64 positions_done() const override { return std::min(size_, inner_->positions_done()); }
  void start() override { inner_->start(); }
  void checkpoint(Archive& archive) override { inner_->checkpoint(archive); }

  Solved advance(const Job& job) override {
    Job rest = job;
    rest.memory = saturating_sub(job.memory, held_);
    const Solved step = inner_->advance(rest);
    if (step.end >= size_) check_canonical(problem_, columns_, step.read, job);
    return {std::min(size_, step.end), step.read};
  }

 private:
  Problem problem_;
  Columns columns_;
  u64 size_;
  u64 held_;  // bytes
  Box numbers_;
  std::unique_ptr<Engine> inner_;
};

}  // namespace

Offers offer_reached(const Problem& problem, const Shape& shape, const Task& task) {
  if (problem.listed_moves == nullptr) return "it needs a game on lists";
  return Offer{seconds_on(*problem.space, 60 + 3 * mean_options(problem, shape)),
               [&] { return std::make_unique<ReachedEngine>(problem, task); }};
}

}  // namespace retronim
