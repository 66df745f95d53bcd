// Games in which a move changes one heap and ignores the others. A position is then a sum of heaps.
#pragma once

#include "solver/games/code.hpp"
#include "solver/games/game.hpp"

namespace retronim {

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

class HeapGame : public Game {
 public:
  // Emits each way to replace the heap, once.
  virtual void heap_options(u64 heap, PartsSink emit) const = 0;

  // The same as a function, which must not outlive the game.
  HeapOptions rules() const {
    return [this](u64 heap, PartsSink emit) { heap_options(heap, emit); };
  }

  virtual bool can_split() const { return false; }

  // If it is a subtraction game, the amounts up to `limit` that a move may take.
  virtual std::optional<std::vector<Progression>> subtractions(u64 limit) const = 0;

  virtual Reach reach() const = 0;

  // Whether a move may remove that many and leave the rest, if any, as one heap.
  virtual bool may_take(u64 amount) const = 0;

  // A heap's normal-play value, if a theorem gives it. Then it is within 1 of the heap.
  virtual std::optional<u64> formula_value(u64 /*heap*/) const { return std::nullopt; }

  // The normal-play values of the heaps 0..largest, for the theory, by means that no engine shares.
  virtual std::vector<u32> plain_values(u64 largest) const;

  std::unique_ptr<Space> space(const SpaceRequest& request) const override;
  void options(const SpaceRequest& space, PositionView position, PositionSink emit) const override;
  std::optional<std::vector<LineMove>> line_moves(const Box& box) const override;
  std::unique_ptr<Graph> graph(const Space& space) const override;
  std::unique_ptr<Theorem> theorem(const Space& space, Play play) const override;
  SpaceRequest space_around(const Question& question) const override;
  u64 most_reachable(PositionView position) const override;
  void tidy(Position& position) const override;

  // Offers the heap's options to `take`, which says whether it has what it needs. A heap with too
  // many is then cut short, and the result is false.
  bool for_each_option_within_reason(u64 heap, FunctionRef<bool(Parts)> take) const;

  // Whether a table of this space holds single heaps whose options are sums, and so not in it.
  static bool is_sequence(const Game& game, const Space& space);

  // The position with heap i replaced. Unless the game splits, the heap keeps its place even if
  // it is emptied; otherwise the result is in no particular order.
  void replace_heap(PositionView position, size_t i, Parts parts, Position& option) const;

 protected:
  // About how many steps plain_values takes.
  virtual u64 plain_cost(u64 largest) const = 0;
};

// Throws a UsageError if it is none.
std::shared_ptr<const HeapGame> as_heap_game(const std::shared_ptr<const Game>& game);

}  // namespace retronim
