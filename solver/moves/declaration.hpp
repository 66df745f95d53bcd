// The declared moves of a game.
#pragma once

#include <mutex>

#include "solver/moves/status_rules.hpp"
#include "solver/support/errors.hpp"

namespace retronim::moves {

// A move has a target above the box.
class LeavesSpace : public UsageError {
 public:
  // That is the message without the remedy.
  explicit LeavesSpace(std::string what)
      : UsageError("{}; give --total T in place of --max, or bound the positions with `valid`",
                   what),
        fact(std::move(what)) {}

  std::string fact;
};

// `count` targets, each `step` on from the one before.
struct Targets {
  std::span<const i64> first;
  std::span<const i64> step;
  u64 count;
};

// What an option costs that its text must decide, beside one that a case gives.
inline constexpr double kCostOfTesting = 3;

class Declaration {
 public:
  // Throws a UsageError for a move that is wrong. The status rules must outlive it.
  Declaration(std::span<const std::string> moves, std::span<const std::string> coordinates,
              const StatusRules& statuses, const RuleLua* lua = nullptr);

  // The definition, for the positions up to `max`. It uses no case, unless ranges cannot bound the
  // names of some move.
  std::function<void(PositionView, PositionSink)> options_as_written(std::vector<u64> max) const;

  // The same, sooner: the loops of the cases propose values for the names, and the text decides.
  // With `only`, they are the options by that one of the statements.
  void options(PositionView position, std::span<const u64> max, PositionSink emit,
               const Statement* only = nullptr) const;

  // The same from the cases alone, as far as the moves are linear, until `take` returns false.
  // Targets may be invalid.
  void for_each_progression(PositionView position, std::span<const u64> max,
                            FunctionRef<bool(const Targets&)> take) const;

  // Roughly, in the box. One counts kCostOfTesting times unless its move is linear.
  double mean_options(std::span<const u64> max) const;

  // Emits where in a row some move can be made, as Region::along does.
  void find_movable(PositionView first, size_t axis, u64 end, std::span<const u64> max,
                    StretchSink emit) const;

  // Whether a target is within `max`. One that is not throws LeavesSpace, unless `valid` rejects
  // it.
  bool fits(PositionView position, std::span<const i64> target, std::span<const u64> max) const;

  const std::vector<Statement>& statements() const { return statements_; }
  size_t coordinates() const { return coordinates_; }
  const StatusRules& statuses() const { return statuses_; }

  // A clause that says which move is not linear, or "" if all are.
  std::string obstacle() const;

  // The first move that may raise that measure of a position, or null.
  const Statement* first_raising(const Form& measure) const;

  // Bounds on all that play can reach from the position: `valid`, and what no move raises. They
  // need not hold every heap. It may throw TooLarge.
  System bounds_from(PositionView position) const;

  // Their results are just the target. Those of a move that is not linear allow too much.
  const std::vector<Case>& cases() const { return cases_; }
  const Statement& statement_of(size_t which) const { return statements_[nests_[which].statement]; }

 private:
  struct Nest {
    size_t statement;
    Loops loops;
  };

  void add(Statement statement);
  bool may_happen(const Case& move, const System& event) const;
  template <class Visit>
  bool for_each_proposal(const Nest& nest, const Assignment& values, u64 count,
                         const Visit& visit) const;
  void offer(const Statement& move, PositionView position, const i64* variables,
             std::span<const u64> max, PositionSink emit) const;
  template <class Visit>
  void run_loops(PositionView position, std::span<const u64> max, const Statement* only,
                 const Visit& visit) const;

  size_t coordinates_;
  const StatusRules& statuses_;
  std::vector<Statement> statements_;
  std::vector<Case> cases_;
  std::vector<Nest> nests_;
  mutable std::once_flag has_movable_;
  mutable std::optional<Region> movable_;  // unless `valid` is too involved
};

}  // namespace retronim::moves
