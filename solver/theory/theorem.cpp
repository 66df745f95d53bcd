#include "solver/theory/theorem.hpp"

#include "solver/support/bits.hpp"

namespace retronim {

void Theorem::mark_p_positions(PositionView start, u64 length, u64* bits, u64 at) const {
  Position position(start.begin(), start.end());
  for (u64 i = 0; i < length; ++i, ++position.back()) {
    if (value(position) == 0) set_bit(bits, at + i);
  }
}

void Theorem::grundy_values(PositionView start, u64 length, u32* out) const {
  Position position(start.begin(), start.end());
  for (u64 i = 0; i < length; ++i, ++position.back()) out[i] = static_cast<u32>(value(position));
}

}  // namespace retronim
