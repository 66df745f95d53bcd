// An order of solving in which play goes down, though moves may raise a heap.
//
// The positions are taken in *fronts*, on which some measures are constant: the sum of the heaps,
// one heap, or others with small weights. A front consists of rows, which need nothing of each
// other.
//
//   Yama Nim: every move lowers a + b        Three-row Chomp: a move lowers a + b, or only c
//
//   b                                        Each (a,b) has a row along c. It is a *chain*: its
//   2 | 2 3 4    a front is one row,         positions need those before them in the row. The rows
//   1 | 1 2 3    and may be cut anywhere     with the same a + b are a front.
//   0 | 0 1 2
//       0 1 2  a
//
// The largest heap is no linear measure. For it the box is cut into *sectors*, one for each heap
// that may be the largest, which take turns. Where a split fills an empty heap and so keeps the
// sum, there is a sector for each set of empty heaps, and the smaller sets go first.
//
// Where no order serves all moves, it is one that few go against.
#pragma once

#include "solver/moves/cases.hpp"

namespace retronim::moves {

struct Sector {
  System region;
  std::vector<Form> measures;  // the fronts go by these, in lexicographic order

  // A position is a sum of multiples of these. The first ones lead from front to front, one for
  // each measure, and the last along a row.
  std::vector<Form> directions;
  bool has_chains = false;

  // Only where one of these holds may a move lead to a position that is not solved yet.
  std::vector<System> against;

  const Form& row() const { return directions.back(); }

  // Whether a step in that direction leads to a later front.
  bool advances(const Form& direction) const;
};

struct Descent {
  std::vector<Sector> sectors;  // they go by their first measure together, and then in this order
  double touched = 0;           // roughly, the positions that moves against the order pass over
  u64 longest_game = kHuge;
};

// The conditions of the moves must keep both their ends in the region, which lies within `max`. It
// may throw TooLarge.
Descent descent_of(const std::vector<Case>& moves, const System& region, std::span<const u64> max);

// Sums with small weights, each of which may be what play lowers.
std::vector<Form> likely_measures(size_t heaps);

// About how many steps in that direction cross the box.
double steps_across(const Form& direction, std::span<const u64> max);

}  // namespace retronim::moves
