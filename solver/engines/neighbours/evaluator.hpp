// An evaluator keeps one kind of value for the neighbours engine, and the summaries that give it.
#pragma once

#include "solver/engines/neighbours/piece.hpp"
#include "solver/values/definition.hpp"

namespace retronim::neighbours {

// A Grundy value is too large for the summaries. Nothing is amiss: after Evaluator::grow(), the
// same positions can be solved again.
struct Outgrown {};

// An infinite Grundy value is kept with a bit for each value below this that its options have.
inline constexpr u32 kSmallValues = 5;

// What one thread keeps for an evaluator.
struct RowSummaries {
  std::vector<u64> words;
  bool continues = false;  // the next piece follows the last in its row
};

class Evaluator {
 public:
  virtual ~Evaluator() = default;

  virtual u64 memory() const = 0;
  virtual std::string_view memory_caveat() const { return ""; }
  virtual void allocate() = 0;

  // `other_memory` counts against the job's limit.
  virtual void grow(u64 other_memory, const Job& job) = 0;

  // Pieces of one front may be solved at once. If it is stopped, it can be called again. It leaves
  // to `solve_plainly(offset)` what summaries cannot decide.
  virtual void solve(const Piece& piece, RowSummaries& own, const Job& job,
                     FunctionRef<void(u64)> solve_plainly) = 0;

  // Of its own kind alone. A value must have passed check_room(), which may throw Outgrown.
  virtual bool is_solved(Index place) const = 0;
  virtual void get(Index place, Value& value) const = 0;
  virtual void check_room(const Value& value) const = 0;
  virtual void set(Index place, const Value& value, u32 small_options) = 0;

  // Its own column, or outcomes, of the positions of the box.
  virtual void read(Column column, Index first, u64 count, Values& out) const = 0;

  virtual void checkpoint(Archive& archive) = 0;
};

// The plan must outlive it.
std::unique_ptr<Evaluator> make_evaluator(const Plan& plan, Column column);

}  // namespace retronim::neighbours
