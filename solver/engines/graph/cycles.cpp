#include "solver/engines/graph/cycles.hpp"

#include "solver/engines/graph/walk_back.hpp"

namespace retronim {
namespace {

// A position's state is the count of its undecided options, or kDecided + its round: twice its
// remoteness, and 1 more if it is N.
constexpr u32 kDecided = u32{1} << 31;

constexpr u64 kStep = u64{1} << 20;  // positions, for each thread

class CycleEngine : public Engine {
 public:
  CycleEngine(const Space& space, std::shared_ptr<const Graph> graph, const Task& task)
      : space_(space), graph_(std::move(graph)), ending_(task.ending) {}

  std::string_view name() const override { return "cycles"; }
  u64 memory() const override {
    return 4 * space_.size() + space_.size() / 8 + 4 * Frontier::memory(space_.size());
  }
  u64 largest_possible(Column column) const override {
    return column == Column::Outcome ? 2 : kMissing;
  }
  u64 positions_done() const override { return finished() ? space_.size() : expanded_; }

  void start() override {
    states_ = Buffer<u32>(space_.size());
    decided_ = Buffer<u64>(words_for(space_.size()));
    for (Frontier& frontier : frontiers_) frontier = Frontier(space_.size());
  }

  Solved advance(const Job& job) override {
    if (counted_ < space_.size()) {
      count_options(std::min(space_.size(), counted_ + 4 * kStep * thread_count()), job);
      return {};
    }
    while (!finished()) {
      while (frontier(round_).empty()) check_value_bound(Column::Remoteness, ++round_);
      round_ % 2 == 0 ? expand<true>(job) : expand<false>(job);
      if (pace_.end_piece()) return {};
    }
    return {hand_over(handed_over_, space_.size()),
            [this](Column column, Index first, u64 count, Values& out) {
              read(column, first, count, out);
            }};
  }

  void checkpoint(Archive& archive) override {
    archive.value(expanded_);
    archive.value(counted_);
    archive.value(round_);
    archive.array(states_.data(), counted_);
    archive.array(decided_.data(), decided_.size());
    for (Frontier& frontier : frontiers_) frontier.checkpoint(archive);
  }

 private:
  bool finished() const {
    return counted_ == space_.size() && std::ranges::all_of(frontiers_, &Frontier::empty);
  }
  Frontier& frontier(u32 round) { return frontiers_[round % 4]; }

  void count_options(Index end, const Job& job) {
    parallel_ranges(counted_, end, Frontier::kGroup, [&](Index from, Index to) {
      job.throw_if_stopped();
      std::vector<Index> scratch;
      space_.for_each(from, to, [&](Index index, PositionView position) {
        const auto count = static_cast<u32>(graph_->count_options(index, position, scratch));
        const u32 round = count == 0 && ending_.at(graph_->status(index)).is_won() ? 1 : 0;
        states_[index] = count == 0 ? kDecided + round : count;
        if (count == 0) frontier(round).add(index);
      });
    });
    counted_ = end;
  }

  template <bool kFromP>
  void expand(const Job& job) {
    expanded_ += walk_back(frontier(round_), space_, *graph_, pace_, job,
                           [&](std::span<Index> parents) { update<kFromP>(parents); });
  }

  // Most parents are decided already. A bit says so, and stays in the cache where a state would
  // not.
  template <bool kFromP>
  void update(std::span<Index> parents) {
    u64* decided = decided_.data();
    const u32 round = round_ + (kFromP ? 3 : 1);
    size_t open = 0;
    for (const Index parent : parents) {
      assert(parent < space_.size());
      parents[open] = parent;
      open += size_t{!test_shared_bit(decided, parent)};
    }
    for (const Index parent : parents.first(open)) {
      const std::atomic_ref state(states_[parent]);
      if (!kFromP && state.fetch_sub(1, kRelaxed) != 1) continue;
      state.store(kDecided + round, kRelaxed);
      set_shared_bit(decided, parent);
      frontier(round).add(parent);
    }
  }

  void read(Column column, Index first, u64 count, Values& out) const {
    const u32* states = &states_[first];
    if (column == Column::Remoteness) {
      u32* moves = out.reset_as<u32>(count);
      for (u64 i = 0; i < count; ++i)
        moves[i] = states[i] >= kDecided ? (states[i] - kDecided) / 2 : kMissing;
      return;
    }
    auto* outcomes = out.reset_as<Outcome>(count);
    for (u64 i = 0; i < count; ++i)
      outcomes[i] = states[i] < kDecided ? Outcome::Draw
                    : states[i] % 2 == 0 ? Outcome::P
                                         : Outcome::N;
  }

  const Space& space_;
  std::shared_ptr<const Graph> graph_;
  Ending ending_;
  Buffer<u32> states_;
  Buffer<u64> decided_;  // a bit for each; one without a move is no parent, and needs none
  std::array<Frontier, 4> frontiers_;  // of this round and the next three
  u32 round_ = 0;
  Index counted_ = 0;
  Index handed_over_ = 0;
  Pace pace_;
  u64 expanded_ = 0;
};

}  // namespace

std::unique_ptr<Engine> make_cycle_engine(const Space& space, std::shared_ptr<const Graph> graph,
                                          const Task& task) {
  return std::make_unique<CycleEngine>(space, std::move(graph), task);
}

Offers offer_cycles(const Problem& problem, const Shape& shape, const Task& task) {
  if (problem.game->structure().cycles != Cycles::Some) return kNoUnmoves;
  if (task.columns.grundy) return "it gives no Grundy values";
  const Space& space = *problem.space;
  return Offer{seconds_on(space, 60 + 12 * mean_options(problem, shape)),
               [&] { return make_cycle_engine(space, graph_of(*problem.game, space), task); }};
}

}  // namespace retronim
