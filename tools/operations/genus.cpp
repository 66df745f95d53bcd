#include "tools/operations/genus.hpp"

#include "solver/analysis/heap_sum.hpp"
#include "solver/engines/sequence/method.hpp"
#include "solver/misere/genus.hpp"
#include "solver/support/errors.hpp"
#include "solver/support/text.hpp"
#include "storage/io/checkpoint.hpp"
#include "tools/operations/json_values.hpp"

namespace retronim {

void find_genus(const GenusRequest& request, const Context& context,
                FunctionRef<void(const HeapGenus&)> found) {
  constexpr u64 kLastHeap = u64{1} << 30;
  const auto rules = heap_rules_of(request.game);
  const u64 max = request.max;
  if (max > kLastHeap) throw UsageError("--max: the limit is {}", format_count(kLastHeap));
  GenusSolver solver(*rules);
  SequenceSolver normal(*rules, {.size = max + 1});
  Checkpoint checkpoint(fmt::format("genus {} {}", request.game->identity(), max), "",
                        context.checkpoints, context.job);
  const auto state = [&](Archive& archive) { solver.checkpoint(archive); };
  if (checkpoint.restore(state))
    context.job.note(fmt::format("continuing from heap {}", solver.heaps()));

  u64 heap = 0;
  checkpoint.drive(state, [&](const Job& job) {
    for (; heap <= max; ++heap) {
      if (heap == solver.heaps()) solver.add_heap(job);
      if (heap == normal.values().size()) normal.step(std::min(max + 1, 2 * heap + 64), job);
      found({heap, normal.values()[heap], solver.exponents(heap)});
      job.progress(heap, max);
    }
  });
  checkpoint.discard();
}

void find_genus(const std::shared_ptr<const Game>& game, std::span<const Position> sums,
                const Job& job, FunctionRef<void(const SumGenus&)> found) {
  constexpr u64 kMostCounters = 10'000;  // the search may be as deep
  const auto rules = heap_rules_of(game);
  for (const Position& sum : sums) {
    if (total_of(sum) > kMostCounters)
      throw UsageError("{} is too large: the genus of a sum takes at most {} counters",
                       quote(format_position(sum)), format_count(kMostCounters));
  }
  GenusSolver solver(*rules);
  for (const Position& sum : sums) {
    const HeapValues normal(*rules, sum, Play::Normal, job);
    SumGenus genus{sum, 0, solver.exponents(sum, job)};
    game->tidy(genus.position);
    for (const u64 heap : sum) genus.grundy ^= normal[heap];
    found(genus);
  }
}

void to_json(Json& out, const SumGenus& genus) {
  out = object({{"position", genus.position},
                {"grundy", genus.grundy},
                {"misere_grundy", genus.exponents[0]},
                {"exponents", genus.exponents}});
}

void to_json(Json& out, const HeapGenus& genus) { parse_json(json_line(genus), out); }

std::string json_line(const HeapGenus& genus) {
  return fmt::format("{{\"heap\":{},\"grundy\":{},\"misere_grundy\":{},\"exponents\":[{}]}}\n",
                     genus.heap, genus.grundy, genus.exponents[0], join(genus.exponents));
}

}  // namespace retronim
