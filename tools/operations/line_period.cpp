#include "tools/operations/line_period.hpp"

#include "solver/games/full_name.hpp"
#include "solver/moves/declaration.hpp"
#include "solver/study/solved_table.hpp"
#include "solver/study/table_line.hpp"
#include "solver/support/errors.hpp"
#include "solver/support/shell.hpp"
#include "solver/support/text.hpp"
#include "tools/operations/scope.hpp"

namespace retronim {
namespace {

std::shared_ptr<const Table> solve_for(const LinePeriodRequest& request, const Job& job) {
  const auto& [game, play, max] = std::get<LinePeriodRequest::Unsolved>(request.source);
  if (game->list_rules() != nullptr)
    throw UsageError(
        "{0} is a game on lists, so a line needs its table: `retronim solve {0} --from POSITION{1} "
        "-o t.h5`, then `retronim period t.h5 --line {2}`",
        full_name(*game), play == Play::Misere ? " --misere" : "",
        shell_word(request.line.value_or("4,n")));
  if (game->rule_file() == nullptr && !request.line)
    throw UsageError(
        "{} has no one-heap values, since its positions are not sums of separate heaps; "
        "`retronim period` takes a line of its table, as in --line 4,n",
        game->name());
  SpaceRequest space{.max = max};
  if (max.size() <= 1) {
    const Line line(request.line.value_or("n"));
    const u64 last = max.empty() ? (u64{1} << 14 / line.changing_entries()) * 2 - 1 : max[0];
    space.max = line.bounds(last);
  }
  if (space.max.size() == 1 && !request.line && game->space({.max = {0}})->coordinates().size() > 1)
    space.max = {0};  // all that is needed to ask for a line
  const bool outcomes = request.of == Column::Outcome;
  const Problem problem{game, game->space(space), play};
  check_convention(problem, job);
  try {
    return std::make_shared<SolvedTable>(problem, Columns{true, !outcomes}, job);
  } catch (const moves::LeavesSpace& error) {
    throw UsageError("{}; make a table with `retronim solve --total T`, and take its line",
                     error.fact);
  }
}

Sequence sequence_of(const Table& table, Column column, const Job& job) {
  table.require(column);
  const ChunkLayout& layout = table.layout();
  Sequence sequence;
  sequence.reserve(table.space().size(), table.space().size(), job);
  Block block;
  for (u64 chunk = 0; chunk < layout.chunks(); ++chunk) {
    job.throw_if_stopped();
    block.read(table.reader(), table.columns(), layout.first(chunk), layout.size(chunk));
    for (u64 i = 0; i < block.size; ++i) {
      const bool is_absent = static_cast<Outcome>(block.values.outcome[i]) == Outcome::NotAPosition;
      if (is_absent)
        throw UsageError("`valid` rejects {}; choose the positions with --line, as in --line n+1",
                         block.first + i);
      if (block.values[column][i] == kMissing)
        throw UsageError("the Grundy value at {} is infinite; --of outcome takes the outcomes",
                         block.first + i);
      sequence.push(block.values[column][i], job);
    }
  }
  return sequence;
}

}  // namespace

LinePeriodReport find_period(const LinePeriodRequest& request, const Job& job) {
  if (request.of == Column::Remoteness)
    throw UsageError("--of: remoteness has no period; give grundy or outcome");
  const auto* given = std::get_if<std::shared_ptr<const Table>>(&request.source);
  const auto table = along(given != nullptr ? *given : solve_for(request, job), request.line, job);
  if (heaps_in_box(table->space()) != 1) {
    throw UsageError(
        "a position of {} is not one number, so a period needs a line, as in --line 4,n",
        table->problem().game->name());
  }
  const Column of = request.of.value_or(table->columns().grundy ? Column::Grundy : Column::Outcome);
  const Sequence values = sequence_of(*table, of, job);
  LinePeriodReport report{
      {observe_period(values, values.size(),
                      of == Column::Grundy ? Likeness::Shifted : Likeness::Equal)},
      table->description(),
      of};
  if (of == Column::Grundy && SequenceStatistics::memory(values, values.size()) <= job.memory)
    report.statistics.emplace(values, values.size());
  return report;
}

}  // namespace retronim
