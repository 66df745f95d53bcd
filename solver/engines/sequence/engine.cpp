#include "solver/engines/sequence/engine.hpp"

#include "solver/engines/sequence/method.hpp"

namespace retronim {
namespace {

class SequenceEngine : public Engine {
 public:
  // With a solver it computes the values; without, `known` has them all.
  SequenceEngine(std::shared_ptr<const HeapRules> rules, std::optional<SequenceSolver> solver,
                 Sequence known, u64 size, u64 memory)
      : rules_(std::move(rules)),
        solver_(std::move(solver)),
        known_(std::move(known)),
        size_(size),
        memory_(memory) {}

  std::string_view name() const override { return "sequence"; }
  u64 memory() const override { return memory_; }
  std::string_view memory_caveat() const override {
    return "if the values stay below 65,536 and their method needs no more";
  }
  u64 largest_possible(Column column) const override {
    return column == Column::Outcome ? 1 : kMissing - 1;
  }
  void start() override {}
  u64 positions_done() const override { return std::min(size_, values().size()); }

  void checkpoint(Archive& archive) override {
    if (solver_) solver_->checkpoint(archive);
  }

  Solved advance(const Job& job) override {
    if (values().size() < size_) solver_->step(size_, job);
    return {positions_done(),
            [values = values()](Column column, Index first, u64 count, Values& out) {
              values.read(column, first, count, out);
            }};
  }

 private:
  const Sequence& values() const { return solver_ ? solver_->values() : known_; }

  std::shared_ptr<const HeapRules> rules_;  // which the solver reads
  std::optional<SequenceSolver> solver_;
  Sequence known_;
  u64 size_;
  u64 memory_;
};

// In nanoseconds for each heap. Amounts in long runs slide, and others go through a sieve. What a
// game that splits heaps will take depends on how rare its rare values are, which nobody can
// foresee.
double cost_of_sequence(const Problem& problem, const Shape& shape, const Columns& columns) {
  const u64 heaps = problem.space->size();
  if (problem.has_parts()) return 50 + static_cast<double>(heaps) / 100;
  if (!shape.parts) return 20 + 4 * mean_options(problem, shape);
  const auto amounts = static_cast<double>(shape.parts->most_options);
  const auto runs = shape.lines ? static_cast<double>(shape.lines->moves.size()) : amounts;
  if (amounts > 4 * runs) return (columns.grundy ? 15 : 10) + 2 * runs;
  // It keeps all values, where the lines engine keeps a few. So it asks for somewhat more than it
  // takes.
  return columns.grundy ? 11 + 0.1 * amounts : 4 + 0.003 * amounts;
}

// If m, 2m, .., km may be taken, each of those heaps reaches all before it, so their values differ.
u64 heaps_in_a_chain(const Shape& shape, const Box& box) {
  u64 most = 0;
  for (size_t i = 0; shape.lines && i < shape.lines->moves.size(); ++i) {
    const LineMove& move = shape.lines->moves[i];
    if (move.first == move.step) most = std::max(most, move.count_from(box.max()));
  }
  return most;
}

}  // namespace

std::unique_ptr<Engine> make_sequence_engine(std::shared_ptr<const HeapRules> rules, u64 size,
                                             const Task& task, const Sequence& known) {
  const HeapRules& game = *rules;
  assert(!task.columns.remoteness);
  // How large the values get is the open question, so the memory is only a forecast: two bytes a
  // heap, and the methods' windows. They check the limit again as they grow.
  const bool grundy = task.columns.grundy || game.can_split();
  const u64 memory = (grundy ? 2 * size : size + size / 8) + std::min<u64>(size * 128, 16U << 20);
  SequenceSolver solver(game, {task.ending.play(), grundy ? Column::Grundy : Column::Outcome, size},
                        known);
  return std::make_unique<SequenceEngine>(std::move(rules), std::move(solver), Sequence(), size,
                                          memory);
}

std::unique_ptr<Engine> replay_sequence(const Sequence& values, u64 size) {
  return std::make_unique<SequenceEngine>(nullptr, std::nullopt, values, size, values.bytes());
}

Offers offer_sequence(const Problem& problem, const Shape& shape, const Task& task) {
  const Box* box = problem.space->as<Box>();
  const auto rules =
      problem.game->heap_rules() != nullptr ? heap_rules_of(problem.game) : shape.subtraction;
  if (box == nullptr || box->heaps() > 1 || !rules)
    return "it needs one heap, of a game whose moves change one heap at a time";
  if (task.columns.remoteness) return "it gives no remoteness";
  if (task.ending.blocks()) return kNoBlocking;
  const auto make = [=, &shape, &task] {
    if (task.columns.grundy) check_value_bound(Column::Grundy, heaps_in_a_chain(shape, *box));
    return make_sequence_engine(rules, box->size(), task);
  };
  return Offer{seconds_on(*box, cost_of_sequence(problem, shape, task.columns)), make};
}

}  // namespace retronim
