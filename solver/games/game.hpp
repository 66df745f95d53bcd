// A game says what a move is, which spaces it can be solved on, and which theorem applies.
//
// `options` is the definition. Everything else about moves is a faster description of the same
// thing, for one engine, and the tests hold it equal to `options`.
#pragma once

#include <memory>
#include <optional>

#include "solver/games/face_moves.hpp"
#include "solver/games/graph.hpp"
#include "solver/games/line_move.hpp"
#include "solver/spaces/box.hpp"
#include "solver/theory/theorem.hpp"
#include "solver/values/answer.hpp"

namespace retronim {

// A position to analyse with no table.
struct Question {
  Position position;
  Play play = Play::Normal;
  std::optional<u64> squares;  // the length of a lane, which no position shows
  std::vector<u64> max;        // the box of a rule file whose moves can raise a coordinate
};

struct Explained {
  Answer answer;
  std::string explanation;  // whole lines
};

struct RuleFile;

class Game {
 public:
  virtual ~Game() = default;

  // In the notation of the catalogue, so that it reads back as the same game.
  virtual std::string name() const = 0;

  // Throws a UsageError if the request has no meaning for this game.
  virtual std::unique_ptr<Space> space(const SpaceRequest& request) const = 0;

  // Emits each position that the mover can reach, written for the player who moves next. One may
  // be emitted twice. Parts keep their places, so the result is in the order that the user typed.
  virtual void options(const SpaceRequest& space, PositionView position,
                       PositionSink emit) const = 0;

  // A game with cycles also gives its un-moves: each position that has this one as an option.
  virtual bool has_cycles() const { return false; }
  virtual void parents(const SpaceRequest& /*space*/, PositionView /*position*/,
                       PositionSink /*emit*/) const {}

  // For the lines engine: all the moves, if they are vectors and rays.
  virtual std::optional<std::vector<LineMove>> line_moves(const Box& /*box*/) const {
    return std::nullopt;
  }

  // For the face engine.
  virtual std::optional<FaceMoves> face_moves(u64 /*heaps*/) const { return std::nullopt; }

  // A rule file may leave positions out of its space, and does not say whether it has cycles.
  virtual const RuleFile* rule_file() const { return nullptr; }
  virtual bool leaves_out() const { return false; }
  virtual bool includes(PositionView /*position*/) const { return true; }

  // For the other engines.
  virtual std::unique_ptr<Graph> graph(const Space& space) const {
    return std::make_unique<Graph>(*this, space);
  }

  // Null where none applies.
  virtual std::unique_ptr<Theorem> theorem(const Space& /*space*/, Play /*play*/) const {
    return nullptr;
  }

  // A small space that holds the position and all that can follow it. It may be too large to
  // build. Throws a UsageError if the question has no position of this game.
  virtual SpaceRequest space_around(const Question& question) const = 0;

  // A bound on how many positions can follow this one, if the game knows a better one than the size
  // of that space.
  virtual u64 most_reachable(PositionView /*position*/) const { return kHuge; }

  // Rewrites a position the way that it is shown when there is no table.
  virtual void tidy(Position& /*position*/) const {}

  // The answer where a theorem gives it at any size. space_around() has accepted the question.
  virtual std::optional<Explained> answer_by_theorem(const Question& /*question*/) const {
    return std::nullopt;
  }

  // The board, in whole lines, if the game has one and it is small enough to draw.
  virtual std::string picture(const Question& /*question*/) const { return ""; }
};

// A game with the space and the convention that it is solved for.
struct Problem {
  std::shared_ptr<const Game> game;
  std::shared_ptr<const Space> space;
  Play play = Play::Normal;
};

// Throws a UsageError that quotes the position, unless `objection` is empty.
void reject_position(const Game& game, PositionView position, const std::string& objection);

}  // namespace retronim
