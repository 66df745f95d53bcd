// Which engine solves what. Each that suits the game's structure and the space makes an offer, and
// the cheapest that fits the memory wins. Nothing here knows the name of a game.
#include "solver/engines/blocks/blocks.hpp"
#include "solver/engines/graph/bit_rounds.hpp"
#include "solver/engines/graph/cliques.hpp"
#include "solver/engines/graph/cycles.hpp"
#include "solver/engines/graph/exploration.hpp"
#include "solver/engines/graph/tiers.hpp"
#include "solver/engines/graph/unordered.hpp"
#include "solver/engines/lines/faces.hpp"
#include "solver/engines/lines/reordered.hpp"
#include "solver/engines/lines/sorted_view.hpp"
#include "solver/engines/sequence/engine.hpp"
#include "solver/engines/sums/layers.hpp"
#include "solver/engines/sums/sums.hpp"
#include "solver/games/shape.hpp"
#include "solver/spaces/lanes.hpp"

namespace retronim {
namespace {

// Costs are for each position of the space, in steps of about a nanosecond.
constexpr double kTierPosition = 60;
constexpr double kRankInPlace = 5;  // of an option, by a game's own graph
constexpr double kRankAfresh = 40;
constexpr double kSequencePosition = 24;
constexpr double kLastResort = 1e18;

// Blocks may beat the lines engine, which pays for each row, if all heaps are below this.
constexpr u64 kShortRow = 32;

// The sums engine takes as long as so many passes of the layer engine.
constexpr double kPassesOfSums = 24;

constexpr u64 kFewMoves = 1U << 12;

struct Offer {
  double cost;
  std::function<std::unique_ptr<Engine>()> make;
  bool divides = false;  // among ranks
};

using Offers = std::vector<Offer>;

// Stands for a lines engine whose very plan would pass the memory limit.
class Unaffordable : public Engine {
 public:
  explicit Unaffordable(u64 memory) : memory_(memory) {}

  std::string_view name() const override { return "lines"; }
  u64 memory() const override { return memory_; }
  std::string_view memory_caveat() const override { return "just to list the moves"; }
  u64 largest_possible(Column column) const override {
    return column == Column::Outcome ? 1 : kMissing;
  }
  u64 positions_done() const override { return 0; }
  void start() override { throw std::bad_alloc(); }
  Solved advance(const Job& /*job*/) override { return {}; }
  void checkpoint(Archive& /*archive*/) override {}

 private:
  u64 memory_;
};

u64 long_axes(const Box& box) {
  return box.heaps() - static_cast<u64>(std::ranges::count(box.max(), 0));
}

std::string_view why_undivided(const Problem& problem, const Shape& shape, const Task& task) {
  const Box* box = problem.space->as<Box>();
  if (problem.game->structure().cycles == Cycles::Some)
    return "the game has cycles, so a position may depend on any other";
  if (box == nullptr) return "only whole boxes and sums are, and its space is neither";
  if (long_axes(*box) < 2) return "each value of one heap waits for those before it";
  if ((shape.lines || !shape.obstacle.empty()) && !problem.blocks &&
      task.columns != Columns{.outcome = true})
    return "not all its moves are vectors or rays, though --values outcome may do without that";
  return "only moves along lines or faces are, and its own may lead anywhere in the box";
}

// One function for each structure and layout that some engine is made for.
struct Suitors {
  const Problem& problem;
  const Task& task;
  const Shape& shape;
  const Game& game = *problem.game;
  const Space& space = *problem.space;

  // Only two engines count options.
  Offers with_blocking(const Box& box) const {
    std::optional<LineGame> found = shape.lines;
    if (!found || (found->terrain && found->terrain->has_other_moves)) return {unordered(0)};
    const auto distinct = without_overlaps(found->moves, box.max());
    if (!distinct) return {unordered(0)};
    found->moves = *distinct;
    Offers offers = lines(box, *found, 1);
    offers.push_back(unordered(kLastResort));
    return offers;
  }

  Offers operator()(const auto& /*moves*/, const Box* box) const {
    if (shape.faces) {
      return {{0, [*this, box] { return make_face_engine(*box, *shape.faces, task); },
               long_axes(*box) > 1}};
    }
    // A run of amounts that reaches the edge is a ray, which is one step however long it is.
    double steps = 1;
    for (size_t i = 0; shape.parts && shape.lines && i < shape.lines->moves.size(); ++i) {
      const LineMove& move = shape.lines->moves[i];
      const u64 count = move.count_from(box->max());
      if (move.first[0] > 0 &&
          (count == 1 || move.first[0] + count * move.step[0] <= box->max()[0]))
        steps += static_cast<double>(count);
    }
    Offers offers = has_lines() ? lines(*box, *shape.lines, steps) : Offers();
    if (const u64 bytes = shape.bytes_to_list; bytes != 0)
      offers.push_back(
          {kLastResort, [bytes] { return std::make_unique<Unaffordable>(bytes); }, true});
    if (shape.parts && shape.lines && box->heaps() > 2 &&
        std::ranges::max(box->max()) < kShortRow) {
      Offer offer = blocks(*shape.parts);
      offer.cost *= steps / cost_of_lines(*box, *shape.lines, task);
      offers.push_back(offer);
    }
    const HeapRules* rules = game.heap_rules();
    if (rules == nullptr) {
      if (offers.empty() || game.structure().cycles != Cycles::None)
        offers.push_back(any_graph(kLastResort));
      return offers;
    }
    if (!shape.parts && !rules->can_split()) offers.push_back(tiers(kSequencePosition));
    if (box->heaps() == 1 && !task.columns.remoteness) {
      offers.push_back({kSequencePosition, [*this, rules] {
                          return make_sequence_engine(*rules, space.size(), task);
                        }});
    }
    return offers;
  }

  Offers operator()(const auto& /*moves*/, const SortedBox* sorted) const {
    Offers offers;
    if (has_lines()) {
      const double cost_of_option = game.heap_rules() != nullptr ? kRankInPlace : kRankAfresh;
      offers = {any_graph(cost_of_option * mean_options(*sorted, *shape.lines)),
                sorted_view(*sorted, *shape.lines)};
    } else {
      offers = {any_graph(kLastResort)};
    }
    if (shape.counts_lowered != 0)
      offers.push_back(blocks(blocks::walk_sorted_faces(*sorted, shape.counts_lowered)));
    if (shape.counts_stepped != 0)
      offers.push_back(blocks(blocks::walk_sorted_steps(*sorted, shape.counts_stepped)));
    if (shape.parts && sorted->heaps() > 1) offers.push_back(blocks(*shape.parts));
    return offers;
  }

  Offers operator()(const ListRules& /*rules*/, const Reached* /*reached*/) const {
    return {{0, [*this] { return make_reached_engine(problem, task); }}};
  }

  Offers operator()(const auto& /*moves*/, auto /*layout*/) const { return {any_graph(0)}; }

  Offer any_graph(double cost_of_options) const {
    switch (game.structure().cycles) {
      case Cycles::Some: return cycles(cost_of_options);
      case Cycles::Unknown: return unordered(kTierPosition + cost_of_options);
      default: return tiers(cost_of_options);
    }
  }

  Offers operator()(const OnParts& parts, const Lanes* /*board*/) const {
    const PartMoves moves = parts.moves(space);
    const auto options = static_cast<double>(moves.states.size() * moves.most_options) / 3;
    if (game.structure().cycles == Cycles::None)
      return {blocks(moves), tiers(kRankInPlace * options)};
    Offers offers = {cycles(kTierPosition + 2 * kRankInPlace * options)};
    if (moves.states.size() > 1 && moves.states[0] > 1 && !task.columns.grundy)
      offers.push_back({cost_of_bit_rounds(moves),
                        [*this, moves] { return make_bit_round_engine(moves, task); }});
    return offers;
  }

  Offers operator()(const OnStrip& moves, const Strip* strip) const {
    return {blocks(blocks::walk_strip(*strip, moves))};
  }

  Offers with_cliques(const OnCliques& moves) const {
    if (task.columns.grundy) return {cycles(0)};
    return {{0, [*this, &moves] { return make_clique_engine(moves.cliques(space), task); }},
            cycles(1)};
  }

  Offers operator()(const HeapRules& rules, const Sums* sums) const {
    Offers offers = {
        {1, [*this, &rules, sums] { return make_sums_engine(*sums, rules.as_function(), task); },
         true}};
    if (suits_layers(rules, *sums, task.columns)) {
      const double passes =
          task.columns.grundy ? guess_layer_passes(*sums, rules.as_function(), task.ending) : 1;
      offers.push_back(
          {passes / kPassesOfSums,
           [*this, &rules, sums] { return make_layer_engine(*sums, rules.as_function(), task); },
           true});
    }
    return offers;
  }

  Offer tiers(double cost_of_options) const {
    return {kTierPosition + cost_of_options,
            [*this] { return make_tier_engine(space, graph_of(game, space), task); }};
  }

  Offer unordered(double cost) const {
    return {cost,
            [*this] { return make_unordered_engine(game, space, graph_of(game, space), task); }};
  }

  Offer cycles(double cost) const {
    return {cost, [*this] { return make_smith_engine(space, graph_of(game, space), task); }};
  }

  Offer blocks(const std::shared_ptr<blocks::Walk>& walk) const {
    return {cost_of_blocks(*walk, task.columns),
            [*this, walk] { return make_block_engine(walk, task); }};
  }

  Offer blocks(const PartMoves& moves) const {
    return blocks(moves.sorted ? blocks::walk_sorted_box(moves) : blocks::walk_box(moves));
  }

  // `cost` is that of the stored order of the axes.
  Offers lines(const Box& box, LineGame found, double cost) const {
    const auto moves = std::make_shared<const LineGame>(std::move(found));
    Offers offers = {{cost, [*this, &box, moves] { return make_lines_engine(box, *moves, task); },
                      long_axes(box) > 1}};
    if (box.heaps() == 1 || moves->moves.size() > kFewMoves) return offers;
    for (const PricedOrder& other : other_orders(box, *moves, task)) {
      offers.push_back({cost * other.cost,
                        [*this, &box, moves, other] {
                          return make_reordered_engine(box, *moves, task, other.order);
                        },
                        other.divides});
    }
    return offers;
  }

  // If the lines engine can take them, for these values.
  bool has_lines() const {
    return shape.lines && (!shape.lines->terrain || !shape.lines->terrain->has_other_moves ||
                           task.columns == Columns{.outcome = true});
  }

  static double mean_options(const SortedBox& sorted, const LineGame& moves) {
    const Position max(sorted.heaps(), sorted.max());
    double options = 0;
    for (const LineMove& move : moves.moves)
      options += static_cast<double>(move.count_from(max)) / 2;
    return options;
  }

  Offer sorted_view(const SortedBox& sorted, const LineGame& moves) const {
    const Box whole(Position(sorted.heaps(), sorted.max()));
    const auto make = [moves](const Box& box, const Task& inner) {
      return make_lines_engine(box, moves, inner);
    };
    const double copies = static_cast<double>(whole.size()) / static_cast<double>(sorted.size());
    return {copies * cost_of_lines(whole, moves, task),
            [*this, &sorted, make] { return make_sorted_view(sorted, task, make); }};
  }
};

// The cheapest comes first. They must not outlive the suitors.
Offers offers_of(const Suitors& suitors) {
  const Problem& problem = suitors.problem;
  const Task& task = suitors.task;
  check_task(problem, task);
  const auto* cliques = std::get_if<OnCliques>(&problem.game->structure().moves);
  Offers offers = problem.blocks       ? suitors.with_blocking(*problem.space->as<Box>())
                  : cliques != nullptr ? suitors.with_cliques(*cliques)
                                       : std::visit(suitors, problem.game->structure().moves,
                                                    problem.space->layout());
  if (task.exchange->ranks() > 1) std::erase_if(offers, std::not_fn(&Offer::divides));
  if (offers.empty()) refuse_to_divide(why_undivided(problem, suitors.shape, task));
  std::ranges::stable_sort(offers, {}, &Offer::cost);
  return offers;
}

}  // namespace

std::unique_ptr<Engine> find_engine(const Problem& problem, const Task& task,
                                    FunctionRef<bool(const Engine&)> is_wanted) {
  const Shape shape = shape_of(problem, task.memory);
  for (const Suitors suitors{problem, task, shape}; const Offer& offer : offers_of(suitors)) {
    try {
      auto engine = offer.make();
      if (engine->memory() <= task.memory && is_wanted(*engine)) return engine;
    } catch (const UsageError&) {
      // The job is past that engine's limits.
    }
  }
  return nullptr;
}

std::unique_ptr<Engine> choose_engine(const Problem& problem, const Task& task) {
  // If none fits, the job is refused with the least that it would need.
  std::unique_ptr<Engine> smallest;
  std::exception_ptr refusal;
  const Shape shape = shape_of(problem, task.memory);
  for (const Suitors suitors{problem, task, shape}; const Offer& offer : offers_of(suitors)) {
    try {
      auto engine = offer.make();
      if (engine->memory() <= task.memory) return engine;
      if (!smallest || engine->memory() < smallest->memory()) smallest = std::move(engine);
    } catch (const UsageError&) {
      if (!refusal) refusal = std::current_exception();  // The job is past that engine's limits.
    }
  }
  if (!smallest) std::rethrow_exception(refusal);
  return smallest;
}

}  // namespace retronim
