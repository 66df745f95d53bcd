// A block: the consecutive positions that share a head, and differ in their tail.
//
// It is solved in a small array of summaries, the *cells*: one for each position and side, then one
// for each line within the block.
//
//   1. The moves in the head bring in whole ranges of values or lines, by vectors.
//   2. The positions are settled one by one. A table names the cells that hold their other options.
//   3. The values go out, and join the lines that leave the block.
#pragma once

#include "solver/engines/blocks/pass.hpp"

namespace retronim::blocks {

inline constexpr u64 kMostCells = u64{1} << 16;

// The moves within a tail. A block may have just the first of the tails.
struct Tail {
  u64 sides = 1;
  bool rising = false;
  u64 pitch = 1;  // tail t with side s to move has the cell s * pitch + t

  // Whether the slots are lines, which a position joins once it is settled. Else they are options.
  bool has_lines = false;

  u64 width = 0;
  std::vector<u16> slots;  // `width` cells for each tail and side

  // Always 0, so it fills up a short list of options.
  u64 spare_cell() const { return sides * pitch; }
  u64 first_line_cell() const { return spare_cell() + 1; }

  // Takes the slots from a list for each tail and side.
  void set_slots(const std::vector<std::vector<u64>>& lists) {
    for (const auto& list : lists) width = std::max<u64>(width, list.size());
    for (const auto& list : lists) {
      for (u64 i = 0; i < width; ++i) {
        assert(i >= list.size() || list[i] < kMostCells);
        slots.push_back(static_cast<u16>(i < list.size() ? list[i] : spare_cell()));
      }
    }
  }
};

// `count` cells, and as many consecutive values or lines.
struct CellRange {
  u64 cell;
  u64 count;
  u64 first;
};

// Each tail t below `count` has the option `first + offsets[t]`.
struct Scattered {
  u64 count;
  Index first;
  const u32* offsets;
};

struct BlockPlan {
  const Tail* tail = nullptr;
  Index first = 0;
  u64 size = 0;
  u64 side_pitch = 0;  // how far apart the values of the two sides are stored

  std::vector<CellRange> options;
  std::vector<Scattered> scattered;
  std::vector<CellRange> lines_in;
  std::vector<CellRange> lines_out;
  std::vector<CellRange> own_lines;  // cells that start empty

  void reset(const Tail& moves, Index first_index, u64 positions) {
    tail = &moves;
    first = first_index;
    size = positions;
    for (auto* runs : {&options, &lines_in, &lines_out, &own_lines}) runs->clear();
    scattered.clear();
  }

  // Each position reads the line beside it from `line` on, and is then an option on it.
  void add_head_line(u64 side, u64 line) {
    lines_in.push_back({side * tail->pitch, size, line});
    lines_out.push_back({(tail->sides - 1 - side) * tail->pitch, size, line});
  }
};

// `cells` has room for kMostCells. Returns whether a position is still open.
bool solve_block(const BlockPlan& block, const Pass& pass, u32* cells);

}  // namespace retronim::blocks
