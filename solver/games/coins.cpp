// Coins on a strip: a move slides one toward square 1, never onto or past another. If there is a
// pocket beyond square 1, the front coin may drop into it.
#include "solver/games/catalogue.hpp"
#include "solver/games/disguise.hpp"
#include "solver/spaces/strip.hpp"
#include "solver/support/errors.hpp"

namespace retronim {
namespace {

// Each move leads to another set of coins, so no repeats need to be dropped.
class CoinsGraph : public Graph {
 public:
  using Graph::Graph;

  void options(Index /*index*/, PositionView position, std::vector<Index>& out) const override {
    out.clear();
    game().options(request(), position,
                   [&](PositionView option) { out.push_back(space().rank(option)); });
  }

  u64 most_options() const override { return request().squares.value(); }
};

Position ascending(PositionView position) {
  Position coins(position.begin(), position.end());
  std::ranges::sort(coins);
  return coins;
}

class Coins : public Disguise {
 public:
  explicit Coins(bool pocket) : pocket_(pocket) {}

  std::string name() const override { return pocket_ ? "pocket" : "silver-dollar"; }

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

  std::unique_ptr<Graph> graph(const Space& space) const override {
    return std::make_unique<CoinsGraph>(*this, space);
  }

  SpaceRequest space_around(const Question& question) const override {
    const Position& coins = question.position;
    reject_position(*this, coins, Strip::stacking_objection(coins));
    return {.squares = coins.empty() ? 0 : std::ranges::max(coins), .coins = coins.size()};
  }

  // Coin i has only as many places as it has empty squares before it, and the pocket.
  u64 most_reachable(PositionView position) const override {
    u64 count = 1;
    u64 before = 0;
    for (const u64 square : ascending(position))
      count = saturating_mul(count, square + 1 - before++);
    return count;
  }

  void tidy(Position& position) const override { std::ranges::sort(position); }

  std::string picture(const Question& question) const override {
    const u64 squares = space_around(question).squares.value();
    if (squares > 36) return "";
    std::string text = fmt::format("The coins (o) slide left:\n  {}", pocket_ ? "\\_/" : "|");
    for (u64 square = 1; square <= squares; ++square) {
      text += std::ranges::count(question.position, square) > 0 ? " o" : " .";
    }
    return text + '\n';
  }

 private:
  Agreement agreement(Play play) const override {
    return pocket_ && play == Play::Misere ? Agreement::None : Agreement::GrundyValues;
  }

  std::string_view what_is_hidden() const override {
    return "the gaps in pairs of coins, paired from the back";
  }

  // A front coin that is left over has as its heap the number of moves that it can make.
  void hidden_heaps(PositionView coins, u64 /*squares*/, Position& heaps) const override {
    heaps.clear();
    if (coins.size() % 2 == 1) heaps.push_back(coins[0] - (pocket_ ? 0 : 1));
    for (size_t i = coins.size() % 2; i < coins.size(); i += 2)
      heaps.push_back(coins[i + 1] - coins[i] - 1);
  }

  void moves_to(PositionView coins, u64 /*squares*/, size_t i, u64 target,
                PositionSink emit) const override {
    const size_t back = 2 * i + 1 - coins.size() % 2;
    const auto slide = [&](size_t coin, u64 to) {
      if (to >= coins[coin] || to <= (coin == 0 ? 0 : coins[coin - 1])) return;
      Position option(coins.begin(), coins.end());
      option[coin] = to;
      emit(option);
    };
    if (pocket_ && back <= 1 && target == (back == 0 ? 0 : coins[1])) return emit(coins.subspan(1));
    if (back == 0) return slide(0, pocket_ ? target : saturating_add(target, 1));
    slide(back, saturating_add(coins[back - 1] + 1, target));
    slide(back - 1, saturating_sub(coins[back] - 1, target));
  }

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
