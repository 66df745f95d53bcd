// Wythoff's game: take any number from one of two heaps, or the same number from both.
#include "solver/games/box_game.hpp"
#include "solver/games/catalogue.hpp"

namespace retronim {
namespace {

moves::BoxMoves three_rays(u64 /*heaps*/) {
  using moves::subtracting;
  return {{subtracting(LineMove::ray({1, 0})), subtracting(LineMove::ray({0, 1})),
           subtracting(LineMove::ray({1, 1}))}};
}

class Wythoff : public BoxGame {
 public:
  Wythoff() : BoxGame("wythoff", three_rays) {}

  void options(const SpaceRequest& /*space*/, PositionView position,
               PositionSink emit) const override {
    const u64 x = position[0];
    const u64 y = position[1];
    for (u64 take = 1; take <= x; ++take) emit(std::array{x - take, y});
    for (u64 take = 1; take <= y; ++take) emit(std::array{x, y - take});
    for (u64 take = 1; take <= std::min(x, y); ++take) emit(std::array{x - take, y - take});
  }

 private:
  std::optional<u64> fixed_heaps() const override { return 2; }
};

}  // namespace

std::unique_ptr<Game> make_wythoff(std::string_view /*argument*/) {
  return std::make_unique<Wythoff>();
}

}  // namespace retronim
