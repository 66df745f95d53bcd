// Poker Nim: counters taken from a heap go into a bag, and may come back onto any one heap. The
// game ends when the heaps are empty. Each player has a bag, or they share one.
//
// A position is the heaps, then the mover's bag, then the opponent's; so the bags swap at each
// move.
#include "solver/games/bag_cliques.hpp"
#include "solver/games/catalogue.hpp"
#include "solver/spaces/heaps_and_bags.hpp"
#include "solver/support/errors.hpp"
#include "solver/support/text.hpp"

namespace retronim {
namespace {

// A move and its un-move both share out one heap and one bag afresh. They differ in which bag that
// is, and in that no move starts from empty heaps.
class PokerGraph : public Graph {
 public:
  PokerGraph(const Game& game, const Space& space)
      : Graph(game, space),
        space_(*request().heaps, space.coordinates().size() - *request().heaps, *request().total,
               request().sorted) {}

  void options(Index /*index*/, PositionView position, std::vector<Index>& out) const override {
    list<true>(position, out);
  }

  void parents(Index /*index*/, PositionView position, std::vector<Index>& out) const override {
    list<false>(position, out);
  }

  u64 count_options(Index /*index*/, PositionView position,
                    std::vector<Index>& /*scratch*/) const override {
    const u64 heaps = space_.heaps();
    if (total_of(position.first(heaps)) == 0) return 0;
    u64 count = 0;
    for (u64 i = 0; i < heaps; ++i)
      count += repeats(position, i) ? 0 : position[i] + position[heaps];
    return count;
  }

 private:
  bool repeats(PositionView position, u64 i) const {
    return space_.sorted() && i > 0 && position[i] == position[i - 1];
  }

  template <bool kForward>
  void list(PositionView position, std::vector<Index>& out) const {
    const u64 count = space_.heaps();
    const u64 in_heaps = total_of(position.first(count));
    const u64 total = total_of(position);
    const u64 bag = kForward ? position[count] : position.back();
    out.resize(kForward && in_heaps == 0 ? 0 : in_heaps + count * (bag + 1));
    if (out.empty()) return;
    size_t used = 0;
    for (u64 i = 0; i < count; ++i) {
      if (repeats(position, i)) continue;
      const u64 others = in_heaps - position[i];
      const u64 shared = position[i] + bag;
      const std::span by_size(&out[used], shared + 1);
      space_.rank_with_each_size(position.first(count), i, by_size);
      space_.to_indices(total, others, kForward ? position.back() : shared, kForward ? 0 : -1,
                        by_size);
      used += by_size.size();
      by_size[position[i]] = out[--used];  // no change is no move
      if (!kForward && others == 0 && position[i] > 0) by_size[0] = out[--used];
    }
    out.resize(used);
  }

  HeapsAndBags space_;
};

class Poker : public Game {
 public:
  explicit Poker(u64 bags)
      : Game(bags == 2 ? "poker" : "poker:shared",
             {OnCliques{{std::make_unique<PokerGraph, const Game&, const Space&>},
                        [](const Space& space) { return bag_cliques(*space.as<HeapsAndBags>()); }},
              Cycles::Some}),
        bags_(bags) {}

  std::unique_ptr<Space> space(const SpaceRequest& request) const override {
    request.allow_only({"--heaps", "--total", "--sorted"}, name());
    if (!request.total) throw UsageError("{} needs a bound, such as --heaps 3 --total 20", name());
    return std::make_unique<HeapsAndBags>(request.heaps.value_or(1), bags_, *request.total,
                                          request.sorted);
  }

  void options(const SpaceRequest& /*space*/, PositionView position,
               PositionSink emit) const override {
    const size_t heaps = position.size() - bags_;
    if (total_of(position.first(heaps)) == 0) return;
    Position option;
    for (size_t i = 0; i < heaps; ++i) {
      for (u64 heap = 0; heap <= position[i] + position[heaps]; ++heap) {
        if (heap != position[i]) emit(HeapsAndBags::after_move(position, bags_, i, heap, option));
      }
    }
  }

  SubgameBounds bound_subgame(const Question& question) const override {
    const Position& position = question.position;
    if (position.size() <= bags_) {
      reject_position(*this, position,
                      bags_ == 2 ? "it needs heaps, then two bags; add ,0,0 for empty ones"
                                 : "it needs heaps, then a bag; add ,0 for an empty one");
    }
    if (total_of(position) == kHuge)
      reject_position(*this, position, "it has 2^64 counters or more");
    const auto [heaps, bags] = std::pair(PositionView(position).first(position.size() - bags_),
                                         PositionView(position).last(bags_));
    const std::string reading = fmt::format(
        "{} is read as the heaps {} and the bag{} {}; if all are heaps, add {}", join(position),
        join(heaps), bags_ == 2 ? "s" : "", join(bags), bags_ == 2 ? ",0,0" : ",0");
    return {{.heaps = position.size() - bags_, .total = total_of(position), .sorted = true},
            kHuge,
            total_of(bags) > 0 ? reading : ""};
  }

 private:
  u64 bags_;
};

}  // namespace

std::unique_ptr<Game> make_poker(std::string_view /*argument*/) {
  return std::make_unique<Poker>(2);
}

std::unique_ptr<Game> make_shared_poker(std::string_view /*argument*/) {
  return std::make_unique<Poker>(1);
}

}  // namespace retronim
