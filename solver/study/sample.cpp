#include "solver/study/sample.hpp"

#include <set>

#include "solver/games/plain_options.hpp"
#include "solver/values/definition.hpp"

namespace retronim {
namespace {

constexpr u64 kMostPositions = 1000;
constexpr u64 kMostOptions = u64{1} << 24;

// Each position's index follows those of its options.
struct SampledPositions {
  std::vector<Index> indices;
  std::vector<std::pair<size_t, PositionStatus>> places;  // of the positions themselves
};

Tally check(const Table& table, const SampledPositions& batch) {
  const std::vector<Column> columns = listed(table.columns());
  const std::vector<Value> stored = table.look_up(batch.indices);
  Tally tally{.checked = batch.places.size()};
  OptionValues options;
  size_t i = 0;
  for (const auto& [place, status] : batch.places) {
    bool beside_infinite = false;  // then its Grundy value rests on more than its options
    for (; i < place; ++i) {
      options.add(stored[i]);
      beside_infinite |= stored[i].grundy == kMissing;
    }
    Value derived = options.value(table.problem().ending().at(status));
    if (beside_infinite && stored[place].grundy == kMissing) derived.grundy = kMissing;
    if (std::ranges::any_of(
            columns, [&](Column column) { return derived[column] != stored[place][column]; }))
      tally.add_mismatch(batch.indices[place]);
    ++i;
  }
  return tally;
}

}  // namespace

Tally check_sample(const Table& table, const Job& job) {
  assert(!table.problem().has_parts());
  const u64 room = std::clamp<u64>(job.memory / 256, 1U << 12, 1U << 22);  // in options
  const PlainOptions definition(table.problem());
  Tally tally;
  SampledPositions batch;
  std::set<Index> taken;
  Position position;
  for (u64 i = 0, reach = table.space().size(), work = 0; i < kMostPositions && work < kMostOptions;
       ++i) {
    job.throw_if_stopped();
    const Index index = reach - 1 - spread(i, reach);
    table.space().unrank(index, position);
    const PositionStatus status = table.problem().game->status(position);
    if (status == PositionStatus::Absent || !taken.insert(index).second) continue;
    const size_t start = batch.indices.size();
    const bool whole = definition.for_each_of_at_most(
        room, position, [&](std::span<const Index> parts) { batch.indices.push_back(parts[0]); });
    if (!whole) {
      batch.indices.resize(start);
      reach = std::max<u64>(1, index / 2);
      continue;
    }
    work += batch.indices.size() - start;
    batch.places.emplace_back(batch.indices.size(), status);
    batch.indices.push_back(index);
    if (batch.indices.size() >= room) tally += check(table, std::exchange(batch, {}));
  }
  tally += check(table, batch);
  return tally;
}

}  // namespace retronim
