// Infinite sets of sums of heaps, as decision diagrams, and the P-positions among them.
//
// A set of level n holds sums of the heaps 1..n. It is a lasso of sets of level n - 1: its term k
// has the sums X for which X plus k heaps of n is in the set.
//
//   level 2:   [ A  B ( C  D ) ]      no heap of 2: A;  one: B;  two, four, ..: C;  three, five,
//   ..: D
//
// The P-positions come term by term. A sum with k heaps of n is won if a move in one of them leads
// into term k - 1. What remains is the same problem one level down, with those sums marked as won.
// Each term follows from the one before, so once a term and its marks repeat, all later ones do.
// That is a proof for all sums, and nothing is guessed. If the misère quotient is finite, so are
// all the lassos, for each set here is a union of the P-positions shifted by some sum.
#pragma once

#include "solver/games/code.hpp"
#include "solver/misere/lassos.hpp"
#include "solver/support/flat_map.hpp"
#include "solver/support/job.hpp"

namespace retronim {

// Why a quotient was not completed. Thrown from within the work.
enum class QuotientLimit : u8 { Order, Time, Memory, Heaps };

class SumSets {
 public:
  using Set = Lassos::Name;

  // At every level.
  static constexpr Set kNone = 0;
  static constexpr Set kAll = 1;

  // The depth of its recursion.
  static constexpr u32 kMostLevels = 2048;

  // It gives up once it knows that the quotient has more than `most_elements`.
  SumSets(HeapOptions options, u64 most_elements);

  // The job that later calls obey. They may be interrupted and made again, and lose little.
  void serve(const Job& job) { job_ = &job; }

  // In misère play, among the sums of the heaps 1..level.
  Set p_positions(u32 level);

  // The sums X for which X plus `heap` is in the set.
  Set shift(Set set, u32 level, u32 heap);

  bool has_empty_sum(Set set) const;

  void checkpoint(Archive& archive);

 private:
  Set solve(Set won, u32 level);
  Set moves_into(Set set, u32 level);
  Set unite(Set a, Set b);
  Set close_lasso(size_t first, u32 lead);
  void count_result(Set set, u32 level);

  HeapOptions options_;
  u64 most_elements_;
  const Job* job_ = nullptr;
  u64 work_ = 0;
  std::vector<Set> stack_;  // the terms of lassos in the making

  Lassos sets_;
  FlatMap<u64> solutions_;
  FlatMap<u64> moves_;
  FlatMap<u64> unions_;
  FlatMap<u64> shifts_;
  FlatMap<u64> results_;
  std::vector<u64> results_by_level_ = std::vector<u64>(kMostLevels + 1);
};

}  // namespace retronim
