#include "solver/analysis/heap_sum.hpp"

#include "solver/support/errors.hpp"
#include "solver/support/text.hpp"
#include "solver/theory/nim_strategy.hpp"

namespace retronim {

std::optional<Explained> answer_heap_sum(const HeapGame& game, const Question& question,
                                         const Job& job) {
  if (question.play == Play::Misere && !game.subtractions(0)) return std::nullopt;
  const Position& heaps = question.position;
  const u64 largest = heaps.empty() ? 0 : std::ranges::max(heaps);
  job.reserve(saturating_mul(largest, 4), "the sequence of one-heap values");
  const std::vector<u32> one_heap = game.plain_values(largest);

  Position values;
  for (const u64 heap : heaps) values.push_back(one_heap[heap]);
  const NimStrategy strategy(values, question.play);
  Explained result{strategy.answer(heaps, true),
                   fmt::format("Each heap plays as a Nim heap of its Grundy value: {}.\n{}",
                               format_position(values), strategy.explanation())};
  for (size_t i = 0; i < heaps.size(); ++i) {
    game.heap_options(heaps[i], [&](Parts parts) {
      u64 value = 0;
      for (const u64 part : parts) value ^= one_heap[part];
      if (value == strategy.target(i))
        game.replace_heap(heaps, i, parts, result.answer.winning_moves.emplace_back());
    });
  }
  return result;
}

}  // namespace retronim
