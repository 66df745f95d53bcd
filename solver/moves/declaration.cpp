#include "solver/moves/declaration.hpp"

#include "solver/moves/descent.hpp"
#include "solver/moves/lattice.hpp"
#include "solver/moves/name_search.hpp"
#include "solver/support/text.hpp"

namespace retronim::moves {
namespace {

constexpr size_t kMostCasesInAll = size_t{1} << 14;
constexpr u64 kSpareSteps = u64{1} << 22;

// The names go innermost, since a quotient has few values for each.
Loops loops_of(const Case& solved) {
  std::vector<size_t> unknowns = solved.unknowns();
  std::ranges::reverse(unknowns);
  return {solved, loop_order(solved, unknowns)};
}

// The first name that can grow for ever in a case.
const Statement::Name& endless_name(const Statement& statement, const Case& solved) {
  System directions = solved.conditions;
  for (Form& form : directions) {
    std::fill_n(form.by.begin(), kFirstUnknown, 0);
    form.constant = 0;
  }
  const auto names = std::span(solved.results).last(statement.names().size());
  for (size_t i = 0; i + 1 < names.size(); ++i) {
    Form growth = names[i];
    std::fill_n(growth.by.begin(), kFirstUnknown, 0);
    growth.constant = -1;
    if (may_hold(directions + System{growth})) return statement.names()[i];
  }
  return statement.names().back();
}

u64 bound_of(std::span<const u64> max, size_t i) { return max[max.size() > 1 ? i : 0]; }

// Counts the values that the names take at one position.
class Effort {
 public:
  Effort(PositionView position, std::span<const u64> max) : position_(position) {
    u64 size = 1;
    for (size_t i = 0; i < position.size(); ++i)
      size = saturating_mul(size, saturating_add(bound_of(max, i), 1));
    limit_ = kSpareSteps + std::min(size, u64{1} << 32);
  }

  void spend(u64 count, const Statement& move) {
    spent_ += count;
    if (spent_ <= limit_) return;
    move.reject(
        0,
        fmt::format("at position {} its names take over {} values, which is the limit in this box",
                    format_position(position_), format_count(limit_)));
  }

 private:
  PositionView position_;
  u64 limit_;
  u64 spent_ = 0;
};

}  // namespace

Declaration::Declaration(std::span<const std::string> moves,
                         std::span<const std::string> coordinates, const StatusRules& statuses,
                         const RuleLua* lua)
    : coordinates_(coordinates.size()), statuses_(statuses) {
  for (const std::string& text : moves)
    add(Statement::move({statuses.game + ": the move", text}, coordinates, lua));
}

void Declaration::add(Statement statement) {
  const auto is_endless = [](const Case& solved) { return loops_of(solved).is_endless(); };
  auto cases = cases_of(statement, coordinates_);
  if (const auto& valid = statuses_.valid;
      cases && valid && valid->statement && std::ranges::any_of(*cases, is_endless))
    cases = cases_of(statement, coordinates_, &*valid->statement);
  if (!cases || cases_.size() + cases->size() > kMostCasesInAll) {
    statement.reject(0, fmt::format("it passes a limit: {} cases in a move and {} in all, 16 names "
                                    "and divisions, or a factor of 2^31",
                                    format_count(kMostCases), format_count(kMostCasesInAll)));
  }
  for (Case& solved : *cases) {
    if (is_endless(solved)) {
      if (statement.names().empty()) statement.reject(0, "its numbers are too large");
      const auto& [name, at] = endless_name(statement, solved);
      const language::Obstacle* obstacle = statement.obstacle();
      statement.reject(
          at, obstacle == nullptr
                  ? fmt::format("nothing bounds {}, so there are endlessly many targets", name)
                  : fmt::format("nothing bounds {}, since a bound must be linear, and {}", name,
                                obstacle->cause));
    }
    nests_.push_back({statements_.size(), loops_of(solved)});
    solved.results.resize(coordinates_);
    cases_.push_back(std::move(solved));
  }
  statements_.push_back(std::move(statement));
}

// Calls `visit(nest, values, count)` for each run, until that returns false.
template <class Visit>
void Declaration::run_loops(PositionView position, std::span<const u64> max, const Statement* only,
                            const Visit& visit) const {
  Assignment values;
  std::ranges::copy(position, values.begin());
  Effort effort(position, max);
  for (const Nest& nest : nests_) {
    if (only != nullptr && only != &statements_[nest.statement]) continue;
    const bool goes_on = nest.loops.for_each_progression(values, [&](u64 count) {
      effort.spend(std::max<u64>(1, count), statements_[nest.statement]);
      return count == 0 || visit(nest, values, count);
    });
    if (!goes_on) return;
  }
}

bool Declaration::fits(PositionView position, std::span<const i64> target,
                       std::span<const u64> max) const {
  const PositionView option(reinterpret_cast<const u64*>(target.data()), target.size());
  for (size_t i = 0; i < coordinates_; ++i) {
    if (option[i] <= bound_of(max, i)) continue;
    if (!statuses_.includes(option)) return false;
    throw LeavesSpace(fmt::format("{}: at position {}: the move to {} leaves the space",
                                  statuses_.game, format_position(position),
                                  format_position(option)));
  }
  return true;
}

// Calls `visit(variables)` for each member of a run, until that returns false.
template <class Visit>
bool Declaration::for_each_proposal(const Nest& nest, const Assignment& values, u64 count,
                                    const Visit& visit) const {
  std::array<i64, kFirstName + kMostNames> variables{};
  std::copy_n(values.begin(), coordinates_, variables.begin());
  const std::span names(&variables[kFirstName], statements_[nest.statement].names().size());
  for (size_t i = 0; i < names.size(); ++i) names[i] = nest.loops.result(coordinates_ + i, values);
  for (; count > 0; --count) {
    if (!visit(variables.data())) return false;
    for (size_t i = 0; i < names.size(); ++i) names[i] += nest.loops.steps()[coordinates_ + i];
  }
  return true;
}

// Emits the target, if the variables make a move.
void Declaration::offer(const Statement& move, PositionView position, const i64* variables,
                        std::span<const u64> max, PositionSink emit) const {
  std::array<i64, kMaxHeaps> entries;
  const std::span target(entries.data(), coordinates_);
  const PositionView option(reinterpret_cast<const u64*>(entries.data()), coordinates_);
  if (move.evaluate(variables, target.data()) && std::ranges::min(target) >= 0 &&
      fits(position, target, max) && statuses_.includes(option))
    emit(option);
}

void Declaration::options(PositionView position, std::span<const u64> max, PositionSink emit,
                          const Statement* only) const {
  run_loops(position, max, only, [&](const Nest& nest, const Assignment& values, u64 count) {
    return for_each_proposal(nest, values, count, [&](const i64* variables) {
      return offer(statements_[nest.statement], position, variables, max, emit), true;
    });
  });
}

std::function<void(PositionView, PositionSink)> Declaration::options_as_written(
    std::vector<u64> max) const {
  const auto& valid = statuses_.valid;
  std::vector<NameSearch> searches;
  for (const Statement& move : statements_)
    searches.emplace_back(move, valid && valid->statement ? &*valid->statement : nullptr, max);
  return [this, searches, max = std::move(max)](PositionView position, PositionSink emit) {
    Effort effort(position, max);
    for (size_t i = 0; i < searches.size(); ++i) {
      if (!searches[i].is_bounded()) {
        options(position, max, emit, &statements_[i]);
        continue;
      }
      searches[i].for_each(position, [&](const i64* variables) {
        effort.spend(1, statements_[i]);
        offer(statements_[i], position, variables, max, emit);
      });
    }
  };
}

std::string Declaration::obstacle() const {
  const auto move = std::ranges::find_if(statements_, &Statement::obstacle);
  if (move == statements_.end()) return "";
  return fmt::format("in the move {}, {}", quote(move->text()), move->obstacle()->cause);
}

bool Declaration::may_happen(const Case& move, const System& event) const {
  return may_hold(move.conditions + within(Position(coordinates_, kHuge)) + statuses_.hull() +
                  event);
}

const Statement* Declaration::first_raising(const Form& measure) const {
  for (size_t i = 0; i < cases_.size(); ++i) {
    try {
      if (!may_happen(cases_[i], {rise_of(measure, cases_[i]) - Form::number(1)})) continue;
    } catch (const TooLarge&) {
      // Then it may.
    }
    return &statement_of(i);
  }
  return nullptr;
}

System Declaration::bounds_from(PositionView position) const {
  const auto holds_play = [&](const System& box) {
    return std::ranges::all_of(cases_, [&](const Case& move) {
      const System within_valid = box + at(statuses_.hull(), move.results);
      return std::ranges::none_of(at(box, move.results), [&](const Form& bound) {
        return may_happen(move, within_valid + System{negation(bound)});
      });
    });
  };
  if (System below = within(position); holds_play(below)) return below;
  System bounds = within(Position(coordinates_, std::ranges::max(position)));
  if (!holds_play(bounds)) bounds = within(Position(coordinates_, kHuge));
  bounds = bounds + statuses_.hull();
  Form start;
  std::ranges::copy(position, start.by.begin());
  for (const Form& measure : likely_measures(coordinates_)) {
    const Form bound = Form::number(growth(measure, start)) - measure;
    if (!implies(bounds, bound) && first_raising(measure) == nullptr) bounds.push_back(bound);
  }
  return bounds;
}

void Declaration::for_each_progression(PositionView position, std::span<const u64> max,
                                       FunctionRef<bool(const Targets&)> take) const {
  std::array<i64, kMaxHeaps> entries;
  const std::span first(entries.data(), coordinates_);
  run_loops(position, max, nullptr, [&](const Nest& nest, const Assignment& values, u64 count) {
    const std::span step = std::span(nest.loops.steps()).first(coordinates_);
    if (const Statement& move = statements_[nest.statement]; move.obstacle() != nullptr) {
      return for_each_proposal(nest, values, count, [&](const i64* variables) {
        return !move.evaluate(variables, first.data()) || !fits(position, first, max) ||
               take({first, step, 1});
      });
    }
    bool all_fit = true;
    for (size_t i = 0; i < coordinates_; ++i) {
      first[i] = nest.loops.result(i, values);
      all_fit &= first[i] + std::max<i64>(0, step[i]) * i128{count - 1} <= i128{bound_of(max, i)};
    }
    if (all_fit) return take({first, step, count});
    for (; count > 0; --count) {
      if (fits(position, first, max) && !take({first, step, 1})) return false;
      for (size_t i = 0; i < coordinates_; ++i) first[i] += step[i];
    }
    return true;
  });
}

// It counts at two positions, a rising and a falling one, since some moves need unequal heaps.
double Declaration::mean_options(std::span<const u64> max) const {
  constexpr u64 kMostRuns = 1U << 14;
  double options = 0;
  for (const bool rises : {true, false}) {
    Assignment values;
    for (u64 i = 0, n = coordinates_; i < n; ++i)
      values[i] = static_cast<i64>(divide_up(bound_of(max, i) * (rises ? i + 1 : n - i), n + 1));
    for (const Nest& nest : nests_) {
      const double each = statements_[nest.statement].obstacle() != nullptr ? kCostOfTesting : 1;
      u64 runs = 0;
      nest.loops.for_each_progression(values, [&](u64 count) {
        options += each * static_cast<double>(count) / 2;
        return ++runs < kMostRuns / nests_.size() + 64;
      });
    }
  }
  return options;
}

void Declaration::find_movable(PositionView first, size_t axis, u64 end, std::span<const u64> max,
                               StretchSink emit) const {
  std::call_once(has_movable_, [&] {
    const System valid = statuses_.bounds();
    if ((statuses_.valid && valid.empty()) || !obstacle().empty()) return;
    try {
      std::vector<Case> cases = cases_;
      for (Case& move : cases) move.conditions = move.conditions + at(valid, move.results);
      movable_.emplace(cases, coordinates_);
    } catch (const TooLarge&) {
      // Then each position is tried.
    }
  });
  if (movable_) return movable_->along(first, axis, end, emit);
  Position position(first.begin(), first.end());
  Position option = position;
  const auto has_move = [&](u64 entry) {
    position[axis] = entry;
    bool found = false;
    if (!statuses_.includes(position)) return false;
    for_each_progression(position, max, [&](const Targets& targets) {
      for (u64 k = 0; k < targets.count && !found; ++k) {
        for (size_t i = 0; i < option.size(); ++i)
          option[i] = static_cast<u64>(targets.first[i] + static_cast<i64>(k) * targets.step[i]);
        found = statuses_.includes(option);
      }
      return !found;
    });
    return found;
  };
  for_each_stretch(first[axis], end, has_move, emit);
}

}  // namespace retronim::moves
