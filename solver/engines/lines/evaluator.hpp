// An evaluator computes one kind of value for the lines engine. It owns the summaries of the lines.
#pragma once

#include <memory>

#include "solver/engines/lines/tile.hpp"
#include "solver/support/bit_range.hpp"

namespace retronim::lines {

class Evaluator {
 public:
  virtual ~Evaluator() = default;

  // Of the values that it keeps in the window, in bits.
  virtual unsigned width() const = 0;

  // These two follow the plan's current numbering of the lines.
  virtual u64 memory() const = 0;
  virtual void allocate() = 0;

  // The summaries lie in some arrays, each with a fixed number of bits for a line. The number of
  // arrays in use may grow, through solve() or use_arrays().
  virtual u64 arrays() const { return 1; }
  virtual void use_arrays(u64 /*count*/) {}

  // Of some lines, all of row rays or all of others.
  virtual BitRange summaries(u64 array, u64 first_line, u64 lines) const = 0;

  // Fills in the tile's part of `window`. Tiles that share no line may run at once.
  virtual void solve(const Tile& tile, u8* window) = 0;

  // Turns part of the window into the values of a column. `origin` is as in Tile.
  virtual void read(const u8* window, u64 origin, Column column, Index first, u64 count,
                    Values& out) const = 0;
};

// What the Grundy evaluator keeps for a position that is left out. No mex comes near it.
inline u64 absent_grundy(const Plan& plan) { return plan.most_options + 3; }

// The arguments must outlive the evaluator.
std::unique_ptr<Evaluator> make_count_evaluator(const Plan& plan, const ParentMarks& marks);
std::unique_ptr<Evaluator> make_outcome_evaluator(const Plan& plan);
std::unique_ptr<Evaluator> make_grundy_evaluator(const Plan& plan);
std::unique_ptr<Evaluator> make_remoteness_evaluator(const Plan& plan);

}  // namespace retronim::lines
