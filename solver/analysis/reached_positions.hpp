// The positions that play reaches from one, in a game on a box that no box is known to hold.
//
// They get numbers as they are found. The moves are not kept, but asked for again by the engine.
#pragma once

#include "solver/engines/engine.hpp"
#include "solver/spaces/list_set.hpp"

namespace retronim {

class ReachedPositions {
 public:
  // Throws a UsageError if they are too many, as they are if play can go on growing.
  ReachedPositions(const Game& game, const Position& from, const Job& job);

  Index number_of(PositionView position) const;
  u64 memory() const { return 2 * found_.bytes(); }

  // On `numbers`. It must not outlive this.
  std::unique_ptr<Engine> engine(const Task& task) const;

  const SpaceRequest unbounded;  // what to ask the game's options for
  std::shared_ptr<const Box> numbers;

 private:
  class Moves;

  const Game& game_;
  ListSet found_;
};

}  // namespace retronim
