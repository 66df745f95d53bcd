#include "solver/engines/sequence/engine.hpp"
#include "solver/engines/unordered.hpp"
#include "solver/support/errors.hpp"
#include "solver/support/text.hpp"
#include "storage/tabulation.hpp"
#include "tools/command.hpp"
#include "tools/display.hpp"
#include "tools/extension.hpp"
#include "tools/options.hpp"
#include "tools/progress.hpp"

namespace retronim {
namespace {

SpaceRequest space_from(const Arguments& arguments) {
  const auto max = arguments.text("max");
  return {.heaps = arguments.number("heaps"),
          .max = max ? parse_numbers(*max, "--max") : std::vector<u64>(),
          .total = arguments.number("total"),
          .squares = arguments.number("squares"),
          .coins = arguments.number("coins"),
          .sorted = arguments.has("sorted")};
}

void print_plan(const Problem& problem, const Tabulation& tabulation, Context& context) {
  const u64 memory = tabulation.memory();
  const u64 disk = 2 * tabulation.table_size();  // the spool and the table, side by side
  const bool fits = memory <= context.job.memory;
  if (context.json) {
    return context.print(JsonObject()
                             .add("game", problem.game->name())
                             .add("play", name_of(problem.play))
                             .add("positions", problem.space->size())
                             .add("memory", memory)
                             .add("disk", disk)
                             .add("fits", fits)
                             .line());
  }
  context.print(
      headline(problem) + fact("positions", format_count(problem.space->size())) +
      fact("memory", fmt::format("at most {}, {} the limit of {}", format_bytes(memory),
                                 fits ? "within" : "ABOVE", format_bytes(context.job.memory))) +
      fact("disk",
           fmt::format("at most {} while it is written, and half that after", format_bytes(disk))));
}

Exit solve(const Arguments& arguments, Context& context) {
  const Stopwatch stopwatch;
  Problem problem{game_from(arguments.operand("the game"), arguments)};
  problem.space = problem.game->space(space_from(arguments));
  problem.play = play_from(arguments);
  const Columns without_grundy = parse_columns("remoteness");
  const auto values = arguments.text("values");
  const Columns columns = !values && problem.game->has_cycles()
                              ? without_grundy
                              : parse_columns(values.value_or("grundy"));
  if (arguments.has("dry-run")) {
    print_plan(problem, Tabulation(problem, columns, context.job.memory), context);
    return Exit::Done;
  }

  const auto path = arguments.text("output");
  const Destination destination{path.value_or(""),
                                arguments.has("force") || arguments.has("extend")};
  const Sequence known = values_to_extend(arguments, problem, columns, context.job);
  const auto plan = [&](const Columns& stored) {
    if (known.size() == 0) return Tabulation(problem, stored, context.job.memory);
    const auto& game = dynamic_cast<const HeapGame&>(*problem.game);
    return Tabulation(
        problem, stored,
        make_sequence_engine(game, problem.space->size(), {problem.play, stored}, known));
  };
  prepare_checkpoints(arguments, context);
  Summary summary;
  u64 resumed = 0;
  const auto run = [&](const Columns& stored) {
    Tabulation tabulation = plan(stored);
    summary = tabulation.run(context.job, destination, &context.checkpoints);
    resumed = tabulation.resumed_positions();
  };
  // A rule file shows its cycles only as it is solved, and may have done so in an earlier run.
  const bool undecided = !values && problem.game->rule_file() != nullptr;
  try {
    run(undecided && plan(without_grundy).would_resume(destination, context.checkpoints)
            ? without_grundy
            : columns);
  } catch (const HasCycles&) {
    if (values) throw;
    run(without_grundy);
  }
  if (context.json) {
    context.print(summary_json(problem, summary)
                      .add("seconds", stopwatch.seconds())
                      .add("resumed_positions", resumed)
                      .line());
  } else {
    context.print(
        summary_text(problem, summary) +
        (resumed > 0 ? fact("resumed", "after " + format_count(resumed) + " positions") : "") +
        fact("time", format_duration(stopwatch.seconds())) +
        fact("table", path.value_or("not kept; add -o FILE")));
  }
  return summary.theory.mismatches == 0 ? Exit::Done : Exit::CheckFailed;
}

}  // namespace

Command solve_command() {
  return {.name = "solve",
          .operands = "GAME",
          .summary = "solve every position of a space, check the theory, and write the table",
          .details =
              "Solves every position of a space from the moves alone, then holds each value "
              "against the game's theorem. `retronim games` lists the games.",
          .options =
              {{"heaps", "K", "the number of heaps or lanes (default: 1, or what the game fixes)"},
               {"max", "N[,N..]", "the largest heap, or one bound for each heap"},
               {"total", "T", "every sum of heaps, or Poker position, with at most T counters"},
               {"squares", "N", "the length of a lane, or of a strip of coins"},
               {"coins", "K", "at most K coins on the strip (default: any number)"},
               {"sorted", "", "keep one position for each order of interchangeable heaps or lanes"},
               kMisereOption,
               kSetOption,
               {"values", "V[,V..]",
                "any of outcome, grundy and remoteness (default: grundy, or remoteness in a game "
                "with cycles); outcomes are "
                "always stored, and alone they are by far the fastest"},
               {"output", "FILE", "write the table to FILE; without it, none is kept", 'o'},
               kForceOption,
               kExtendOption,
               kCheckpointOption,
               {"dry-run", "", "only show the positions, memory and disk that it needs"}},
          .examples = {"nim --heaps 3 --max 255 -o nim.h5",
                       "sub:1,3,4 --max 40,50 --misere --values grundy,remoteness -o sub.h5",
                       "kayles --total 30 --misere -o kayles.h5",
                       "poker --heaps 3 --total 20 --sorted -o poker.h5",
                       "wythoff --max 2^20 --values outcome --dry-run"},
          .run = solve};
}

}  // namespace retronim
