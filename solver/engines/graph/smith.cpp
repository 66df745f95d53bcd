// Smith's values (Smith 1966; Fraenkel and Yesha 1986), one value m at a time.
//
// Each is a retrograde analysis of the positions that have no lower value. "P" is to get the value
// m, and "N" is to have an option with it. A position that ends as neither is infinite: it may
// still be N for later values, but never P.
#include "solver/engines/graph/cycles.hpp"
#include "solver/engines/graph/walk_back.hpp"

namespace retronim {
namespace {

// A state is the count of options that have no value and are not N yet, with these flags.
constexpr u32 kIsN = u32{1} << 31;
constexpr u32 kInfinite = u32{1} << 30;

class SmithEngine : public Engine {
 public:
  SmithEngine(const Space& space, const std::shared_ptr<const Graph>& graph, const Task& task)
      : space_(space), graph_(graph), outcomes_(make_cycle_engine(space, graph, task)) {}

  std::string_view name() const override { return "smith"; }
  u64 memory() const override {
    return outcomes_->memory() + 12 * space_.size() + 2 * Frontier::memory(space_.size());
  }
  u64 largest_possible(Column column) const override { return outcomes_->largest_possible(column); }
  u64 positions_done() const override { return finished_ ? space_.size() : valued_; }

  void start() override {
    outcomes_->start();
    for (Buffer<u32>* array : {&labels_, &open_options_, &states_})
      *array = Buffer<u32>(space_.size());
    for (Frontier* frontier : {&fresh_p_, &fresh_n_}) *frontier = Frontier(space_.size());
  }

  Solved advance(const Job& job) override {
    while (!finished_) {
      if (prepared_ < space_.size()) {
        prepare(std::min(space_.size(), prepared_ + (u64{1} << 21) * thread_count()), job);
      } else if (!fresh_p_.empty()) {
        valued_ += walk_back(fresh_p_, space_, *graph_, pace_, job,
                             [&](std::span<Index> parents) { after_p(parents); });
      } else if (!fresh_n_.empty()) {
        walk_back(fresh_n_, space_, *graph_, pace_, job,
                  [&](std::span<Index> parents) { after_n(parents); });
      } else {
        finished_ = valued_ == space_.size() || (value_ > 0 && valued_ == valued_before_);
        valued_before_ = valued_;
        prepared_ = 0;
        ++value_;
      }
      if (pace_.end_piece()) return {};
    }
    const Solved rest = outcomes_->advance(job);
    return {rest.end,
            [this, other = rest.read](Column column, Index first, u64 count, Values& out) {
              if (column != Column::Grundy) return other(column, first, count, out);
              std::transform(&labels_[first], &labels_[first + count], out.reset_as<u32>(count),
                             [](u32 label) { return label - 1; });
            }};
  }

  void checkpoint(Archive& archive) override {
    outcomes_->checkpoint(archive);
    for (u64* number : {&value_, &prepared_, &valued_, &valued_before_}) archive.value(*number);
    archive.value(finished_);
    for (const Buffer<u32>* array : {&labels_, &open_options_, &states_})
      archive.array(array->data(), array->size());
    fresh_p_.checkpoint(archive);
    fresh_n_.checkpoint(archive);
  }

 private:
  void label(Index index) {
    std::atomic_ref(labels_[index]).store(static_cast<u32>(value_ + 1), kRelaxed);
    fresh_p_.add(index);
  }

  bool is_open(Index index) const { return std::atomic_ref(labels_[index]).load(kRelaxed) == 0; }

  // A position that is won outright counts as having an option with the value 0.
  void prepare(Index end, const Job& job) {
    parallel_ranges(prepared_, end, Frontier::kGroup, [&](Index from, Index to) {
      job.throw_if_stopped();
      std::vector<Index> scratch;
      space_.for_each(from, value_ == 0 ? to : from, [&](Index index, PositionView position) {
        open_options_[index] = static_cast<u32>(graph_->count_options(index, position, scratch));
      });
      for (Index index = from; index < to; ++index) {
        if (!is_open(index)) continue;
        const bool is_infinite = value_ > 0 && (states_[index] & (kIsN | kInfinite)) != kIsN;
        const bool is_won = value_ == 0 && graph_->status(index) == PositionStatus::Won;
        states_[index] = open_options_[index] | (is_infinite ? kInfinite : 0) | (is_won ? kIsN : 0);
        if (is_won) fresh_n_.add(index);
        if (states_[index] == 0) label(index);
      }
    });
    pace_.add((end - prepared_) / 16, 0);
    prepared_ = end;
  }

  void after_p(std::span<const Index> parents) {
    for (const Index parent : parents) {
      if (!is_open(parent)) continue;
      std::atomic_ref(open_options_[parent]).fetch_sub(1, kRelaxed);
      const std::atomic_ref state(states_[parent]);
      if (state.load(kRelaxed) < kIsN && state.fetch_or(kIsN, kRelaxed) < kIsN)
        fresh_n_.add(parent);
    }
  }

  void after_n(std::span<const Index> parents) {
    for (const Index parent : parents) {
      const std::atomic_ref state(states_[parent]);
      if (state.load(kRelaxed) < kInfinite && is_open(parent) && state.fetch_sub(1, kRelaxed) == 1)
        label(parent);
    }
  }

  const Space& space_;
  std::shared_ptr<const Graph> graph_;
  std::unique_ptr<Engine> outcomes_;  // and remoteness
  Buffer<u32> labels_;                // the value plus 1, or 0
  Buffer<u32> open_options_;          // how many have no value
  Buffer<u32> states_;
  Frontier fresh_p_;
  Frontier fresh_n_;
  Pace pace_;
  u64 value_ = 0;
  Index prepared_ = 0;
  u64 valued_ = 0;
  u64 valued_before_ = 0;  // this value
  bool finished_ = false;
};

}  // namespace

std::unique_ptr<Engine> make_smith_engine(const Space& space,
                                          const std::shared_ptr<const Graph>& graph,
                                          const Task& task) {
  if (!task.columns.grundy) return make_cycle_engine(space, graph, task);
  return std::make_unique<SmithEngine>(space, graph, task);
}

Offers offer_smith(const Problem& problem, const Shape& shape, const Task& task) {
  if (problem.game->structure().cycles != Cycles::Some) return kNoUnmoves;
  if (!task.columns.grundy) return "it is for Grundy values";
  const Space& space = *problem.space;
  return Offer{seconds_on(space, 150 + 40 * mean_options(problem, shape)),
               [&] { return make_smith_engine(space, graph_of(*problem.game, space), task); }};
}

}  // namespace retronim
