// All that is worked out before the rows are taken.
#pragma once

#include "solver/engines/rows/rows.hpp"
#include "solver/engines/rows/sieve.hpp"

namespace retronim::rows {

// Why a game cannot be solved by rows.
struct Obstacle {
  const char* cause;           // a clause; with a move, it goes on from "the move .."
  std::optional<size_t> move;  // the number of a case
};

// The ways to lay rows through that box, the best first.
std::vector<Axes> axes_for(const Position& max);

struct Plan {
  // Throws an Obstacle or TooLarge.
  Plan(const RowGame& played, Axes chosen);
  Plan(const Plan&) = delete;

  bool has_statuses() const { return statuses != nullptr; }

  bool has_at_most_one_in_row() const {
    return ends_at_first && !(has_statuses() && statuses->lost);
  }

  // Of one core, roughly.
  double seconds() const;

  Axes axes;
  const moves::StatusRules* statuses;  // null if the region says all
  Play play;
  bool sorted;

  moves::System region;
  std::optional<moves::Loops> rows;  // over all axes but the last
  moves::System entries;             // the region's bounds on the last
  u64 row_count = 0;                 // upper bounds
  u64 rows_in_plane = 0;

  // Whether a move lowers the last axis freely, so that no P-position follows another in its row,
  // unless `lost` says so.
  bool ends_at_first = false;

  std::vector<Strike> strikes;
  std::vector<moves::Loops> looked_up;  // as in Strikes

  // First the unguarded ones, then the others that rows cross, and then those of faces, each after
  // its heir.
  std::vector<SieveShape> sieves;
  size_t unguarded = 0;
  size_t crossed = 0;

  bool is_monotone = false;  // as in Strikes

  // Rows so long that whole stretches of a sieve must be skipped, and not scanned.
  bool has_long_rows = false;

  std::vector<moves::Loops> options;  // of a position, in misère play
  std::vector<moves::Loops> ahead;    // those that come no earlier than the position

 private:
  void bound_region(const moves::System& hull);
  std::vector<std::pair<size_t, moves::Case>> split_by_order(const std::vector<moves::Case>& cases,
                                                             bool may_lead_ahead);
  u64 farthest_entry(const std::vector<std::pair<size_t, moves::Case>>& pieces) const;
  void take(Strikes found);
};

}  // namespace retronim::rows
