// The rules of a game in which a move changes one heap and ignores the others. A position is then
// a sum of heaps.
#pragma once

#include <variant>

#include "solver/games/amounts.hpp"
#include "solver/games/code.hpp"
#include "solver/games/part_moves.hpp"
#include "solver/spaces/space.hpp"

namespace retronim {

namespace moves {
struct BoxMoves;
}

// The amounts first, first + step, .., `count` in all.
struct Progression {
  u64 first = 0;
  u64 step = 1;
  u64 count = 1;
};

// Which amounts a move may remove, far out.
struct Reach {
  enum Kind : u8 {
    Finite,     // none above `amount`
    AllBeyond,  // a subtraction game that allows all above `amount`
    Other,
  };
  Kind kind = Other;
  u64 amount = 0;
};

// A user's own function. Each heap that a move leaves is below the old one, but together they may
// be more. An option may come twice.
struct OwnHeapMoves {
  HeapOptions options;
  bool can_split = false;
};

class HeapRules {
 public:
  using Moves = std::variant<Amounts, Code, OwnHeapMoves>;

  HeapRules(std::string name, Moves moves);

  const std::string& name() const { return name_; }

  // How the moves are given. Two of these are null.
  const Amounts* amounts() const { return std::get_if<Amounts>(&moves_); }
  const Code* code() const { return std::get_if<Code>(&moves_); }
  const OwnHeapMoves* own() const { return std::get_if<OwnHeapMoves>(&moves_); }

  // Emits each way to replace the heap.
  void heap_options(u64 heap, PartsSink emit) const;

  // The same as a function, which must not outlive the rules.
  HeapOptions as_function() const { return std::bind_front(&HeapRules::heap_options, this); }

  // The options of a sum of heaps.
  void options(PositionView position, PositionSink emit) const;

  // The position with heap i replaced. An emptied heap keeps its place, and parts go to the end.
  static void replace_heap(PositionView position, size_t i, Parts parts, Position& option);

  bool can_split() const { return can_split_; }

  // Whether a move is just the taking of an allowed amount. A code of 0s and 3s is such a game.
  bool is_subtraction() const;

  // For a subtraction game: the amounts up to `limit`.
  void for_each_subtraction(u64 limit, FunctionRef<void(Progression)> visit) const;
  std::vector<Progression> subtractions(u64 limit) const;

  // How many those are; 0 for any other game.
  u64 count_runs(u64 limit) const;

  // For a subtraction game on heaps with those bounds. It must not outlive the rules.
  PartMoves as_parts(const std::vector<u64>& max, bool sorted) const;

  // For a code that cannot split, or amounts of which none is a family. It stops once the cases are
  // more than `most`, and may throw TooLarge.
  moves::BoxMoves as_cases(u64 heaps, size_t most) const;

  Reach reach() const;

  // Whether a move may remove that many and leave the rest, if any, as one heap.
  bool may_take(u64 amount) const;

 private:
  static constexpr u64 kSmallHeap = 1U << 14;

  std::string name_;
  Moves moves_;
  bool can_split_;
  std::vector<Interval> small_;  // the amounts up to kSmallHeap, which are asked about most
};

}  // namespace retronim
