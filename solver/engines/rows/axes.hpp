// The order in which the rows of a box are taken, and the words for it.
//
//   a, b, c, d          plane a     outer b                     line c     row d
//   a, b, c, pass       plane a                 layer pass      line b     row c
//   a, b                one plane                               line a     row b
//
// A *row* is the positions that differ only along the last axis. The rows of a *line* differ along
// the one before, and those of a *plane* have the first in common. Heaps that are too short to make
// a row or a line are *layers*: each line is run once for each of them. An axis that the game lacks
// is a heap that is always empty.
#pragma once

#include "solver/engines/region_layout.hpp"

namespace retronim::rows {

struct Axes {
  std::vector<size_t> heap;  // of each axis; from `heaps` on they are the empty ones
  Position max;              // by axis
  size_t heaps = 0;
  size_t first_layer = 1;

  size_t size() const { return heap.size(); }
  size_t line() const { return size() - 2; }
  size_t row() const { return size() - 1; }
  bool has_layers() const { return first_layer < line(); }

  // The axis along which a plane is cut into tiles.
  size_t cut() const { return first_layer > 1 ? 1 : line(); }

  // Gives the game's position for a point on these axes.
  void to_position(const i64* point, Position& position) const {
    position.resize(size());
    for (size_t axis = 0; axis < size(); ++axis)
      position[heap[axis]] = static_cast<u64>(point[axis]);
    position.resize(heaps);
  }
};

}  // namespace retronim::rows
