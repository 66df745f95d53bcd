#include "solver/games/heap_game.hpp"

#include "solver/spaces/sorted_box.hpp"
#include "solver/spaces/sums.hpp"
#include "solver/support/errors.hpp"
#include "solver/theory/one_heap.hpp"
#include "solver/theory/xor_rule.hpp"

namespace retronim {
namespace {

// For a game that cannot split, on a box or a sorted one.
class HeapGraph : public Graph {
 public:
  HeapGraph(const HeapGame& game, const Space& space)
      : Graph(game, space),
        rules_(game),
        sorted_(dynamic_cast<const SortedBox*>(&space)),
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

  u64 most_options() const override { return highest_tier(); }

 private:
  const HeapGame& rules_;
  const SortedBox* sorted_;
  std::vector<u64> extents_;
};

// A split that removes nothing leaves more heaps, and so lowers this tier too.
class SumsGraph : public Graph {
 public:
  using Graph::Graph;
  u64 tier(PositionView position) const override {
    return 2 * total_of(position) - position.size();
  }
};

}  // namespace

std::vector<u32> HeapGame::plain_values(u64 largest) const {
  if (formula_value(0)) {
    std::vector<u32> values(largest + 1);
    for (u64 heap = 0; heap <= largest; ++heap)
      values[heap] = static_cast<u32>(*formula_value(heap));
    return values;
  }
  return plain_heap_values(largest, rules());
}

std::unique_ptr<Space> HeapGame::space(const SpaceRequest& request) const {
  if (request.total) {
    request.allow_only({"--total"}, "sums of " + name());
    return std::make_unique<Sums>(*request.total);
  }
  request.allow_only({"--heaps", "--max", "--sorted", "--total"}, name());
  if (request.max.empty())
    throw UsageError("{} needs a bound, such as --max 15 or --total 20", name());
  if (can_split() && (request.heaps.value_or(1) != 1 || request.max.size() > 1 || request.sorted)) {
    throw UsageError(
        "{} splits heaps, so their number is not fixed; use --total T, or --max N alone for one "
        "heap",
        name());
  }
  return make_box(requested_bounds(request, std::nullopt, name()), request.sorted);
}

bool HeapGame::for_each_option_within_reason(u64 heap, FunctionRef<bool(Parts)> take) const {
  constexpr u64 kEnough = u64{1} << 25;
  constexpr u64 kHopeless = u64{1} << 32;
  struct CutShort {};
  try {
    u64 offered = 0;
    heap_options(heap, [&, count = &offered](Parts parts) {
      if (++*count > (take(parts) ? kEnough : kHopeless)) throw CutShort();
    });
  } catch (const CutShort&) {
    return false;
  }
  return true;
}

bool HeapGame::is_sequence(const Game& game, const Space& space) {
  const auto* heaps = dynamic_cast<const HeapGame*>(&game);
  return heaps != nullptr && heaps->can_split() && !space.request().total;
}

void HeapGame::replace_heap(PositionView position, size_t i, Parts parts, Position& option) const {
  option.assign(position.begin(), position.end());
  option[i] = parts.empty() ? 0 : parts[0];
  if (parts.size() > 1) option.insert(option.end(), parts.begin() + 1, parts.end());
}

void HeapGame::options(const SpaceRequest& /*space*/, PositionView position,
                       PositionSink emit) const {
  Position option;
  for (size_t i = 0; i < position.size(); ++i) {
    heap_options(position[i], [&](Parts parts) {
      replace_heap(position, i, parts, option);
      emit(option);
    });
  }
}

std::optional<std::vector<LineMove>> HeapGame::line_moves(const Box& box) const {
  std::vector<LineMove> moves;
  for (size_t i = 0; i < box.heaps(); ++i) {
    const auto amounts = subtractions(box.max()[i]);
    if (!amounts) return std::nullopt;
    for (const Progression& run : *amounts) {
      LineMove move{Position(box.heaps()), Position(box.heaps()), run.count};
      move.first[i] = run.first;
      move.step[i] = run.step;
      moves.push_back(std::move(move));
    }
  }
  return moves;
}

std::unique_ptr<Graph> HeapGame::graph(const Space& space) const {
  if (space.request().total) return std::make_unique<SumsGraph>(*this, space);
  return std::make_unique<HeapGraph>(*this, space);
}

std::unique_ptr<Theorem> HeapGame::theorem(const Space& space, Play play) const {
  if (play == Play::Misere && !subtractions(0)) return nullptr;
  const SpaceRequest request = space.request();
  const u64 largest = request.total ? *request.total : std::ranges::max(request.max);
  if (is_sequence(*this, space)) {  // it rests on the XOR of parts, so only a formula can check it
    return formula_value(0) ? formula_theorem([this](u64 heap) { return *formula_value(heap); })
                            : nullptr;
  }
  // One heap is no sum. Its check is a second, plain solution, which a long run leaves to `verify`.
  constexpr u64 kLongRun = u64{1} << 27;
  if (space.size() == largest + 1 && plain_cost(largest) > kLongRun) return nullptr;
  return heap_sum_theorem(play, largest, [this, largest] { return plain_values(largest); });
}

SpaceRequest HeapGame::space_around(const Question& question) const {
  const Position& heaps = question.position;
  if (can_split() || heaps.empty() || heaps.size() > kMaxHeaps) return {.total = total_of(heaps)};
  return {.heaps = heaps.size(), .max = heaps};
}

// Each heap becomes one of its own descendants, and equal heaps do so in any order.
u64 HeapGame::most_reachable(PositionView position) const {
  if (!can_split()) return kHuge;
  Position heaps(position.begin(), position.end());
  Sums::tidy_sum(heaps);
  constexpr u64 kCountable = 400;
  if (heaps.empty()) return 1;
  if (heaps.back() > kCountable) return kHuge;
  const u64 total = std::min(total_of(heaps), 16 * kCountable);
  const Partitions partitions(total, heaps.back());
  const auto sums_up_to = [&](u64 most, u64 largest) {
    u64 count = 0;
    for (u64 n = 0; n <= most; ++n) count = saturating_add(count, partitions.count(n, largest));
    return count;
  };
  u64 product = 1;
  for (auto heap = heaps.begin(); heap != heaps.end();) {
    const auto next = std::ranges::upper_bound(heaps, *heap);
    product = saturating_mul(
        product, count_multisets(sums_up_to(*heap, *heap), static_cast<u64>(next - heap)));
    heap = next;
  }
  return total < total_of(heaps) ? product : std::min(product, sums_up_to(total, heaps.back()));
}

void HeapGame::tidy(Position& position) const {
  if (can_split()) Sums::tidy_sum(position);
}

std::shared_ptr<const HeapGame> as_heap_game(const std::shared_ptr<const Game>& game) {
  if (auto heaps = std::dynamic_pointer_cast<const HeapGame>(game)) return heaps;
  throw UsageError("{} has no one-heap values, since its positions are not sums of separate heaps",
                   game->name());
}

}  // namespace retronim
