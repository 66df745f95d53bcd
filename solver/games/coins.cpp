// Coins on a strip: a move slides one toward square 1, never onto or past another. If there is a
// pocket beyond square 1, the front coin may drop into it.
#include "solver/games/catalogue.hpp"
#include "solver/spaces/strip.hpp"
#include "solver/support/errors.hpp"

namespace retronim {
namespace {

Position ascending(PositionView position) {
  Position coins(position.begin(), position.end());
  std::ranges::sort(coins);
  return coins;
}

class Coins : public Game {
 public:
  explicit Coins(bool pocket)
      : Game(pocket ? "pocket" : "silver-dollar", {OnStrip{pocket}}), pocket_(pocket) {}

  std::unique_ptr<Space> space(const SpaceRequest& request) const override {
    request.allow_only({"--squares", "--coins"}, name());
    if (!request.squares) throw UsageError("{} needs a strip, such as --squares 12", name());
    return std::make_unique<Strip>(*request.squares, request.coins.value_or(kHuge));
  }

  void options(const SpaceRequest& /*space*/, PositionView position,
               PositionSink emit) const override {
    Position coins = ascending(position);
    for (size_t i = 0; i < coins.size(); ++i) {
      const u64 from = coins[i];
      for (coins[i] = i == 0 ? 1 : coins[i - 1] + 1; coins[i] < from; ++coins[i]) emit(coins);
    }
    if (pocket_ && !coins.empty()) emit(std::span(coins).subspan(1));
  }

  // Coin i has only as many places as it has empty squares before it, and the pocket.
  SubgameBounds bound_subgame(const Question& question) const override {
    const Position coins = ascending(question.position);
    reject_position(*this, question.position, Strip::stacking_objection(coins));
    u64 count = 1;
    for (size_t i = 0; i < coins.size(); ++i) count = saturating_mul(count, coins[i] + 1 - i);
    return {{.squares = coins.empty() ? 0 : coins.back(), .coins = coins.size()}, count};
  }

  void tidy(Position& position) const override { std::ranges::sort(position); }

 private:
  bool pocket_;
};

}  // namespace

std::unique_ptr<Game> make_pocket(std::string_view /*argument*/) {
  return std::make_unique<Coins>(true);
}

std::unique_ptr<Game> make_silver_dollar(std::string_view /*argument*/) {
  return std::make_unique<Coins>(false);
}

}  // namespace retronim
