#include "solver/theory/theorem.hpp"

#include "solver/support/bits.hpp"

namespace retronim {

void Theorem::for_each_p_in_row(PositionView start, u64 length,
                                FunctionRef<void(u64)> visit) const {
  Position position(start.begin(), start.end());
  for (u64 i = 0; i < length; ++i, ++position.back()) {
    if (value(position) == 0) visit(position.back());
  }
}

void Theorem::mark_p_positions(PositionView start, u64 length, u64* bits, u64 at,
                               u64 stride) const {
  for_each_p_in_row(start, length,
                    [&](u64 entry) { set_bit(bits, at + (entry - start.back()) * stride); });
}

void Theorem::grundy_values(PositionView start, u64 length, u32* out, u64 stride) const {
  Position position(start.begin(), start.end());
  for (u64 i = 0; i < length; ++i, ++position.back())
    out[i * stride] = static_cast<u32>(value(position));
}

std::unique_ptr<Theorem> formula_theorem(std::function<u64(u64 heap)> formula) {
  struct Formula : Theorem {
    std::function<u64(u64)> of_heap;

    std::string name() const override { return "the one-heap formula"; }
    bool gives_grundy() const override { return true; }
    u64 value(PositionView position) const override { return of_heap(position[0]); }
  };
  auto theorem = std::make_unique<Formula>();
  theorem->of_heap = std::move(formula);
  return theorem;
}

}  // namespace retronim
