// Holds a list of P-positions against a theorem. The theorem names those of each row, so the other
// positions are checked too, and cost nothing.
#pragma once

#include "solver/spaces/position_list.hpp"
#include "solver/support/job.hpp"
#include "solver/theory/theorem.hpp"

namespace retronim {

// Those of separate parts of a list add up in any order.
struct Disagreements {
  u64 count = 0;
  Position first;  // in lexicographic order

  void add(PositionView position, u64 more = 1) {
    if (count == 0 || std::ranges::lexicographical_compare(position, first))
      first.assign(position.begin(), position.end());
    count += more;
  }
};

// Of the positions of a box that come after `before`, up to the last of `some`. If the one is
// empty they start at the origin, and if the other is they go on to the end.
Disagreements check_list(const Theorem& theorem, const Space& box, const Position& before,
                         const PositionList& some, const Job& job);

}  // namespace retronim
