#include "solver/engines/task.hpp"

#include "solver/support/text.hpp"

namespace retronim {

void check_value_bound(Column column, u64 largest) {
  if (largest <= (u64{1} << 31) - 4) return;  // a score needs a spare bit
  throw UsageError(
      "{} could reach 2^31 in this space, which is the limit; --values outcome has none",
      name_of(column));
}

void check_cycle(const Game& game, const Task& task, bool has_parts,
                 const std::optional<Position>& through) {
  const std::string fact =
      game.name() +
      (through ? " has a cycle through " + one_line(format_position(*through)) : " has cycles");
  if (task.ending.blocks()) throw HasCycles("{}, so --block does not go with it", fact);
  if (has_parts)
    throw UsageError("{}, and moves that fall into parts; the two do not go together", fact);
  if (task.columns.grundy && (task.stops_at_cycles || task.ending.is_won()))
    throw HasCycles("{}, so it has no misere Grundy values; --values can be outcome or remoteness",
                    fact);
}

void check_task(const Problem& problem, const Task& task) {
  const std::string& name = problem.game->name();
  if (problem.game->structure().cycles == Cycles::Some) check_cycle(*problem.game, task, false, {});
  if (problem.blocks) {
    if (problem.play == Play::Misere) throw UsageError("--block goes only with normal play");
    if (problem.space->as<Box>() == nullptr || problem.has_parts())
      throw UsageError(
          "--block goes only with a whole box, as --max gives it, of heaps that do not split");
    if (task.columns != Columns{.outcome = true})
      throw UsageError("--block gives only outcomes; leave --values out");
  }
  if (!problem.has_parts()) return;
  if (problem.game->list_rules() != nullptr && (task.columns.remoteness || task.ending.is_won())) {
    throw UsageError(
        "{} has moves that fall into parts, whose values add only as Grundy values in normal play; "
        "for {}, emit each option as one list",
        name, task.ending.is_won() ? "misere play" : "remoteness");
  }
  if (task.columns.remoteness) {
    throw UsageError(
        "the remoteness of one heap of {} does not follow from single heaps; use --total T", name);
  }
  check_values_add(name, task.ending);
}

void check_values_add(std::string_view game, Ending ending) {
  if (!ending.is_won()) return;
  throw UsageError(
      "one heap of {} has no misere sequence, since misere values do not add; use "
      "solve --total T, genus or quotient",
      game);
}

void refuse_to_divide(std::string_view reason) {
  throw UsageError("this job is not divided among ranks: {}; use `retronim solve`", reason);
}

void refuse_to_visit(const Space& box, std::string_view cause) {
  throw UsageError(
      "all {} positions would have to be visited, and the limit is 2^48, so take a smaller --max; "
      "the rows engine, which skips them, cannot do this job: {}",
      format_count(exact_size(box)), cause);
}

void with_columns(const Game& game, const std::optional<Columns>& wanted,
                  FunctionRef<void(const Columns&)> solve) {
  if (wanted) return solve(*wanted);
  try {
    if (game.structure().cycles != Cycles::Some) return solve({.outcome = true, .grundy = true});
  } catch (const HasCycles&) {
    // Then there are no Grundy values to be had.
  }
  solve({.outcome = true, .remoteness = true});
}

}  // namespace retronim
