// The moves of a game on a box, as linear cases. A built-in game builds them from the pieces here,
// and a rule file gets them from its text. The recogniser and the prover read nothing else.
#pragma once

#include "solver/moves/cases.hpp"
#include "solver/moves/line_move.hpp"

namespace retronim::moves {

struct BoxMoves {
  // The results of each are its target. One with a negative entry is no move.
  std::vector<Case> cases;

  // The short form, since there are 12,870 ways to pick 8 heaps of 16. Each case then changes the
  // first k heaps, treats them alike and ignores the rest. It stands for that move on any k heaps.
  bool on_any_heaps = false;

  // The cases in full. It stops once they are more than `most`.
  std::vector<Case> spelled_out(size_t most) const;
};

// These two may throw TooLarge.
Form form_of(u64 number);
Case subtracting(const LineMove& line);

// What a move takes from one heap: nothing, any positive amount, or either.
enum class Takes : u8 { Nothing, Some, Any };

Case lowering(std::span<const Takes> heaps);

// The case in which heap `places[i]` does what heap i did. With `keeps_target`, it only stands in
// for that heap before the move, and the entries of the target stay in their order.
Case with_heaps_at(Case move, std::span<const size_t> places, bool keeps_target = false);

}  // namespace retronim::moves
