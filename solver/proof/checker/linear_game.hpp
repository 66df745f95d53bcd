// A game on all tuples of whole numbers, as linear inequalities. No box has cut its moves short.
#pragma once

#include "solver/games/game.hpp"
#include "solver/moves/cases.hpp"

namespace retronim::proof {

// A condition holds where one of its cases does.
using Cases = std::vector<moves::Case>;

struct LinearGame {
  // Throws a UsageError that says why a game has no such form.
  LinearGame(std::shared_ptr<const Game> source, std::optional<u64> heaps);

  // Where the text holds for one of those rearrangements. Throws a UsageError unless it is linear.
  Cases condition(const language::Text& text, const std::optional<std::string>& up_to = {}) const;

  size_t size() const { return coordinates.size(); }

  std::shared_ptr<const Game> game;
  std::vector<std::string> coordinates;
  Cases moves;  // the results are the target
  Cases valid = {{}};
  Cases lost;
  Cases won;
};

}  // namespace retronim::proof
