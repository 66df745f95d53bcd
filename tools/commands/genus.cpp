#include "solver/misere/genus.hpp"
#include "solver/engines/sequence/method.hpp"
#include "solver/support/errors.hpp"
#include "solver/support/text.hpp"
#include "tools/command.hpp"
#include "tools/json.hpp"
#include "tools/options.hpp"
#include "tools/progress.hpp"

namespace retronim {
namespace {

constexpr u64 kLastHeap = u64{1} << 30;

std::string line_of(u64 heap, u64 grundy, const std::vector<u64>& exponents, bool json) {
  if (json) {
    return JsonObject()
        .add("heap", heap)
        .add("grundy", grundy)
        .add("misere_grundy", exponents[0])
        .add("exponents", exponents)
        .line();
  }
  const bool single_digits = std::ranges::max(exponents) < 10;
  return fmt::format("{:>6}  {}^{}\n", heap, grundy,
                     single_digits ? join(exponents, "") : "(" + join(exponents) + ")");
}

Exit genus(const Arguments& arguments, Context& context) {
  const auto game = as_heap_game(game_from(arguments.operand("the game"), arguments));
  const u64 max = last_heap_from(arguments, kLastHeap);
  prepare_checkpoints(arguments, context);
  GenusSolver solver(*game);
  SequenceSolver normal(*game, {.size = max + 1});
  Checkpoint checkpoint(fmt::format("genus {} {}", game->name(), max), "", context.checkpoints);
  const auto state = [&](Archive& archive) { solver.checkpoint(archive); };
  if (checkpoint.restore(state))
    context.note(fmt::format("continuing from heap {}", solver.heaps()));

  // Each heap may take far longer than the last, so the lines are not held back for long.
  std::string text = context.json ? "" : "  heap  genus\n";
  u64 shown = 0;
  Stopwatch since_printed;
  const auto print = [&] {
    context.print(std::exchange(text, ""));
    since_printed = Stopwatch();
  };
  try {
    checkpoint.drive(context.job, state, [&](const Job& job) {
      for (; shown <= max; ++shown) {
        if (shown == solver.heaps()) solver.add_heap(job);
        if (shown == normal.values().size()) normal.step(std::min(max + 1, 2 * shown + 64), job);
        text += line_of(shown, normal.values()[shown], solver.exponents(shown), context.json);
        if (text.size() > 1U << 16 || since_printed.seconds() > 0.2) print();
        job.progress(shown, max);
      }
    });
  } catch (const Error&) {
    print();
    throw;
  }
  checkpoint.discard();
  print();
  return Exit::Done;
}

}  // namespace

Command genus_command() {
  return {.name = "genus",
          .operands = "GAME --max N",
          .summary = "find the misere genus of the heaps 0..N",
          .details =
              "Prints g^abc.. for each heap: its Grundy value g, then its misere Grundy values "
              "with 0, 1, 2, .. Nim heaps of 2 added. The last two of them alternate for ever.",
          .options = {{"max", "N", "the largest heap"}, kCheckpointOption},
          .examples = {"kayles --max 30", "grundy --max 50 --json"},
          .run = genus};
}

}  // namespace retronim
