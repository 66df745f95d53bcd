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

class HeapGame : public Game {
 public:
  // For the sums engine. Emits each way to replace the heap, once.
  virtual void heap_options(u64 heap, PartsSink emit) const = 0;

  virtual bool can_split() const { return false; }

  // If it is a subtraction game, the amounts up to `limit` that a move may take.
  virtual std::optional<std::vector<Progression>> subtractions(u64 limit) const = 0;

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

  // The position with heap i replaced. Unless the game splits, the heap keeps its place even if
  // it is emptied; otherwise the result is in no particular order.
  void replace_heap(PositionView position, size_t i, Parts parts, Position& option) const;

 protected:
  // About how many steps plain_values takes.
  virtual u64 plain_cost(u64 largest) const = 0;
};

}  // namespace retronim
