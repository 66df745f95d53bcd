// Wythoff's game: take any number from one of two heaps, or the same number from both.
#include "solver/games/box_game.hpp"
#include "solver/games/catalogue.hpp"
#include "solver/support/errors.hpp"
#include "solver/theory/wythoff_pairs.hpp"

namespace retronim {
namespace {

class Wythoff : public BoxGame {
 public:
  std::string name() const override { return "wythoff"; }

  void options(const SpaceRequest& /*space*/, PositionView position,
               PositionSink emit) const override {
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

  // Each row, column and diagonal holds just one P-position.
  std::optional<Explained> answer_by_theorem(const Question& question) const override {
    const u64 x = question.position[0];
    const u64 y = question.position[1];
    const u64 difference = std::max(x, y) - std::min(x, y);
    const u64 smaller = wythoff_smaller(difference, question.play);
    const u64 for_x = wythoff_partner(x, question.play);
    const u64 for_y = wythoff_partner(y, question.play);
    Explained result{{question.position, for_x == y ? Outcome::P : Outcome::N}};
    std::vector<Position>& moves = result.answer.winning_moves;
    if (for_x < y) moves.push_back({x, for_x});
    if (for_y < x) moves.push_back({for_y, y});
    if (const u64 take = saturating_sub(std::min(x, y), smaller); take > 0)
      moves.push_back({x - take, y - take});
    result.explanation = fmt::format(
        "The mover loses just when the smaller heap is floor(n phi), where n is the difference{}.\n"
        "  difference {} goes with a smaller heap of {}\n  heap {} goes with {}\n  heap {} goes "
        "with {}\n",
        question.play == Play::Misere ? ";\nbut in misere play 0,1 and 2,2 replace 0,0 and 1,2"
                                      : "",
        difference, smaller, x, for_x, y, for_y);
    return result;
  }

 private:
  std::optional<u64> fixed_heaps() const override { return 2; }
};

}  // namespace

std::unique_ptr<Game> make_wythoff(std::string_view /*argument*/) {
  return std::make_unique<Wythoff>();
}

}  // namespace retronim
