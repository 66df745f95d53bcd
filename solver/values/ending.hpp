// What the end of play is worth, and how many options may be forbidden. This is all that an engine
// knows of the convention.
#pragma once

#include <optional>

#include "solver/values/values.hpp"

namespace retronim {

// What a game may say of a position outright. Where it is lost or won for the mover, it has no
// moves.
enum class PositionStatus : u8 { Playing, Lost, Won, Absent };

class Ending {
 public:
  constexpr Ending(Play play = Play::Normal, std::optional<u64> blocks = {})
      : won_(play == Play::Misere), blocks_(blocks) {}

  // As it applies to a position with that status.
  constexpr Ending at(PositionStatus status) const {
    if (status == PositionStatus::Lost) return Play::Normal;
    return status == PositionStatus::Won ? Play::Misere : *this;
  }

  // Before each move the opponent may forbid so many options. A position is then P unless more of
  // its options are.
  constexpr std::optional<u64> blocks() const { return blocks_; }

  constexpr Play play() const { return won_ ? Play::Misere : Play::Normal; }

  // Whether the player who cannot move has won.
  constexpr bool is_won() const { return won_; }

  constexpr Outcome outcome() const { return won_ ? Outcome::N : Outcome::P; }
  constexpr u32 grundy() const { return won_ ? 1 : 0; }

  // Of a position from which best play ends after so many moves.
  constexpr Outcome outcome_before(u64 moves) const {
    return (moves % 2 == 0) == won_ ? Outcome::N : Outcome::P;
  }

 private:
  bool won_;
  std::optional<u64> blocks_;
};

}  // namespace retronim
