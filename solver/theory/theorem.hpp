// A theorem predicts a position's value from the position alone. Nothing here knows an engine. On a
// box, the order of the heaps must not matter to it.
#pragma once

#include <functional>
#include <memory>
#include <string>

#include "solver/spaces/space.hpp"

namespace retronim {

class SumTheorem;

class Theorem {
 public:
  virtual ~Theorem() = default;

  virtual std::string name() const = 0;

  // Whether it predicts Grundy values, and not just outcomes.
  virtual bool gives_grundy() const = 0;

  // A theorem that needs tables of its own says how large they are, and builds them in prepare().
  virtual u64 memory() const { return 0; }
  virtual void prepare() {}

  // 0 for a P-position. Otherwise the Grundy value if it gives one, else any other number.
  virtual u64 value(PositionView position) const = 0;

  virtual const SumTheorem* as_sum() const { return nullptr; }

  // The values of `length` positions from `start` on, the last entry rising by one each time.
  // A theorem overrides these where it can do a whole row faster.

  // Calls `visit(last entry)` for those that are P, in order.
  virtual void for_each_p_in_row(PositionView start, u64 length,
                                 FunctionRef<void(u64)> visit) const;

  // Position i has the bit `at + i * stride`, which is set if it is P; or out[i * stride].
  virtual void mark_p_positions(PositionView start, u64 length, u64* bits, u64 at,
                                u64 stride) const;
  virtual void grundy_values(PositionView start, u64 length, u32* out, u64 stride) const;
};

// For a single heap whose Grundy value has a formula.
std::unique_ptr<Theorem> formula_theorem(std::function<u64(u64 heap)> formula);

}  // namespace retronim
