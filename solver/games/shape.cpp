#include "solver/games/shape.hpp"

#include "solver/spaces/sorted_box.hpp"

namespace retronim {
namespace {

constexpr u64 kBytesToPlanALine = 800;
constexpr u64 kLinesAlwaysListed = 1U << 12;

u64 counts_of_steps(const std::vector<LineMove>& moves) {
  u64 counts = 0;
  for (const LineMove& move : moves) {
    if (move.count != 1 || std::ranges::max(move.first) > 1) return 0;
    counts |= u64{1} << total_of(move.first);
  }
  return counts;
}

}  // namespace

Shape shape_of(const Problem& problem, u64 memory) {
  const Game& game = *problem.game;
  const auto* sorted = problem.space->as<SortedBox>();
  const auto* box = problem.space->as<Box>();
  if (box == nullptr && sorted == nullptr) return {};
  const Position max = box != nullptr ? box->max() : Position(sorted->heaps(), sorted->max());
  const auto& moves = game.structure().moves;
  Shape shape;
  if (const auto* faces = std::get_if<OnFaces>(&moves)) {
    shape.faces = faces->moves(max.size());
    if (sorted != nullptr) shape.counts_lowered = counts_lowered(*shape.faces);
  }
  if (const auto* lines = std::get_if<OnLines>(&moves); lines != nullptr && sorted != nullptr)
    shape.counts_stepped = counts_of_steps(lines->moves(max.size()));
  if (game.heap_rules() != nullptr && game.heap_rules()->is_subtraction())
    shape.parts = game.heap_rules()->as_parts(max, sorted != nullptr);
  if (sorted != nullptr && sorted->unsorted_size() > kMaxPositions) return shape;
  const Box whole(max);
  const u64 count = count_line_moves(game, whole);
  if (const auto* declared = std::get_if<OnDeclared>(&moves)) {
    shape.lines = declared->lines(max, problem.ending());
  } else if (count > kLinesAlwaysListed && count * kBytesToPlanALine > memory) {
    shape.bytes_to_list = count * kBytesToPlanALine;
  } else {
    shape.lines = line_moves_of(game, whole);
  }
  return shape;
}

}  // namespace retronim
