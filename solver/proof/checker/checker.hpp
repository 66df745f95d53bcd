// Decides whether an automaton has just the positions of one Grundy value, for all sizes. It trusts
// no table and no learner. `proved` rests on this folder, and on the linear cases that language/
// and moves/ make of the rules and the claim.
//
// If play always ends, then by induction just one set P obeys the rule "a position is in P if and
// only if no move leads from it into P". The positions of value g obey the same rule among those
// that have no lower value. Sets and moves are automata, so the rule can be tested outright.
#pragma once

#include "solver/proof/checker/numeration.hpp"
#include "solver/proof/checker/stages.hpp"

namespace retronim::proof {

// Moves as automata.
class Moves {
 public:
  Moves(const Cases& cases, const Numeration& numeration, Budget& budget);

  // Gives, move by move, the tuples from which it leads into `set`, until `visit` returns false.
  void for_each_preimage(const Automaton& set, Budget& budget,
                         FunctionRef<bool(const Automaton&)> visit) const;

  // Their union.
  Automaton preimage(const Automaton& set, Budget& budget) const;

 private:
  StagedMoves staged_;
  std::vector<Relation> relations_;
};

class Checker {
 public:
  // Throws a UsageError unless it can show that play ends.
  Checker(const LinearGame& game, Play play, const Numeration& numeration, Budget& budget);

  // The positions of the game that meet a condition, or that an automaton accepts.
  Automaton positions(const Cases& condition, Budget& budget) const;
  Automaton positions(const Automaton& words, Budget& budget) const;

  // A position where the claim contradicts its own values for the options. If there is none, the
  // claim is proved for the value proved().size(), and joins those. It must be from positions().
  std::optional<Word> refute(const Automaton& claim, Budget& budget);

  // For the values 0, 1, ..
  const std::vector<Automaton>& proved() const { return proved_; }

  const Automaton& all_positions() const { return valid_; }

 private:
  std::optional<Word> refute_on_bare_lines(const Automaton& claim, Budget& budget) const;
  void check_play_ends(const LinearGame& game, Budget& budget) const;

  Numeration numeration_;
  Moves moves_;
  Automaton valid_;
  std::array<Automaton, 2> ended_;  // where play is over, with the value 0 or 1
  Automaton open_;                  // the other positions, less those of the proved values
  std::vector<Automaton> proved_;
};

}  // namespace retronim::proof
