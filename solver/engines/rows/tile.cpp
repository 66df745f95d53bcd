#include "solver/engines/rows/tile.hpp"

#include <numeric>

#include "solver/values/kernels.hpp"

namespace retronim::rows {

// A plane should have enough tiles for many threads. A piece of a line should be long enough to
// pay for setting it up.
Grid::Grid(const Axes& planned) : axes(planned), planes(axes.max[0] + 1) {
  const u64 extent = axes.max[axes.cut()] + 1;
  const bool cuts_lines = axes.cut() == axes.line();
  width = !cuts_lines  ? divide_up(extent, 256)
          : planes > 1 ? std::clamp<u64>(extent / 16, 256, 640)
                       : u64{1} << 14;
  tiles = divide_up(extent, width);

  std::vector<size_t> packed(axes.size() - axes.first_layer);
  std::iota(packed.begin(), packed.end(), axes.first_layer);
  std::ranges::sort(packed, std::greater(), [&](size_t axis) { return axes.heap[axis]; });
  unsigned bits = 0;
  for (const size_t axis : packed) {
    const u64 most = std::min(axes.max[axis], axis == axes.cut() ? width - 1 : kHuge);
    shifts[axis] = bits;
    masks[axis] = low_bits(std::bit_width(most));
    bits += static_cast<unsigned>(std::bit_width(most));
  }
  if (bits > 63) throw moves::TooLarge();
}

void Tile::begin_line(const Grid& grid, const i64* point) {
  const size_t length = grid.axes.first_layer;
  if (!starts.empty() && starts.back() == words.size()) starts.pop_back();
  heads.resize(length * starts.size());
  heads.insert(heads.end(), point, point + length);
  starts.push_back(words.size());
}

std::span<const u64> Tile::line(const Grid& grid, const i64* point) const {
  const std::span head(point, grid.axes.first_layer);
  const auto head_of = [&](u64 i) {
    return std::span(heads).subspan(i * head.size(), head.size());
  };
  const u64 found = last_passing(starts.size(), [&](u64 i) {
    return !std::ranges::lexicographical_compare(head, head_of(i));
  });
  if (starts.empty() || !std::ranges::equal(head, head_of(found))) return {};
  return std::span(words).first(end_of(found)).subspan(starts[found]);
}

void Tile::read(const Grid& grid, u64 number, u64 first, u64 count, PositionList& out,
                u64 at) const {
  const Axes& axes = grid.axes;
  for (size_t axis = 0; axis < axes.size(); ++axis) {
    if (axes.heap[axis] >= out.heaps()) continue;
    u64* to = out.column(axes.heap[axis]).data() + at;
    if (axis >= axes.first_layer) {
      const auto least = static_cast<u64>(axis == axes.line() ? grid.start_of_line(number) : 0);
      extract_field(std::span(words).subspan(first, count), grid.shifts[axis], grid.masks[axis],
                    least, to);
      continue;
    }
    auto line = static_cast<size_t>(std::ranges::upper_bound(starts, first) - starts.begin()) - 1;
    for (u64 done = 0; done < count; ++line) {
      const u64 end = std::min(count, end_of(line) - first);
      std::fill(to + done, to + end, heads[line * axes.first_layer + axis]);
      done = end;
    }
  }
}

Tile Tile::ascending(const Grid& grid, u64 number) const {
  Tile kept;
  PositionList all;
  Position position;
  all.resize(grid.axes.heaps, words.size());
  read(grid, number, 0, words.size(), all, 0);
  for (size_t line = 0; line < starts.size(); ++line) {
    kept.begin_line(grid, &heads[line * grid.axes.first_layer]);
    for (u64 i = starts[line]; i < end_of(line); ++i) {
      all.get(i, position);
      if (std::ranges::is_sorted(position)) kept.words.push_back(words[i]);
    }
  }
  return kept;
}

void Tile::checkpoint(Archive& archive) {
  archive.list(heads);
  archive.list(starts);
  archive.list(words);
}

}  // namespace retronim::rows
