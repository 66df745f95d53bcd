// The values of the splits of each rest into three parts or more.
//
// There are far too many such splits to visit, but few values. So for each number of parts and each
// rest a set of values is kept, and filled like a knapsack as each heap's value becomes known.
#pragma once

#include <vector>

#include "solver/engines/sequence/sequence.hpp"
#include "solver/games/code.hpp"

namespace retronim::sequence {

class ManyParts {
 public:
  explicit ManyParts(const Code& code);

  // Takes in the values as parts. The sets then have `words` words, a power of two, and are
  // complete for rests up to the number of values.
  void catch_up(const Sequence& values, u64 words, const Job& job);

  // ORs into `out` the values of the splits into three parts or more that the digit allows.
  void add_options(const Digit& digit, u64 rest, const Sequence& values, u64* out) const;

 private:
  u64* set(Split kind, u64 parts, u64 rest) const;
  void add_part(u64 part, u32 value);
  void combine(Split to, Split from, u64 part, u32 value, bool repeats);

  u64 levels_ = 0;     // numbers of parts, from 1
  bool open_ = false;  // the last level also holds all larger numbers
  std::vector<Split> kinds_;
  u64 words_ = 0;
  u64 rests_ = 0;
  u64 parts_ = 1;  // those below are in the sets
  Buffer<u64> sets_;
};

}  // namespace retronim::sequence
