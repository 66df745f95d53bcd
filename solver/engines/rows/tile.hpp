// The P-positions of some lines of one plane, in the table's order.
//
// A line keeps its first coordinates once. The others, from the line's axis on, are packed into a
// word for each P-position, the earlier heaps in the higher bits:
//
//   | b - first b of the tile | c | pass |
#pragma once

#include "solver/engines/rows/axes.hpp"
#include "solver/spaces/position_list.hpp"
#include "solver/support/archive.hpp"

namespace retronim::rows {

// How the planes are cut into tiles, and their P-positions packed. It depends on the box alone.
class Grid {
 public:
  // The axes must outlive it. Throws TooLarge if a word is too short.
  explicit Grid(const Axes& planned);

  // The first place on a line of that tile.
  i64 start_of_line(u64 tile) const {
    return axes.cut() == axes.line() ? static_cast<i64>(tile * width) : 0;
  }

  i64 longest_line() const {
    return static_cast<i64>(axes.cut() == axes.line() ? width : axes.max[axes.line()] + 1);
  }

  u64 field(u64 word, size_t axis) const { return word >> shifts[axis] & masks[axis]; }

  const Axes& axes;
  u64 planes;
  u64 width;  // of a tile, along the cut axis
  u64 tiles;
  std::array<unsigned, kMaxHeaps> shifts{};
  std::array<u64, kMaxHeaps> masks{};
};

struct Tile {
  // Starts a line, whose P-positions are then appended. It replaces one that has stayed empty.
  void begin_line(const Grid& grid, const i64* point);

  // Of the line through that point.
  std::span<const u64> line(const Grid& grid, const i64* point) const;

  // As Listed::read. `number` is the tile's own within its plane.
  void read(const Grid& grid, u64 number, u64 first, u64 count, PositionList& out, u64 at) const;

  // With just the positions whose heaps ascend.
  Tile ascending(const Grid& grid, u64 number) const;

  void checkpoint(Archive& archive);

  std::vector<i64> heads;   // for each line, the axes before the layers
  std::vector<u64> starts;  // of each line among the words
  std::vector<u64> words;

 private:
  u64 end_of(size_t line) const {
    return line + 1 < starts.size() ? starts[line + 1] : words.size();
  }
};

}  // namespace retronim::rows
