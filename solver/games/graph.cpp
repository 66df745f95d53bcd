#include "solver/games/graph.hpp"

#include "solver/games/game.hpp"

namespace retronim {
namespace {

void drop_repeats(std::vector<Index>& indices) {
  std::ranges::sort(indices);
  indices.erase(std::unique(indices.begin(), indices.end()), indices.end());
}

}  // namespace

void Graph::options(Index /*index*/, PositionView position, std::vector<Index>& out) const {
  out.clear();
  game_.options(request_, position,
                [&](PositionView option) { out.push_back(space_.rank(option)); });
  drop_repeats(out);
}

void Graph::parents(Index /*index*/, PositionView position, std::vector<Index>& out) const {
  out.clear();
  game_.parents(request_, position,
                [&](PositionView parent) { out.push_back(space_.rank(parent)); });
  drop_repeats(out);
}

// Right where the last position has the largest total, as in boxes.
u64 Graph::highest_tier() const {
  Position last;
  space_.unrank(space_.size() - 1, last);
  return tier(last);
}

}  // namespace retronim
