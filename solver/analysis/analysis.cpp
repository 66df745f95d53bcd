#include "solver/analysis/analysis.hpp"

#include "solver/analysis/heap_sum.hpp"
#include "solver/analysis/local_solution.hpp"
#include "solver/engines/unordered.hpp"

namespace retronim {
namespace {

std::optional<Explained> by_theorem(const Game& game, const Question& question, const Job& job) {
  if (auto result = game.answer_by_theorem(question)) return result;
  const auto* heaps = dynamic_cast<const HeapGame*>(&game);
  return heaps == nullptr ? std::nullopt : answer_heap_sum(*heaps, question, job);
}

}  // namespace

Explained analyze(const std::shared_ptr<const Game>& game, Question question,
                  const std::optional<Columns>& wanted, const Job& job) {
  for (const u64 entry : question.position) {
    if (entry > kLargestHeap) reject_position(*game, question.position, "an entry is above 2^63");
  }
  game->tidy(question.position);
  const SpaceRequest around = game->space_around(question);
  if (question.squares && (!around.squares || *around.squares > *question.squares)) {
    throw UsageError("--squares {} does not go with this position of {}", *question.squares,
                     game->name());
  }

  std::optional<Explained> result;
  if (!wanted || !wanted->remoteness) result = by_theorem(*game, question, job);
  if (result && (!wanted || !wanted->grundy || result->answer.grundy)) {
    std::vector<Position>& moves = result->answer.winning_moves;
    for (Position& move : moves) game->tidy(move);
    sort_moves(moves);
  } else {
    const Columns usual{true, !game->has_cycles(), game->has_cycles()};
    try {
      result = solve_locally(game, question, wanted.value_or(usual), job);
    } catch (const HasCycles&) {
      if (wanted) throw;
      result = solve_locally(game, question, {true, false, true}, job);
    }
  }
  result->explanation.insert(0, game->picture(question));
  return *result;
}

}  // namespace retronim
