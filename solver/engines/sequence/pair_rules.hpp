// A finite code whose moves leave at most two heaps, sorted by what they leave.
#pragma once

#include <vector>

#include "solver/engines/sequence/sequence.hpp"
#include "solver/games/code.hpp"

namespace retronim::sequence {

struct PairRules {
  struct Pairs {
    u64 removed;
    bool unequal;

    // The smaller part runs from 1 to just below this.
    u64 end_part(u64 heap) const {
      return saturating_sub(heap, removed + (unequal ? 1 : 0)) / 2 + 1;
    }
  };

  std::vector<u64> clears;    // amounts that may take a whole heap
  std::vector<u64> shrinks;   // that may leave one
  std::vector<u64> halvings;  // that may leave two equal ones, and no other two
  std::vector<Pairs> splits;
  u64 most_removed;

  explicit PairRules(const Code& code) : most_removed(code.head() - 1) {
    for (u64 removed = 0; removed <= most_removed; ++removed) {
      const Digit& digit = code[removed];
      if (digit[0] != Split::Never) clears.push_back(removed);
      if (digit[1] != Split::Never) shrinks.push_back(removed);
      if (digit[2] == Split::Equal) {
        halvings.push_back(removed);
      } else if (digit[2] != Split::Never) {
        splits.push_back({removed, digit[2] == Split::Unequal});
      }
    }
  }

  // Calls `visit(value)` for each option that is not among `splits`.
  template <class T, class Visit>
  void for_each_simple_option(const T* values, u64 heap, const Visit& visit) const {
    for (const u64 removed : shrinks) {
      if (heap > removed) visit(u32{values[heap - removed]});
    }
    for (const u64 removed : halvings) {
      if (heap > removed && (heap - removed) % 2 == 0) visit(0U);
    }
    if (heap <= most_removed && std::ranges::count(clears, heap) > 0) visit(0U);
  }
};

}  // namespace retronim::sequence
