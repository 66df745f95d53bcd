#include "solver/study/table.hpp"

#include "solver/support/errors.hpp"
#include "solver/support/text.hpp"
#include "solver/values/kernels.hpp"

namespace retronim {

void Table::require(Column column) const {
  if (columns()[column]) return;
  throw UsageError("{0} has no {1}; solve it with --values {1}", quote(name()), name_of(column));
}

std::vector<u32> Table::look_up(Column column, std::span<const Index> indices) const {
  const ChunkLayout& chunks = layout();
  std::vector<std::pair<Index, size_t>> wanted(indices.size());
  for (size_t i = 0; i < indices.size(); ++i) wanted[i] = {indices[i], i};
  std::ranges::sort(wanted);
  std::vector<size_t> starts;
  Index chunk_end = 0;
  for (size_t i = 0; i < wanted.size(); ++i) {
    if (wanted[i].first < chunk_end) continue;
    starts.push_back(i);
    chunk_end = chunks.first(chunks.chunk_of(wanted[i].first) + 1);
  }
  starts.push_back(wanted.size());

  std::vector<u32> values(indices.size());
  parallel_for(starts.size() - 1, [&](u64 group) {
    const Index first = wanted[starts[group]].first;
    const auto piece = pieces_.borrow();
    read(column, first, wanted[starts[group + 1] - 1].first + 1 - first, *piece);
    for (size_t i = starts[group]; i < starts[group + 1]; ++i)
      values[wanted[i].second] = (*piece)[wanted[i].first - first];
  });
  return values;
}

std::vector<Value> Table::look_up(std::span<const Index> indices) const {
  std::vector<Value> values(indices.size());
  for (const Column column : listed(columns())) {
    for (auto value = values.begin(); const u32 found : look_up(column, indices)) {
      if (column == Column::Outcome) value->outcome = static_cast<Outcome>(found & 3);
      if (column != Column::Outcome)
        (column == Column::Grundy ? value->grundy : value->remoteness) = found;
      ++value;
    }
  }
  return values;
}

MemoryTable::MemoryTable(Problem problem, Summary summary, const ValueReader& read)
    : problem_(std::move(problem)),
      summary_(std::move(summary)),
      layout_(ChunkLayout::choose(problem_.space->shape(), summary_.stored())) {
  const std::vector<Column> stored = listed(summary_.stored());
  parallel_for(stored.size(),
               [&](u64 i) { read(stored[i], 0, problem_.space->size(), values_[stored[i]]); });
}

u64 MemoryTable::memory(const Table& table) {
  u64 bytes = 0;
  for (const Column column : listed(table.columns()))
    bytes += std::min(table.space().size(), u64{1} << 56) * table.width(column) / 8;
  return bytes;
}

void MemoryTable::read(Column column, Index first, u64 count, Values& out) const {
  convert(values_[column], first, count, width(column), out);
}

}  // namespace retronim
