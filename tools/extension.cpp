#include "tools/extension.hpp"

#include "solver/games/heap_game.hpp"
#include "solver/support/text.hpp"
#include "storage/file.hpp"
#include "storage/table.hpp"
#include "tools/display.hpp"

namespace retronim {

Sequence values_to_extend(const Arguments& arguments, const Problem& problem, Columns columns,
                          const Job& job) {
  if (!arguments.has("extend")) return {};
  const auto path = arguments.text("output");
  const auto is_one_heap = [](const Problem& of) {
    return of.space->name() == "box" && of.space->shape().size() == 1;
  };
  if (!path || !is_one_heap(problem) ||
      dynamic_cast<const HeapGame*>(problem.game.get()) == nullptr || columns.remoteness) {
    throw UsageError(
        "--extend needs -o FILE, and the Grundy values or outcomes of one heap of a heap game");
  }
  if (!file_exists(*path)) return {};

  const Table table(*path);
  columns.grundy |= HeapGame::is_sequence(*problem.game, *problem.space);
  const u64 size = table.space().size();
  if (!is_one_heap(table.problem()) || table.problem().game->name() != problem.game->name() ||
      table.problem().play != problem.play || table.columns() != columns ||
      size > problem.space->size()) {
    throw UsageError(
        "--extend needs the same game, play and values, and no smaller --max, than {} has: {}",
        quote(*path), trim(headline(table.problem())));
  }
  Sequence values;
  Values piece;
  for (u64 first = 0; first < size; first += piece.size()) {
    table.read(columns.grundy ? Column::Grundy : Column::Outcome, first,
               std::min(size - first, u64{1} << 22), piece);
    values.reserve(first + piece.size(), problem.space->size(), job);
    for (u64 i = 0; i < piece.size(); ++i)
      values.push(columns.grundy ? piece[i] : piece[i] ^ 1, job);
  }
  return values;
}

}  // namespace retronim
