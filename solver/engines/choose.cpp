#include "solver/engines/engine.hpp"
#include "solver/engines/lines/lines.hpp"
#include "solver/games/game.hpp"
#include "solver/support/errors.hpp"

namespace retronim {

std::unique_ptr<Engine> choose_engine(const Game& game, const Space& space, const Task& task) {
  if (const auto* box = dynamic_cast<const Box*>(&space)) {
    if (const auto moves = game.line_moves(*box)) return make_lines_engine(*box, *moves, task);
  }
  throw UsageError("no engine solves {} on this space", game.name());
}

}  // namespace retronim
