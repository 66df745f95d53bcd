// The mex rule of misère play, which shows that a heap adds nothing to a quotient.
//
// Let X be a sum that has a move. Suppose that beside any other sum, the heap has a move to a
// P-position if X has one, and none if the whole is P with X. Then the heap plays as X everywhere.
#pragma once

#include <map>

#include "solver/misere/monoid.hpp"
#include "solver/misere/sum_sets.hpp"

namespace retronim {

// A sum of two earlier heaps, either of which may be heap 0.
struct StandIn {
  u32 first = 0;
  u32 second = 0;
};

class MexRule {
 public:
  // All three must outlive it. `elements` may grow, but nothing may change.
  MexRule(const HeapOptions& options, const Monoid& monoid, const std::vector<Element>& elements)
      : options_(options), monoid_(monoid), elements_(elements), p_with_(monoid.order()) {}

  // A stand-in whose first heap is 0 or among `firsts`, if there is one.
  std::optional<StandIn> find(u64 heap, std::span<const u32> firsts, const Job& job);

  bool accepts(u64 heap, StandIn sum, const Job& job);

 private:
  using Elements = std::vector<Element>;  // ascending

  // Heaps whose options have the same elements.
  struct Kind {
    u32 first_heap;
    const Elements* options;
  };

  // For each element, whether a heap has a move to a P-position when that is the rest of the sum.
  using Wins = std::vector<u8>;

  const Kind& kind_of(u64 heap, const Job& job);
  Wins wins_of(const Kind& kind);
  bool accepts(const Wins& wins, StandIn sum);
  const Elements& p_with(Element x);

  const HeapOptions& options_;
  const Monoid& monoid_;
  const std::vector<Element>& elements_;
  std::map<Elements, u32> numbers_;  // of the kinds
  std::vector<Kind> kinds_;
  std::vector<u32> heaps_;                       // their kinds
  std::vector<std::optional<Elements>> p_with_;  // those whose product with each element is in P
};

}  // namespace retronim
