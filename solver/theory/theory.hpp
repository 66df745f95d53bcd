// What is known of a game apart from its rules. It serves the check of a table, and `analyze`.
// No game and no engine knows of it.
#pragma once

#include "solver/games/game.hpp"
#include "solver/theory/theorem.hpp"

namespace retronim {

struct Explained {
  Answer answer;
  std::string explanation;  // whole lines
};

// This one knows nothing.
class Theory {
 public:
  virtual ~Theory() = default;

  // Null where none applies. It must not outlive the problem's game.
  virtual std::unique_ptr<Theorem> theorem(const Problem& /*problem*/) const { return nullptr; }

  // The answer where a theorem gives it at any size. Game::bound_subgame() has accepted the
  // question.
  virtual std::optional<Explained> answer(const Question& /*question*/) const {
    return std::nullopt;
  }

  // The board, in whole lines, if the game has one and it is small enough to draw.
  virtual std::string picture(const Question& /*question*/) const { return ""; }
};

// It must not outlive the game.
std::unique_ptr<Theory> theory_of(const Game& game);

inline std::unique_ptr<Theorem> theorem_for(const Problem& problem) {
  return problem.blocks ? nullptr : theory_of(*problem.game)->theorem(problem);
}

}  // namespace retronim
