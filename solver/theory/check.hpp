// Holds computed values against a theorem, position by position.
#pragma once

#include <algorithm>

#include "solver/theory/run_predictor.hpp"
#include "solver/values/values.hpp"

namespace retronim {

// The result of comparing some positions. Tallies of separate blocks add up in any order.
struct Tally {
  u64 checked = 0;
  u64 mismatches = 0;
  Index first_mismatch = kHuge;

  void add_mismatch(Index index) {
    ++mismatches;
    first_mismatch = std::min(first_mismatch, index);
  }

  void operator+=(const Tally& other) {
    checked += other.checked;
    mismatches += other.mismatches;
    first_mismatch = std::min(first_mismatch, other.first_mismatch);
  }
};

// What one thread keeps from block to block, for one theorem on one space.
struct CheckScratch {
  Values values;
  Values outcomes;
  RunPredictor runs;
};

// Compares the block's outcomes, and its Grundy values if both sides have them.
Tally check_block(const Theorem& theorem, const Space& space, const Block& block,
                  CheckScratch& scratch);

// What a table records of its check.
struct Verdict {
  std::string name;  // empty where no theorem applies
  u128 checked = 0;
  u64 mismatches = 0;
  std::string first_mismatch;  // a position

  Verdict() = default;
  Verdict(const Theorem& theorem, const Space& space, const Tally& tally);

  bool operator==(const Verdict&) const = default;

  std::string_view status() const {
    if (name.empty()) return "none";
    return mismatches == 0 ? "verified" : "failed";
  }
};

}  // namespace retronim
