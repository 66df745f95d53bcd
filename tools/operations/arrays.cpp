#include "tools/operations/arrays.hpp"

#include <numeric>

#include "solver/study/table_cursor.hpp"

namespace retronim {
namespace {

constexpr u64 kPositionsInTask = 1U << 14;

// For a box whose positions have no indices.
template <class T>
void look_up_grid(const Table& table, std::span<const Stride> grid, std::span<T> out,
                  const Job& job) {
  if (grid.size() != heaps_in_box(table.space())) table.layout();  // which refuses it
  const auto cache = std::make_shared<ChunkCache>(table, 0, job);
  parallel_ranges(0, out.size(), kPositionsInTask, [&](u64 first, u64 end) {
    job.throw_if_stopped();
    TableCursor cursor(cache);
    Position position(grid.size());
    for (u64 place = first; place < end; ++place) {
      for (u64 axis = grid.size(), rest = place; axis-- > 0; rest /= grid[axis].count)
        position[axis] = grid[axis].first + rest % grid[axis].count * grid[axis].step;
      out[place] =
          static_cast<T>(cursor.find(position).value_or(Value{Outcome::NotAPosition}).outcome);
    }
  });
}

}  // namespace

// The indices ascend, so each task needs one chunk at a time.
template <class T>
void read_grid(const Table& table, Column column, std::span<const Stride> grid, std::span<T> out,
               const Job& job) {
  if (table.space().size() > kMaxPositions) return look_up_grid(table, grid, out, job);
  const ChunkLayout& layout = table.layout();
  const Stride row = grid.back();
  const auto index_of = [&](u64 place) {
    Index index = 0;
    for (u64 axis = grid.size(), scale = 1; axis-- > 0; scale *= layout.shape()[axis]) {
      index += scale * (grid[axis].first + place % grid[axis].count * grid[axis].step);
      place /= grid[axis].count;
    }
    return index;
  };
  const u64 grain = std::clamp<u64>(out.size() / (4 * u64{thread_count()}), 1U << 12,
                                    8 * layout.capacity() + (1U << 12));
  std::atomic<u64> done = 0;
  parallel_ranges(0, out.size(), grain, [&](u64 first, u64 end) {
    Values values;
    Index held = 0;
    for (u64 place = first; place < end;) {
      const Index index = index_of(place);
      if (index - held >= values.size()) {
        job.throw_if_stopped();
        const u64 chunk = layout.chunk_of(index);
        table.read(column, held = layout.first(chunk), layout.size(chunk), values);
      }
      const u64 count = std::min({end - place, row.count - place % row.count,
                                  divide_up(held + values.size() - index, row.step)});
      T* __restrict to = &out[place];
      for (u64 i = 0; i < count; ++i) to[i] = static_cast<T>(values[index - held + i * row.step]);
      place += count;
    }
    job.progress(done += end - first, out.size());
  });
}

template void read_grid(const Table&, Column, std::span<const Stride>, std::span<std::int8_t>,
                        const Job&);
template void read_grid(const Table&, Column, std::span<const Stride>, std::span<std::int32_t>,
                        const Job&);

template <class T>
void find_indices(const Table& table, std::span<const T> positions, u64 length,
                  std::span<i64> indices, const Job& job) {
  table.layout();  // refuses a box whose positions have no indices
  const bool is_padded =
      table.space().varies_in_length() && table.problem().game->list_rules() == nullptr;
  parallel_ranges(0, indices.size(), kPositionsInTask, [&](u64 first, u64 end) {
    job.throw_if_stopped();
    Position position;
    for (u64 i = first; i < end; ++i) {
      std::span row = positions.subspan(i * length, length);
      while (is_padded && !row.empty() && row.back() == 0) row = row.first(row.size() - 1);
      position.assign(row.begin(), row.end());
      const bool is_exact =
          std::reduce(position.begin(), position.end(), u64{0}, std::bit_or()) >> 53 == 0;
      indices[i] =
          is_exact ? static_cast<i64>(index_in(table.problem(), position).value_or(kHuge)) : -1;
    }
  });
}

u64 longest_position(const Space& space) {
  if (!space.varies_in_length()) return space.coordinates().size();
  const SpaceRequest request = space.request();
  return request.total ? *request.total : request.coins.value_or(request.squares.value_or(0));
}

template <class T>
void find_positions(const Table& table, std::span<const i64> indices, std::span<T> positions,
                    const Job& job) {
  const u64 length = longest_position(table.space());
  parallel_ranges(0, indices.size(), kPositionsInTask, [&](u64 first, u64 end) {
    job.throw_if_stopped();
    Position position;
    for (u64 i = first; i < end; ++i) {
      const auto index = static_cast<Index>(indices[i]);
      const bool follows = i > first && indices[i - 1] + 1 == indices[i];
      follows ? table.space().step(index - 1, position) : table.space().unrank(index, position);
      const std::span row = positions.subspan(i * length, length);
      std::ranges::fill(row, T{0});
      std::ranges::transform(position, row.begin(),
                             [](u64 entry) { return static_cast<T>(entry); });
    }
  });
}

template void find_indices(const Table&, std::span<const std::int16_t>, u64, std::span<i64>,
                           const Job&);
template void find_indices(const Table&, std::span<const i64>, u64, std::span<i64>, const Job&);
template void find_positions(const Table&, std::span<const i64>, std::span<std::int16_t>,
                             const Job&);
template void find_positions(const Table&, std::span<const i64>, std::span<i64>, const Job&);

}  // namespace retronim
