// A finite commutative monoid with a chosen subset P, given by how its generators multiply.
//
// Each element has a least word in the generators a, b, c, .., where the exponent of the last one
// counts most. Elements are numbered in the order of those words, so 0 is the identity, and what
// the first few generators generate comes first.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "solver/support/archive.hpp"
#include "solver/support/function_ref.hpp"

namespace retronim {

using Element = u32;

class Monoid {
 public:
  // The trivial one, with an empty P.
  Monoid() = default;

  // The monoid that acts on some things, which the caller names as it likes. `step(thing, i)`
  // multiplies one by candidate i. Candidates that those before them generate are passed over.
  struct Source {
    u32 identity;
    u64 candidates;
    FunctionRef<u32(u32, u64)> step;
    FunctionRef<bool(u32)> is_p;
  };

  // Sets elements[i] to the element of candidate i. `found` is told the order as it grows.
  Monoid(const Source& source, std::vector<Element>& elements, FunctionRef<void(u64)> found);

  u64 order() const { return is_p_.size(); }
  u64 generators() const { return generators_; }
  bool is_p(Element x) const { return is_p_[x] != 0; }
  u64 p_count() const;

  Element times_generator(Element x, u64 generator) const {
    return times_[x * generators_ + generator];
  }

  Element times(Element x, Element y) const {
    for (; y != 0; y = words_[y].rest) x = times_generator(x, words_[y].last);
    return x;
  }

  // The products of x with every element.
  std::vector<Element> row(Element x) const;

  // Of the least word.
  std::vector<u64> exponents(Element x) const;

  // "1", "a", "ab^2". The generators after z are a1, b1, ..
  std::string name(Element x) const { return word_name(exponents(x)); }
  static std::string word_name(std::span<const u64> exponents);

  // Equations such as "b^3=b". They turn any word into the least one, and none can be left out of
  // that.
  std::vector<std::string> relations() const;

  void checkpoint(Archive& archive);

 private:
  // The least word is that of `rest`, times its last generator.
  struct Word {
    Element rest = 0;
    u32 last = 0;
  };

  u64 generators_ = 0;
  std::vector<Word> words_ = {{}};
  std::vector<u8> is_p_ = {0};
  std::vector<Element> times_;
};

}  // namespace retronim
