// The amounts that a move of a subtraction game may take: a finite or infinite set of positive
// integers.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "solver/support/function_ref.hpp"
#include "solver/support/interval.hpp"

namespace retronim {

class Amounts {
 public:
  struct Family;

  // Of the amounts that ranges with a step stand for.
  static constexpr u64 kMostStepped = u64{1} << 20;

  // Every positive amount, as in Nim.
  static Amounts all() { return Amounts().complement(); }

  // The intervals may overlap, and be in any order.
  static Amounts of(std::vector<Interval> list);

  // Reads a union such as "1,3,4", "{1..5,9}", "1..99..2" or "1,primes". `what` starts the error
  // messages.
  static Amounts parse(std::string_view text, std::string_view what);

  // Whether `parse` knows it as the name of a family.
  static bool is_family(std::string_view name);

  Amounts complement() const;

  // The list as `parse` reads it, in a fixed order. The same for the complement.
  const std::string& list() const { return text_; }

  bool is_complement() const { return complement_; }

  // The largest amount of the list, or 0 if it is empty. A family has none.
  std::optional<u64> largest_listed() const {
    if (!families_.empty()) return std::nullopt;
    return listed_.empty() ? 0 : listed_.back().high;
  }

  // The amounts that are at most `limit`, as ascending intervals with gaps between them.
  void for_each_up_to(u64 limit, FunctionRef<void(Interval)> visit) const;
  std::vector<Interval> up_to(u64 limit) const;

 private:
  std::vector<Interval> listed_;
  std::vector<const Family*> families_;  // the densest first
  std::string text_;
  bool complement_ = false;
};

}  // namespace retronim
