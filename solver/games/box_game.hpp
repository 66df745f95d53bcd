// What the games that are played only on boxes have in common.
#pragma once

#include "solver/games/game.hpp"
#include "solver/moves/box_moves.hpp"

namespace retronim {

class BoxGame : public Game {
 public:
  using Game::Game;
  BoxGame(std::string name, std::function<moves::BoxMoves(u64 heaps)> cases)
      : Game(std::move(name), {OnCases{{}, std::move(cases)}}) {}

  std::unique_ptr<Space> space(const SpaceRequest& request) const override;
  SubgameBounds bound_subgame(const Question& question) const override;

 protected:
  // If the game does not fix the number of heaps, the user must give it.
  virtual std::optional<u64> fixed_heaps() const { return std::nullopt; }
  virtual u64 least_heaps() const { return 1; }
  virtual bool interchangeable(u64 /*heaps*/) const { return true; }
};

// The K of moore:K and its like.
u64 parse_heap_count(std::string_view text, std::string_view family);

}  // namespace retronim
