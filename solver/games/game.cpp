#include "solver/games/game.hpp"

#include "solver/support/errors.hpp"
#include "solver/support/text.hpp"

namespace retronim {

void reject_position(const Game& game, PositionView position, const std::string& objection) {
  if (objection.empty()) return;
  throw UsageError("{} is no position of {}: {}", quote(format_position(position)), game.name(),
                   objection);
}

}  // namespace retronim
