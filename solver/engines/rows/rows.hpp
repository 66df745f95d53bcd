// Finds the P-positions alone, at a cost that follows the rows of the box and not its positions.
//
// Where a move lowers the last heap freely, a row has at most one P-position: its first entry that
// is no parent of an earlier one. Each P-position strikes out its parents in a few bit sets
// (strikes.hpp), so that entry is the first free bit in their union. This is the sieve by which
// Chomp and Wythoff's variants are studied, derived here from the linear cases of any game.
//
//   plan -> strikes -> sieves      scan of a line -> tiles of planes -> the list
#pragma once

#include "solver/engines/lister.hpp"
#include "solver/engines/offer.hpp"
#include "solver/moves/status_rules.hpp"

namespace retronim {

inline constexpr std::string_view kRows = "rows";

// Also for a box that is too large for any other engine, if its table is sparse. The engine then
// is a Lister too.
Offers offer_rows(const Problem& problem, const Shape& shape, const Task& task);

// In a sparse table, a move may lead to a later row as long as no P-position has such a move. If
// one turns out to have, another engine must take over.
class LeadsAhead : public UsageError {
 public:
  static constexpr const char* kCause = "a P-position has a move to a later row";

  LeadsAhead() : UsageError("the rows engine cannot do this job: {}", kCause) {}
};

// Calls `visit(position)` for each position of the box with that Grundy value. `reserve` is told
// the bytes first. Returns false, perhaps after some calls, if the game cannot be solved so.
bool list_by_rows(const Game& game, const Position& max, Play play, u64 value, const Job& job,
                  FunctionRef<void(u64)> reserve, PositionSink visit);

namespace rows {

struct RowGame {
  bool has_statuses() const { return statuses != nullptr; }

  std::vector<moves::Case> cases;
  Position max;
  moves::System hull;                            // of the valid positions
  const moves::StatusRules* statuses = nullptr;  // if they say more than that
  Play play = Play::Normal;
  bool sorted = false;  // only ascending positions are listed
  bool may_lead_ahead = false;
};

}  // namespace rows
}  // namespace retronim
