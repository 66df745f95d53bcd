#include "solver/engines/reference.hpp"

#include <queue>

#include "solver/games/canonical.hpp"
#include "solver/games/plain_options.hpp"

namespace retronim {
namespace {

class Reference : public Engine {
 public:
  Reference(const Problem& problem, const Task& task)
      : problem_(problem),
        game_(*problem.game),
        space_(*problem.space),
        options_(problem),
        task_(task),
        ending_(task.ending),
        has_parts_(problem.has_parts()),
        backward_(game_.structure().cycles == Cycles::Some) {}

  std::string_view name() const override { return kReference; }
  u64 memory() const override { return space_.size() * (sizeof(Value) + (backward_ ? 112 : 1)); }
  u64 largest_possible(Column column) const override {
    return column == Column::Outcome ? 3 : kMissing;
  }
  std::string_view memory_caveat() const override {
    return backward_ ? "and 32 bytes for each move" : "and more for a long game or for cycles";
  }
  u64 positions_done() const override { return done_; }
  const std::vector<Value>& values() const { return values_; }

  void start() override {
    values_.assign(space_.size(), {Outcome::Draw});
    marks_.assign(space_.size(), Mark::New);
  }

  Solved advance(const Job& whole_job) override {
    const Job job = whole_job.pausable();
    for (u64 work = 0; done_ < space_.size() && work < 1U << 22 && !backward_;
         done_ += backward_ ? 0 : 1)
      work += search(done_, job);
    if (backward_) work_backward(job);
    const ValueReader read = [this](Column column, Index first, u64 count, Values& out) {
      u32* copies = out.reset_as<u32>(count);
      for (u64 i = 0; i < count; ++i) copies[i] = values_[first + i][column];
    };
    if (done_ == space_.size()) check_canonical(problem_, task_.columns, read, whole_job);
    return {done_, read};
  }

  void checkpoint(Archive& archive) override {
    archive.value(done_);
    archive.list(values_);
    archive.list(marks_);
    std::ranges::replace(marks_, Mark::OnPath, Mark::New);
  }

 private:
  using Lists = std::vector<std::vector<Index>>;
  enum class Mark : u8 { New, OnPath, Known };

  // Calls `visit(parts)` for each option.
  PositionStatus for_each_option(Index index, const auto& visit) {
    space_.unrank(index, position_);
    const PositionStatus status = game_.status(position_);
    if (status == PositionStatus::Absent) return status;
    options_.for_each(position_, [&](std::span<const Index> parts) {
      if (game_.structure().statuses != nullptr) {
        space_.unrank(parts[0], option_);
        if (!game_.includes(option_)) reject_move(game_, space_, position_, parts[0]);
      }
      visit(parts);
    });
    return status;
  }

  // It keeps its own stack, since a game can be very long. Returns how many options it looked at.
  // It gives up at a cycle.
  u64 search(Index root, const Job& job) {
    u64 work = 1;
    for (stack_ = {root}; !stack_.empty() && !backward_;) {
      job.throw_if_stopped();
      const Index index = stack_.back();
      if (marks_[index] == Mark::Known) {
        stack_.pop_back();
        continue;
      }
      marks_[index] = Mark::OnPath;
      const PositionStatus status = for_each_option(index, [&](std::span<const Index> parts) {
        for (const Index part : parts) {
          backward_ |= marks_[part] == Mark::OnPath;
          if (marks_[part] == Mark::New) stack_.push_back(part);
        }
        gathered_.add(value_of_option(parts, ending_, [&](Index part) { return values_[part]; }));
        ++work;
      });
      const Value value = gathered_.value(ending_.at(status));
      if (backward_) check_cycle(game_, task_, has_parts_, position_);
      if (backward_) break;
      if (stack_.back() != index) {
        job.reserve(memory() + 16 * stack_.size(), "the search");
        continue;
      }
      values_[index] = status == PositionStatus::Absent ? Value{Outcome::NotAPosition} : value;
      marks_[index] = Mark::Known;
    }
    return work;
  }

  // After the positions of the space comes one for the option that has no part. Those that are
  // done already may be being read, so they are left alone.
  void work_backward(const Job& job) {
    const Index ended = space_.size();
    Lists options(ended + 1);
    std::vector<Value> values(ended + 1, {Outcome::Draw});
    values[ended] = {ending_.outcome(), ending_.grundy(), 0};
    for (u64 index = 0, moves = 0; index < ended; moves += options[index++].size()) {
      job.throw_if_stopped();
      job.reserve(memory() + 32 * moves, "the reference solver, which stores every move,");
      const PositionStatus status = for_each_option(index, [&](std::span<const Index> parts) {
        options[index].push_back(parts.empty() ? ended : parts[0]);
      });
      const Ending ending = ending_.at(status);
      if (options[index].empty()) values[index] = {ending.outcome(), ending.grundy(), 0};
      if (status == PositionStatus::Absent) values[index] = {Outcome::NotAPosition};
    }
    find_outcomes(options, values, job);
    while (task_.columns.grundy && add_smith_values(options, values, job)) {
    }
    for (; done_ < ended; ++done_) values_[done_] = values[done_];
  }

  // The textbook's retrograde pass.
  static void find_outcomes(const Lists& options, std::vector<Value>& values, const Job& job) {
    Lists parents(options.size());
    std::vector<u64> undecided(options.size());
    std::queue<Index> decided;
    for (Index index = 0; index < options.size(); ++index) {
      for (const Index option : options[index]) parents[option].push_back(index);
      undecided[index] = options[index].size();
      if (undecided[index] == 0) decided.push(index);
    }
    for (; !decided.empty(); decided.pop()) {
      job.throw_if_stopped();
      const Value option = values[decided.front()];
      for (const Index parent : parents[decided.front()]) {
        if (values[parent].outcome != Outcome::Draw) continue;
        if (option.outcome == Outcome::N && --undecided[parent] > 0) continue;
        values[parent] = {option.outcome == Outcome::P ? Outcome::N : Outcome::P, kMissing,
                          option.remoteness + 1};
        decided.push(parent);
      }
    }
  }

  // A position gets the mex of its options' values once each option that has none has an option
  // with that one. Returns whether any did.
  static bool add_smith_values(const Lists& options, std::vector<Value>& values, const Job& job) {
    const auto reaches = [&](Index index, u32 wanted) {
      return std::ranges::any_of(options[index],
                                 [&](Index option) { return values[option].grundy == wanted; });
    };
    bool added = false;
    for (Index index = 0; index < options.size(); ++index) {
      if (values[index].grundy != kMissing || options[index].empty()) continue;
      job.throw_if_stopped();
      u32 mex = 0;
      while (reaches(index, mex)) ++mex;
      const auto is_harmless = [&](Index option) {
        return values[option].grundy != kMissing || reaches(option, mex);
      };
      if (!std::ranges::all_of(options[index], is_harmless)) continue;
      values[index].grundy = mex;
      added = true;
    }
    return added;
  }

  Problem problem_;
  const Game& game_;
  const Space& space_;
  PlainOptions options_;
  Task task_;
  Ending ending_;
  bool has_parts_;
  bool backward_;
  std::vector<Value> values_;
  std::vector<Mark> marks_;
  Index done_ = 0;

  std::vector<Index> stack_;
  OptionValues gathered_;
  Position position_;
  Position option_;
};

}  // namespace

std::unique_ptr<Engine> make_reference_engine(const Problem& problem, const Task& task) {
  check_task(problem, task);
  return std::make_unique<Reference>(problem, task);
}

std::vector<Value> solve_plainly(const Problem& problem, const std::optional<Columns>& wanted) {
  std::vector<Value> values;
  with_columns(*problem.game, wanted, [&](const Columns& columns) {
    Reference solver(problem,
                     {.ending = problem.ending(), .columns = columns, .stops_at_cycles = !wanted});
    solver.start();
    while (solver.advance(Job()).end < problem.space->size()) {
    }
    values = solver.values();
  });
  return values;
}

Offers offer_reference(const Problem& problem, const Shape& shape, const Task& task) {
  return Offer{seconds_on(*problem.space, 300 + 40 * mean_options(problem, shape)),
               [&] { return make_reference_engine(problem, task); }};
}

}  // namespace retronim
