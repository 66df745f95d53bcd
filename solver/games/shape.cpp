// The recogniser. It tries the cases as faces, and then as lines; and among the lines it looks for
// like parts and for single counters from several heaps.
#include "solver/games/shape.hpp"

#include <bit>

#include "solver/moves/declared_local_rules.hpp"
#include "solver/moves/faces_of.hpp"
#include "solver/spaces/sorted_box.hpp"
#include "solver/support/format.hpp"
#include "solver/support/text.hpp"

namespace retronim {
namespace {

constexpr u64 kBytesToPlanALine = 800;
constexpr u64 kLinesAlwaysListed = 1U << 12;
constexpr u64 kMostAmountsListed = 1U << 16;

// Given how many sets of each size there are: the sizes as bits, if each has all its sets. Else 0.
u64 complete_sizes(const std::vector<u64>& sets_of_size) {
  const u64 heaps = sets_of_size.size() - 1;
  u64 sizes = 0;
  for (u64 size = 1; size <= heaps; ++size) {
    if (sets_of_size[size] == 0) continue;
    if (sets_of_size[size] != count_multisets(heaps - size + 1, size)) return 0;
    sizes |= u64{1} << size;
  }
  return sizes;
}

std::vector<u64> count_by_size(const moves::HeapSets& sets, size_t heaps) {
  std::vector<u64> counts(heaps + 1);
  for (u64 set = 0; set < sets.size(); ++set) {
    if (sets[set] != 0) ++counts[static_cast<size_t>(std::popcount(set))];
  }
  return counts;
}

// Faces of one heap are rays, even if they were pieced together from cases that are not.
moves::BoxMoves rays_along(const moves::HeapSets& sets, size_t heaps) {
  moves::BoxMoves rays;
  for (size_t heap = 0; heap < heaps; ++heap) {
    Position one(heaps);
    one[heap] = 1;
    if (sets[sets.size() >> (heap + 1)] != 0)
      rays.cases.push_back(moves::subtracting(LineMove::ray(one)));
  }
  return rays;
}

// No vector may come twice.
u64 counts_stepped(const std::vector<LineMove>& lines, size_t heaps) {
  std::vector<u64> counts(heaps + 1);
  for (const LineMove& line : lines) {
    if (line.count != 1 || line.step != line.first || std::ranges::max(line.first) > 1) return 0;
    ++counts[total_of(line.first)];
  }
  return complete_sizes(counts);
}

// Null unless each line takes from one heap, and all heaps allow the same amounts as far as they
// fit.
std::shared_ptr<const HeapRules> as_subtraction(const std::vector<LineMove>& lines,
                                                const Position& max) {
  std::vector<std::vector<Interval>> of_heap(max.size());
  std::vector<Interval> of_any;
  for (const LineMove& line : lines) {
    const u64 count = line.count_from(max);
    if (count == 0) continue;
    const auto heap =
        static_cast<size_t>(std::ranges::max_element(line.first) - line.first.begin());
    const u64 first = line.first[heap];
    const u64 step = line.step[heap];
    if (total_of(line.first) != first || total_of(line.step) != step) return nullptr;
    const u64 together = step == 1 ? count : 1;
    if (of_any.size() + count / together > kMostAmountsListed) return nullptr;
    for (u64 k = 0; k < count; k += together) {
      const Interval run{first + k * step, first + k * step + together - 1};
      of_heap[heap].push_back(run);
      of_any.push_back(run);
    }
  }
  const Amounts amounts = Amounts::of(of_any);
  for (size_t heap = 0; heap < max.size(); ++heap) {
    if (Amounts::of(of_heap[heap]).list() != Amounts::of(amounts.up_to(max[heap])).list())
      return nullptr;
  }
  return std::make_shared<HeapRules>("sub:" + amounts.list(), amounts);
}

std::string move_named(const moves::Declaration& declaration, size_t source) {
  return "the move " + quote(declaration.statement_of(source).text());
}

// Some cases are no lines. One that is no face either is most to blame.
std::string obstacle_to_lines(const moves::Declaration& declaration,
                              const std::vector<size_t>& others, std::optional<size_t> misfit) {
  for (const size_t source : others) {
    if (moves::faces_of({{declaration.cases()[source]}}, declaration.coordinates()).misfit)
      return move_named(declaration, source) + " is no vector or ray";
  }
  return fmt::format("{} is no vector or ray, and {}", move_named(declaration, others[0]),
                     misfit ? move_named(declaration, *misfit) + " does not take all amounts"
                            : "the game has `valid`, `lost` or `won`");
}

Shape shape_of_cases(const OnCases& stated, const moves::Declaration* declaration,
                     const Position& max, bool sorted, Ending ending) {
  const size_t heaps = max.size();
  moves::BoxMoves cases = stated.moves(heaps);
  Shape shape;

  // Only lines allow for `valid`, `lost` and `won`.
  std::optional<size_t> misfit;
  if (declaration == nullptr || !declaration->statuses().any()) {
    const moves::Faces faces = moves::faces_of(cases, heaps);
    misfit = faces.misfit;
    const std::vector<u64> counts = count_by_size(faces.sets, heaps);
    if (total_of(counts) > counts[1]) {
      shape.faces = lines_lowering(faces.sets);
      if (sorted) shape.counts_lowered = complete_sizes(counts);
      return shape;
    }
    if (!misfit) cases = rays_along(faces.sets, heaps);
  }

  moves::Lines found = moves::lines_of(
      cases, max, declaration != nullptr ? declaration->statuses().bounds() : moves::System());
  if (declaration == nullptr && (found.rising || !found.others.empty())) return shape;
  if (found.rising) {
    shape.obstacle = move_named(*declaration, *found.rising) + " does not just lower coordinates";
    return shape;
  }
  if (!found.others.empty()) shape.obstacle = obstacle_to_lines(*declaration, found.others, misfit);
  shape.lines = moves::line_game_of(std::move(found), declaration, max, ending);
  if (shape.lines->local_rules) return shape;
  if (sorted) shape.counts_stepped = counts_stepped(shape.lines->moves, heaps);
  shape.subtraction = as_subtraction(shape.lines->moves, max);
  return shape;
}

// For a small box, it is quicker to solve without a shape than to look long for one.
double seconds_to_look(const moves::Declaration& declaration, const Position& max) {
  double for_box = 1e-7;
  for (const u64 bound : max) for_box *= static_cast<double>(bound) + 1;
  return 0.03 + 2e-4 * static_cast<double>(declaration.cases().size()) + std::min(for_box, 5.0);
}

// Its amounts need not be linear, as the primes are not. But each run of them is a line already.
Shape shape_of_subtraction(const HeapRules& rules, const Position& max, u64 memory) {
  Shape shape{.subtraction = {std::shared_ptr<void>(), &rules}};  // the game owns them
  u64 count = 0;
  for (const u64 bound : max) count += rules.count_runs(bound);
  if (count > kLinesAlwaysListed && count * kBytesToPlanALine > memory) {
    shape.bytes_to_list = count * kBytesToPlanALine;
    return shape;
  }
  std::vector<LineMove> lines;
  for (size_t heap = 0; heap < max.size(); ++heap) {
    rules.for_each_subtraction(max[heap], [&](Progression run) {
      LineMove line{Position(max.size()), Position(max.size()), run.count};
      line.first[heap] = run.first;
      line.step[heap] = run.step;
      lines.push_back(std::move(line));
    });
  }
  shape.lines = std::move(lines);
  return shape;
}

}  // namespace

Shape shape_of(const Game& game, const Position& max, bool sorted, Ending ending, u64 memory) {
  if (game.heap_rules() != nullptr && game.heap_rules()->is_subtraction())
    return shape_of_subtraction(*game.heap_rules(), max, memory);
  const moves::Declaration* declaration = game.structure().declaration;
  try {
    std::optional<moves::Patience> patience;
    if (declaration != nullptr) patience.emplace(seconds_to_look(*declaration, max));
    if (const auto* stated = std::get_if<OnCases>(&game.structure().moves))
      return shape_of_cases(*stated, declaration, max, sorted, ending);
  } catch (const moves::TooLarge&) {
    if (declaration != nullptr)
      return {.obstacle = "the moves are too involved to be seen as lines"};
  }
  return {.obstacle = declaration != nullptr ? declaration->obstacle() : ""};
}

Shape shape_of(const Problem& problem, u64 memory) {
  const auto* sorted = problem.space->as<SortedBox>();
  const auto* box = problem.space->as<Box>();
  if ((box == nullptr && sorted == nullptr) || problem.space->size() > kMaxPositions) return {};
  const Position max = bounds_of(*problem.space);
  Shape shape = shape_of(*problem.game, max, sorted != nullptr, problem.ending(), memory);
  if (shape.subtraction) {
    // An engine keeps the parts, and they must keep the rules.
    shape.parts = shape.subtraction->as_parts(max, sorted != nullptr);
    shape.parts->options = [rules = shape.subtraction, options = shape.parts->options](
                               auto... arguments) { options(arguments...); };
  }
  if (sorted != nullptr && sorted->unsorted_size() > kMaxPositions) {
    shape.lines.reset();
    shape.bytes_to_list = 0;
  }
  return shape;
}

std::optional<std::vector<moves::Case>> linear_moves_of(const Game& game, const Position& max) {
  std::vector<moves::Case> cases;
  if (const auto* stated = std::get_if<OnCases>(&game.structure().moves)) {
    cases = stated->moves(max.size()).spelled_out(moves::kMostCases);
  } else {
    if (game.heap_rules() == nullptr || !game.heap_rules()->is_subtraction()) return std::nullopt;
    const auto lines = shape_of_subtraction(*game.heap_rules(), max, 0).lines;
    if (!lines || lines->moves.size() > moves::kMostCases) return std::nullopt;
    for (const LineMove& line : lines->moves) cases.push_back(moves::subtracting(line));
  }
  return cases.size() <= moves::kMostCases ? std::optional(std::move(cases)) : std::nullopt;
}

std::optional<std::vector<LineMove>> line_moves_of(const Game& game, const Box& box, u64 most) {
  Shape shape = shape_of(game, box.max(), false, {}, saturating_mul(most, kBytesToPlanALine));
  if (!shape.lines || shape.lines->local_rules || shape.lines->moves.size() > most)
    return std::nullopt;
  return std::move(shape.lines->moves);
}

}  // namespace retronim
