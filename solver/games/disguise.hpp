// Games that are Nim in disguise: each position hides some Nim heaps. A move may raise one, but the
// opponent can then undo it. The disguise serves the theory and `analyze`, never an engine.
#pragma once

#include "solver/games/game.hpp"

namespace retronim {

class Disguise : public Game {
 public:
  std::unique_ptr<Theorem> theorem(const Space& space, Play play) const override;
  std::optional<Explained> answer_by_theorem(const Question& question) const override;

 protected:
  enum class Agreement : u8 { None, Outcomes, GrundyValues };

  // How far the game agrees with Nim on its hidden heaps.
  virtual Agreement agreement(Play play) const = 0;

  // Completes "Nim on ..": "the gaps".
  virtual std::string_view what_is_hidden() const = 0;

  // `squares` is the length of a lane, where there are lanes.
  virtual void hidden_heaps(PositionView position, u64 squares, Position& heaps) const = 0;

  // Emits the moves that turn hidden heap i into `target`, which it is not.
  virtual void moves_to(PositionView position, u64 squares, size_t i, u64 target,
                        PositionSink emit) const = 0;

 private:
  class HiddenNim;
};

}  // namespace retronim
