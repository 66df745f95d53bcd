#include "solver/games/graph.hpp"

#include "solver/games/shape.hpp"
#include "solver/spaces/sorted_box.hpp"

namespace retronim {
namespace {

// For a heap game that cannot split, on a box or a sorted one.
class HeapGraph : public Graph {
 public:
  HeapGraph(const Game& game, const Space& space, HeapRules rules)
      : Graph(game, space),
        rules_(std::move(rules)),
        sorted_(space.as<SortedBox>()),
        extents_(space.shape()) {}

  void options(Index index, PositionView position, std::vector<Index>& out) const override {
    out.clear();
    u64 stride = 1;
    for (size_t i = position.size(); i-- > 0;) {
      if (sorted_ != nullptr && i > 0 && position[i] == position[i - 1]) continue;
      rules_.heap_options(position[i], [&](Parts parts) {
        const u64 left = parts.empty() ? 0 : parts[0];
        out.push_back(sorted_ != nullptr
                          ? sorted_->ranking().rank_replacing(position, index, i, left)
                          : index - (position[i] - left) * stride);
      });
      if (sorted_ == nullptr) stride *= extents_[i];
    }
  }

 private:
  HeapRules rules_;
  const SortedBox* sorted_;
  std::vector<u64> extents_;
};

// For a game that lowers several interchangeable heaps. Equal heaps are lowered in order, which
// spares listing one option in all its millions of arrangements.
class SortedFaceGraph : public Graph {
 public:
  SortedFaceGraph(const Game& game, const SortedBox& space, u64 counts)
      : Graph(game, space), counts_(counts) {}

  void options(Index /*index*/, PositionView position, std::vector<Index>& out) const override {
    out.clear();
    Position option(position.begin(), position.end());
    lower(position, 0, counts_, option, out);
    drop_repeats(out);
  }

 private:
  // Bit k of `counts` allows lowering k more heaps, from heap `first` on.
  void lower(PositionView position, size_t first, u64 counts, Position& option,
             std::vector<Index>& out) const {
    if ((counts & 1) != 0) out.push_back(space().rank(option));
    if (out.size() > 2 * space().size()) drop_repeats(out);
    for (size_t i = first; i < position.size() && counts > 1; ++i) {
      const u64 least = i > 0 && position[i] == position[i - 1] ? option[i - 1] : 0;
      for (option[i] = least; option[i] < position[i]; ++option[i])
        lower(position, i + 1, counts >> 1, option, out);
    }
  }

  u64 counts_;
};

}  // namespace

std::unique_ptr<Graph> graph_of(const Game& game, const Space& space) {
  if (const HeapRules* rules = game.heap_rules())
    return std::make_unique<HeapGraph>(game, space, *rules);
  if (const auto* sorted = space.as<SortedBox>()) {
    const Shape shape = shape_of(game, Position(sorted->heaps(), sorted->max()), true);
    if (shape.subtraction) return std::make_unique<HeapGraph>(game, space, *shape.subtraction);
    if (shape.counts_lowered != 0)
      return std::make_unique<SortedFaceGraph>(game, *sorted, shape.counts_lowered);
  }
  const auto own_graph = [&]<class Moves>(const Moves& moves) {
    if constexpr (std::derived_from<Moves, OnGraph>) return moves.make(game, space);
    return OnGraph().make(game, space);
  };
  return std::visit(own_graph, game.structure().moves);
}

void Graph::drop_repeats(std::vector<Index>& indices) {
  std::ranges::sort(indices);
  indices.erase(std::unique(indices.begin(), indices.end()), indices.end());
}

void Graph::options(Index /*index*/, PositionView position, std::vector<Index>& out) const {
  out.clear();
  game_.options(request_, position,
                [&](PositionView option) { out.push_back(space_.rank(option)); });
  drop_repeats(out);
}

void Graph::parents(Index /*index*/, PositionView /*position*/, std::vector<Index>& /*out*/) const {
  throw std::logic_error(game_.name() + " gives no un-moves");
}

void Graph::list_run(Index index, PositionView position, u64 /*count*/, const u32* /*scores*/,
                     OptionLists& out) const {
  options(index, position, out.indices);
  out.ends.assign(1, static_cast<u32>(out.indices.size()));
}

Position Graph::position_at(Index index) const {
  Position position;
  space_.unrank(index, position);
  return position;
}

}  // namespace retronim
