// Wythoff's game: take any number from one of two heaps, or the same number from both.
#include "solver/games/catalogue.hpp"
#include "solver/theory/wythoff_pairs.hpp"

namespace retronim {
namespace {

class Wythoff : public Game {
 public:
  std::string name() const override { return "wythoff"; }

  std::unique_ptr<Space> space(const SpaceRequest& request) const override {
    request.allow_only({"--heaps", "--max"}, name());
    return std::make_unique<Box>(requested_bounds(request, 2, name()));
  }

  void options(const Space& /*space*/, PositionView position, PositionSink emit) const override {
    const u64 x = position[0];
    const u64 y = position[1];
    for (u64 take = 1; take <= x; ++take) emit(std::array{x - take, y});
    for (u64 take = 1; take <= y; ++take) emit(std::array{x, y - take});
    for (u64 take = 1; take <= std::min(x, y); ++take) emit(std::array{x - take, y - take});
  }

  std::optional<std::vector<LineMove>> line_moves(const Box& /*box*/) const override {
    return std::vector{LineMove::ray({1, 0}), LineMove::ray({0, 1}), LineMove::ray({1, 1})};
  }

  std::unique_ptr<Theorem> theorem(const Space& /*space*/, Play play) const override {
    return wythoff_theorem(play);
  }
};

}  // namespace

std::unique_ptr<Game> make_wythoff(std::string_view /*argument*/) {
  return std::make_unique<Wythoff>();
}

}  // namespace retronim
