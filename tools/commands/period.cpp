#include "solver/analysis/period.hpp"

#include "solver/engines/sequence/engine.hpp"
#include "solver/support/errors.hpp"
#include "solver/support/text.hpp"
#include "storage/file.hpp"
#include "storage/tabulation.hpp"
#include "tools/command.hpp"
#include "tools/display.hpp"
#include "tools/extension.hpp"
#include "tools/options.hpp"

namespace retronim {
namespace {

std::string_view name_of(PeriodStatus status) {
  return std::array{"proved", "observed", "not-found"}.at(static_cast<size_t>(status));
}

std::string_view name_of(ParityBit parity) {
  return parity == ParityBit::OddHeaps ? "odd" : "even";
}

JsonObject as_json(const PeriodResult& result, const std::optional<SequenceStatistics>& found) {
  const bool periodic = result.status != PeriodStatus::NotFound;
  const SequenceStatistics statistics = found.value_or(SequenceStatistics());
  return JsonObject()
      .add("status", name_of(result.status))
      .add_if(periodic, "preperiod", result.pattern.preperiod)
      .add_if(periodic, "period", result.pattern.period)
      .add_if(periodic, "saltus", result.pattern.saltus)
      .add("heaps", result.heaps)
      .add_if(found.has_value(), "max_grundy", statistics.largest)
      .add_if(found.has_value(), "first_max_heap", statistics.first_largest)
      .add_if(found.has_value(), "rare_mask", u64{statistics.rarity.mask})
      .add_if(statistics.rarity.parity != ParityBit::None, "rare_parity",
              name_of(statistics.rarity.parity))
      .add_if(found.has_value(), "rare_count", statistics.rare_heaps)
      .add("last_rare_heap", statistics.last_rare);
}

std::string as_text(const PeriodResult& result,
                    const std::optional<SequenceStatistics>& statistics) {
  std::string text = fact("status", name_of(result.status));
  if (result.status != PeriodStatus::NotFound) {
    text += fact("preperiod", format_count(result.pattern.preperiod)) +
            fact("period", format_count(result.pattern.period));
    if (result.pattern.saltus > 0) text += fact("saltus", format_count(result.pattern.saltus));
  }
  if (result.status == PeriodStatus::Proved) {
    text += fact("proof",
                 fmt::format("{}: heap n + {} matches heap n for {} <= n <= {}", result.theorem,
                             result.shift, result.compared.low, result.compared.high));
  }
  text += fact("heaps", format_count(result.heaps));
  if (!statistics) return text;
  text += fact("largest value", fmt::format("{}, first at heap {}", statistics->largest,
                                            format_count(statistics->first_largest)));
  std::string rare = fmt::format("{} under the mask {:#b}", format_count(statistics->rare_heaps),
                                 statistics->rarity.mask);
  if (statistics->rarity.parity != ParityBit::None) {
    rare += fmt::format(" with a bit for {} heaps", name_of(statistics->rarity.parity));
  }
  if (statistics->last_rare)
    rare += fmt::format(", the last at {}", format_count(*statistics->last_rare));
  return text + fact("rare heaps", rare);
}

Exit period(const Arguments& arguments, Context& context) {
  const auto game = as_heap_game(game_from(arguments.operand("the game"), arguments));
  const auto max = arguments.number("max");
  const SequenceTask task{
      play_from(arguments), parse_column(arguments.text("of").value_or("grundy"), "--of"),
      max ? game->space({.max = {*max}})->size() : PeriodSearch::default_size(*game)};
  if (task.column == Column::Remoteness)
    throw UsageError("--of: remoteness has no period; give grundy or outcome");
  const auto path = arguments.text("output");
  const bool replaces = arguments.has("force") || arguments.has("extend");
  const Destination destination{check_output_path(path.value_or(""), replaces), replaces};
  const bool grundy = task.column == Column::Grundy;
  const auto up_to = [&](u64 heaps) {
    return Problem{game, game->space({.max = {heaps - 1}}), task.play};
  };
  const Sequence known = arguments.has("extend") ? values_to_extend(arguments, up_to(task.size),
                                                                    {true, grundy}, context.job)
                                                 : Sequence();

  prepare_checkpoints(arguments, context);
  PeriodSearch search(*game, task, known);
  Checkpoint checkpoint(
      fmt::format("period {} {} {} {}", game->name(), name_of(task.play), grundy, task.size),
      destination.path, context.checkpoints);
  const auto state = [&](Archive& archive) { search.checkpoint(archive); };
  if (checkpoint.restore(state))
    context.note(fmt::format("continuing from heap {}", format_count(search.values().size())));
  std::optional<PeriodResult> result;
  while (!(result = search.step(context.job))) {
    context.job.progress(search.values().size(), task.size);
    if (checkpoint.is_due()) checkpoint.save(state);
  }

  std::optional<SequenceStatistics> statistics;
  if (grundy) statistics.emplace(search.values(), result->heaps);
  context.print(context.json
                    ? as_json(*result, statistics).line()
                    : fmt::format("{}, {} of one heap, {} play\n", game->name(),
                                  grundy ? "Grundy values" : "outcomes", name_of(task.play)) +
                          as_text(*result, statistics));
  Verdict theory;
  if (path) {
    const u64 heaps = std::max(result->heaps, known.size());
    theory = Tabulation(up_to(heaps), {true, grundy}, replay_sequence(search.values(), heaps))
                 .run(context.job, destination)
                 .theory;
  }
  checkpoint.discard();
  return theory.mismatches == 0 ? Exit::Done : Exit::CheckFailed;
}

}  // namespace

Command period_command() {
  return {.name = "period",
          .operands = "GAME",
          .summary = "find and prove the period of a one-heap sequence",
          .details =
              "Computes single heaps until a theorem proves a period, or --max is reached. A "
              "pattern that no theorem proves is reported as observed.",
          .options = {{"max", "N",
                       "give up at heap N (default: from 2^12 to 2^24, by the kind of game)"},
                      {"of", "grundy|outcome", "default: grundy"},
                      kMisereOption,
                      {"output", "FILE", "write the heaps that it reports on to a table", 'o'},
                      kForceOption,
                      kExtendOption,
                      kCheckpointOption},
          .examples = {"kayles", "sub:4,6,11,14 --of outcome", "0.6 --max 1e5 -o officers.h5"},
          .run = period};
}

}  // namespace retronim
