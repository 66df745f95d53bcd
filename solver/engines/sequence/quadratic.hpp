// The mex over all splits, for games with no sparse space and for the start of every game.
//
// Marking every split costs a store each. But the first few thousand mark most values, and a vector
// search for one value is thirty times faster. So the rest are only listed, and searched for
// each missing value in turn, until one is not found.
//
// A block of heaps does that in parallel for the splits whose parts are both known. The few others
// follow in order, and rarely change the result.
#pragma once

#include "solver/engines/sequence/pair_rules.hpp"
#include "solver/support/parallel.hpp"

namespace retronim::sequence {

class QuadraticSolver {
 public:
  explicit QuadraticSolver(const PairRules& rules) : rules_(rules) {}

  // Appends the values up to heap `end`. `range` is a power of two above all those so far.
  void extend(Sequence& values, u64 end, u64 range, const Job& job);

 private:
  struct Search {
    std::vector<u8> seen;
    u32 missing = 0;  // the least value that no known split gives
  };

  void search_on(const Sequence& values, u64 known, u64 heap, Search& search);
  u64 first_known_part(u64 known, u64 heap, const PairRules::Pairs& split) const;

  const PairRules& rules_;
  u64 range_ = 0;
  std::vector<Search> searches_;
  Pool<Values> lists_;  // of one heap's splits
};

}  // namespace retronim::sequence
