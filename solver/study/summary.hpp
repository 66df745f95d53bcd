// What is known of a table once all its values have been seen.
#pragma once

#include "solver/theory/check.hpp"

namespace retronim {

struct ColumnSummary {
  u64 largest = 0;  // of the values that are not missing
  bool has_missing = false;
  std::string digest;  // empty if the table lacks the column
};

struct Summary {
  u128 positions = 0;  // not counting what a game leaves out of its space
  u64 p_positions = 0;
  u64 draws = 0;
  PerColumn<ColumnSummary> columns;
  std::string digest;
  Verdict theory;
  u64 infinite = 0;  // the positions whose Grundy value is

  Columns stored() const {
    return {true, !columns.grundy.digest.empty(), !columns.remoteness.digest.empty()};
  }
};

}  // namespace retronim
