// The XOR theory.
//
// Normal play (Bouton 1901; Sprague 1935, Grundy 1939): the Grundy value of a sum is the XOR of the
// values of its parts. In Nim a heap's value is its size.
//
// Misère play of Nim (Bouton) and of subtraction games (Ferguson 1974): the same, but XOR 1 when
// every part has the value 0 or 1.
#pragma once

#include <functional>
#include <memory>

#include "solver/theory/theorem.hpp"
#include "solver/values/values.hpp"

namespace retronim {

// The value of a sum, from the normal-play values of its parts.
class NimSum {
 public:
  void add(u64 part) {
    xor_ ^= part;
    any_ |= part;
  }

  u64 value(Play play) const { return play == Play::Misere && any_ <= 1 ? xor_ ^ 1 : xor_; }

 private:
  u64 xor_ = 0;
  u64 any_ = 0;
};

std::unique_ptr<Theorem> nim_theorem(Play play);

// For sums of heaps up to `largest_heap`. `one_heap` computes the normal-play values of the single
// heaps 0..largest_heap, by means that no engine shares.
std::unique_ptr<Theorem> heap_sum_theorem(Play play, u64 largest_heap,
                                          std::function<std::vector<u32>()> one_heap);

}  // namespace retronim
