#include "tools/operations/extension.hpp"

#include "solver/study/tabulation.hpp"
#include "solver/support/text.hpp"
#include "storage/formats/stored_table.hpp"
#include "storage/io/file.hpp"

namespace retronim {

Sequence values_to_extend(const Output& output, const Problem& problem, Columns columns,
                          const Job& job) {
  if (!output.extend) return {};
  const auto is_one_heap = [](const Problem& of) {
    return of.space->as<Box>() != nullptr && heaps_in_box(*of.space) == 1;
  };
  if (output.path.empty() || !is_one_heap(problem) || problem.game->heap_rules() == nullptr ||
      columns.remoteness || problem.blocks || problem.space->request().sparse) {
    throw UsageError(
        "--extend needs -o FILE, and the Grundy values or outcomes of one heap of a heap game{}",
        problem.space->request().sparse ? ", without --sparse" : "");
  }
  if (!file_exists(output.path)) return {};

  const StoredTable table(output.path, job);
  columns = Tabulation::columns_to_keep(problem, columns);
  const u64 size = table.space().size();
  if (!is_one_heap(table.problem()) || table.sparse() != nullptr ||
      table.problem().game->identity() != problem.game->identity() || table.problem().blocks ||
      table.problem().play != problem.play || table.columns() != columns ||
      size > problem.space->size()) {
    throw UsageError(
        "--extend needs the same game, play and values, and no smaller --max, than {} has: {}",
        quote(output.path), table.problem().description());
  }
  return read_sequence(table, problem.space->size(), job);
}

Sequence read_sequence(const Table& table, u64 most, const Job& job) {
  const bool grundy = table.columns().grundy;
  Sequence values;
  Values piece;
  for (u64 first = 0, size = table.space().size(); first < size; first += piece.size()) {
    table.read(grundy ? Column::Grundy : Column::Outcome, first,
               std::min(size - first, u64{1} << 20), piece);
    values.reserve(first + piece.size(), most, job);
    for (u64 i = 0; i < piece.size(); ++i) values.push(grundy ? piece[i] : piece[i] ^ 1, job);
  }
  return values;
}

}  // namespace retronim
