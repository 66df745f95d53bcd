#include "solver/engines/engine.hpp"

#include "solver/support/errors.hpp"

namespace retronim {

void check_value_bound(Column column, u64 largest) {
  if (largest <= (u64{1} << 31) - 4) return;  // a liking needs a spare bit
  throw UsageError(
      "{} could reach 2^31 in this space, which is the limit; --values outcome has none",
      name_of(column));
}

}  // namespace retronim
