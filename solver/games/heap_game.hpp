// A game whose positions are sums of heaps.
#pragma once

#include "solver/games/game.hpp"

namespace retronim {

class HeapGame : public Game {
 public:
  HeapGame(const std::string& name, HeapRules::Moves moves)
      : Game(name, {HeapRules(name, std::move(moves))}) {}

  std::unique_ptr<Space> space(const SpaceRequest& request) const override;
  void options(const SpaceRequest& space, PositionView position, PositionSink emit) const override;
  SubgameBounds bound_subgame(const Question& question) const override;
  void tidy(Position& position) const override;

 private:
  bool can_split() const { return heap_rules()->can_split(); }
};

}  // namespace retronim
