// Moves that subtract a fixed vector from a position of a box.
#pragma once

#include <algorithm>
#include <vector>

#include "solver/spaces/space.hpp"

namespace retronim {

// Subtracts first + k * step, for any k < count, where that leaves no entry negative.
//
//   take 3 from heap a      first = (3,0)   count = 1
//   take 2..5 from heap b   first = (0,2)   step = (0,1)   count = 4
//   the same from both      first = (1,1)   step = (1,1)   count = kHuge: a ray
//
// Neither `first` nor, unless count is 1, `step` is all zeros.
struct LineMove {
  std::vector<u64> first;
  std::vector<u64> step;
  u64 count = 1;
  u64 guard = 0;  // one bit, if LocalRules say where it may be made

  auto operator<=>(const LineMove&) const = default;

  static LineMove single(const std::vector<u64>& by) { return {by, by, 1}; }
  static LineMove ray(const std::vector<u64>& by) { return {by, by, kHuge}; }

  // How many of its moves can be made from `position`.
  u64 count_from(PositionView position) const {
    u64 fitting = count;
    for (size_t i = 0; i < first.size(); ++i) {
      if (position[i] < first[i]) return 0;
      if (step[i] > 0) fitting = std::min(fitting, (position[i] - first[i]) / step[i] + 1);
    }
    return fitting;
  }

  // Where its move number k leads from `position`.
  void apply(PositionView position, u64 k, Position& option) const {
    option.resize(position.size());
    for (size_t i = 0; i < first.size(); ++i) option[i] = position[i] - first[i] - k * step[i];
  }
};

// The same options within those bounds, each by just one move. Nothing if that takes too many, or
// if a move with a guard may meet another.
std::optional<std::vector<LineMove>> without_overlaps(const std::vector<LineMove>& moves,
                                                      PositionView max);

}  // namespace retronim
