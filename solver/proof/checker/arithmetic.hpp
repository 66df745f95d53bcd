// Automata for linear inequalities over the whole numbers from 0, and numbers as words.
#pragma once

#include "solver/moves/linear.hpp"
#include "solver/proof/checker/numeration.hpp"
#include "solver/proof/checker/relation.hpp"

namespace retronim::proof {

// All tuples: the words whose every track is a numeral.
Automaton numerals(const Numeration& numeration, size_t tracks, Budget& budget);

// The values of `kept` for which the other variables can be chosen so that the system holds.
Relation solutions(const moves::System& system, const Tracks& kept, const Numeration& numeration,
                   Budget& budget);

// The shortest word for a position. `places` are those of the numeration.
Word word_of(PositionView position, std::span<const u64> places, const Alphabet& alphabet);

// The numbers on its tracks, in decimal, since they may have any size.
std::vector<std::string> entries_of(const Word& word, const Numeration& numeration,
                                    const Alphabet& alphabet);

}  // namespace retronim::proof
