// A game says what a move is, which spaces it can be solved on, and which theorem applies.
//
// `options` is the definition. Everything else about moves is a faster description of the same
// thing, for one engine, and the tests hold it equal to `options`.
#pragma once

#include <memory>
#include <optional>

#include "solver/games/line_move.hpp"
#include "solver/spaces/box.hpp"
#include "solver/theory/theorem.hpp"
#include "solver/values/values.hpp"

namespace retronim {

class Game {
 public:
  virtual ~Game() = default;

  // In the notation of the catalogue, so that it reads back as the same game.
  virtual std::string name() const = 0;

  // Throws a UsageError if the request has no meaning for this game.
  virtual std::unique_ptr<Space> space(const SpaceRequest& request) const = 0;

  // Emits each position that the mover can reach, written for the player who moves next. One may
  // be emitted twice. Parts keep their places, so the result is in the order that the user typed.
  virtual void options(const Space& space, PositionView position, PositionSink emit) const = 0;

  // For the lines engine: all the moves, if they are vectors and rays.
  virtual std::optional<std::vector<LineMove>> line_moves(const Box& /*box*/) const {
    return std::nullopt;
  }

  // Null where none applies.
  virtual std::unique_ptr<Theorem> theorem(const Space& /*space*/, Play /*play*/) const {
    return nullptr;
  }
};

// A game with the space and the convention that it is solved for.
struct Problem {
  std::shared_ptr<const Game> game;
  std::shared_ptr<const Space> space;
  Play play = Play::Normal;
};

}  // namespace retronim
