#include "solver/engines/graph/cliques.hpp"

#include "solver/engines/graph/clique_rounds.hpp"
#include "solver/engines/graph/pace.hpp"
#include "solver/engines/graph/rounds.hpp"

namespace retronim {
namespace {

constexpr u64 kCliqueStep = u64{1} << 22;  // positions, for each thread

class CliqueEngine : public Engine {
 public:
  CliqueEngine(std::unique_ptr<Cliques> cliques, const Task& task, u64 share_above)
      : cliques_(std::move(cliques)),
        extents_(cliques_->extents()),
        ending_(task.ending),
        unopened_(extents_.size()) {
    for (const Cliques::Extent& extent : extents_) starts_.push_back(size() + extent.positions);
    at_once_ = std::min<u64>(thread_count(), extents_.size());
    while (at_once_ > 1 && CliqueEngine::memory() > task.memory) --at_once_;
    // Sharing a component costs more work, but a large one alone would keep many threads waiting.
    share_above_ = size() / std::max<u64>(1, saturating_sub(4 * thread_count(), 6));
    if (at_once_ < std::min<u64>(thread_count(), extents_.size())) share_above_ = 0;
    if (share_above > 0) share_above_ = share_above;
  }

  std::string_view name() const override { return "cliques"; }
  u64 largest_possible(Column column) const override {
    return column == Column::Outcome ? 2 : kMissing;
  }

  u64 memory() const override {
    u64 bytes = saturating_add(2 * size(), cliques_->memory());
    for (const Cliques::Extent& extent : std::span(extents_).last(at_once_))
      bytes = saturating_add(bytes, CliqueRounds::memory(extent));
    return bytes;
  }

  u64 positions_done() const override {
    u64 done = size() - starts_[unopened_];
    for (const Open& open : open_)
      done -= extents_[open.component].positions - open.rounds->decided();
    return done;
  }

  void start() override {
    cliques_->start();
    states_ = Buffer<u16>::touched(size());
  }

  // The largest components go first, so that the threads end together.
  Solved advance(const Job& job) override {
    if (unopened_ > 0 || !open_.empty()) {
      open_.resize(std::max<u64>(open_.size(), at_once_));
      parallel_for(open_.size(), [&](u64 i) { work(open_[i], i < at_once_, job); });
      std::erase_if(open_, [](const Open& open) { return !open.rounds; });
      if (unopened_ > 0 || !open_.empty()) return {};
    }
    return {
        hand_over(handed_over_, size()),
        [this](Column column, Index first, u64 count, Values& out) {
          read_rounds<u16>({&states_[first], count}, CliqueRounds::kDecided, ending_, column, out);
        }};
  }

  void checkpoint(Archive& archive) override {
    u64 count = open_.size();
    archive.value(count);
    archive.value(unopened_);
    open_.resize(count);
    for (Open& open : open_) {
      archive.value(open.component);
      if (archive.loading()) open = begin(open.component);
      open.rounds->checkpoint(archive);
    }
    archive.array(states_.data() + starts_[unopened_], size() - starts_[unopened_]);
  }

 private:
  struct Open {
    u64 component = 0;
    std::unique_ptr<CliqueRounds> rounds;
  };

  u64 size() const { return starts_.back(); }
  bool is_shared(u64 component) const { return extents_[component].positions > share_above_; }

  Open begin(u64 component) const {
    return {component,
            std::make_unique<CliqueRounds>(cliques_->open(component), extents_[component], ending_,
                                           is_shared(component))};
  }

  void work(Open& open, bool may_begin, const Job& job) {
    const u64 allowed = std::min(kCliqueStep * thread_count() / at_once_, size() / 2 + 1);
    for (u64 done = 0; done < allowed;) {
      if (!open.rounds) {
        std::unique_lock lock(mutex_);
        if (unopened_ == 0 || !may_begin) return;
        const u64 component = --unopened_;
        lock.unlock();
        open = begin(component);
      }
      done += open.rounds->work(allowed - done, job);
      if (!open.rounds->finished()) continue;
      open.rounds->copy_states(&states_[starts_[open.component]]);
      open.rounds.reset();
    }
  }

  std::unique_ptr<Cliques> cliques_;
  std::vector<Cliques::Extent> extents_;
  std::vector<Index> starts_ = {0};  // of each component
  Ending ending_;
  u64 at_once_ = 1;  // how many components are worked on at once
  u64 share_above_ = 0;

  Buffer<u16> states_;
  std::vector<Open> open_;
  std::mutex mutex_;  // guards unopened_
  u64 unopened_;
  Index handed_over_ = 0;
};

}  // namespace

std::unique_ptr<Engine> make_clique_engine(std::unique_ptr<Cliques> cliques, const Task& task,
                                           u64 share_above) {
  return std::make_unique<CliqueEngine>(std::move(cliques), task, share_above);
}

Offers offer_cliques(const Problem& problem, const Shape& /*shape*/, const Task& task) {
  const auto* moves = std::get_if<OnCliques>(&problem.game->structure().moves);
  if (moves == nullptr) return "it needs moves along lines that can be undone, as in Poker Nim";
  if (task.columns.grundy) return "it gives no Grundy values";
  return Offer{seconds_on(*problem.space, 35), [moves, &problem, &task] {
                 return make_clique_engine(moves->cliques(*problem.space), task);
               }};
}

}  // namespace retronim
