#include "solver/misere/quotient_solver.hpp"
#include "solver/support/errors.hpp"
#include "solver/support/text.hpp"
#include "storage/file.hpp"
#include "storage/quotient_file.hpp"
#include "tools/command.hpp"
#include "tools/options.hpp"
#include "tools/progress.hpp"
#include "tools/quotient_display.hpp"

namespace retronim {
namespace {

constexpr u64 kLargestOrder = u64{1} << 18;

Exit quotient(const Arguments& arguments, Context& context) {
  const Stopwatch stopwatch;
  const auto game = as_heap_game(game_from(arguments.operand("the game"), arguments));
  const u64 max = last_heap_from(arguments, kHuge - 1);
  const u64 most_elements = arguments.number("max-order").value_or(4096);
  if (most_elements < 1 || most_elements > kLargestOrder)
    throw UsageError("--max-order: give from 1 to {}, not {}", format_count(kLargestOrder),
                     most_elements);
  const double seconds =
      parse_seconds(arguments.text("time-limit").value_or("600"), "--time-limit");
  const std::string path =
      check_output_path(arguments.text("output").value_or(""), arguments.has("force"));
  if (!path.empty()) NewFile can_be_written(path);

  prepare_checkpoints(arguments, context);
  QuotientSearch search(game, max, most_elements);
  Checkpoint checkpoint(fmt::format("quotient {} {} {}", game->name(), max, most_elements), path,
                        context.checkpoints);
  const auto state = [&](Archive& archive) { search.checkpoint(archive); };
  if (checkpoint.restore(state)) context.note("continuing from a checkpoint");
  Quotient result;
  checkpoint.drive(context.job, state, [&](const Job& job) {
    result = search.run(job, [&] { return stopwatch.seconds() > seconds; });
  });

  if (!path.empty()) write_quotient(result, check_output_path(path, arguments.has("force")));
  checkpoint.discard();
  context.print(context.json ? quotient_json(result).line() : quotient_text(result));
  return Exit::Done;
}

}  // namespace

Command quotient_command() {
  return {
      .name = "quotient",
      .operands = "GAME --max N",
      .summary = "find the misere quotient of all sums of heaps up to N",
      .details =
          "Finds the monoid that decides every sum of those heaps in misere play, and proves "
          "it. Some quotients are infinite; at a limit it reports the heaps that it did prove.",
      .options = {{"max", "N", "the largest heap"},
                  {"max-order", "N", "give up once the order is known to pass N (default: 4096)"},
                  {"time-limit", "SECONDS", "give up after so long (default: 600)"},
                  {"output", "FILE", "write it to FILE, for query, info and verify", 'o'},
                  kForceOption,
                  kCheckpointOption},
      .examples = {"0.123 --max 60", "kayles --max 200 -o kayles-quotient.h5",
                   "officers --max 30 --max-order 500"},
      .run = quotient};
}

}  // namespace retronim
