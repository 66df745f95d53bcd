#pragma once

#include <optional>

#include "solver/spaces/space.hpp"
#include "solver/values/values.hpp"

namespace retronim {

// What a user is told about one position.
struct Answer {
  Position position;
  Outcome outcome = Outcome::N;
  std::optional<u64> grundy;
  std::optional<u64> remoteness;
  std::vector<Position> winning_moves;  // the P-positions one move away, each once
};

}  // namespace retronim
