#include "solver/engines/offer.hpp"

#include "solver/moves/declaration.hpp"

namespace retronim {
namespace {

// Half of each bound of a box. In another space, the position in the middle of the table.
Position middle_of(const Space& space) {
  Position middle;
  const bool is_box = heaps_in_box(space) != 0;
  space.unrank(is_box ? space.size() - 1 : space.size() / 2, middle);
  for (u64& entry : middle) entry = is_box ? divide_up(entry, 2) : entry;
  return middle;
}

double options_on_faces(const FaceMoves& lines, PositionView position) {
  std::vector<double> held;
  double options = 0;
  for (const FaceLine& line : lines) {
    double taken_in = line.takes_value ? 1 : 0;
    for (const size_t input : line.inputs) taken_in += held[input];
    held.push_back(taken_in * static_cast<double>(position[line.axis]));
    options += line.is_move ? held.back() : 0;
  }
  return options;
}

}  // namespace

u64 long_axes(const Box& box) {
  return box.heaps() - static_cast<u64>(std::ranges::count(box.max(), 0));
}

double valid_share(const Problem& problem) {
  const moves::Declaration* declared = problem.game->structure().declaration;
  if (declared == nullptr || declared->statuses().hull().empty()) return 1;
  const Position max = bounds_of(*problem.space);
  try {
    auto share =
        static_cast<double>(moves::most_points(declared->statuses().hull(), max, 1U << 10));
    for (const u64 bound : max) share /= static_cast<double>(bound + 1);
    return std::min(1.0, share);
  } catch (const moves::TooLarge&) {
    return 1;
  }
}

double mean_options(const Problem& problem, const Shape& shape) {
  const Space& space = *problem.space;
  if (problem.listed_moves)
    return static_cast<double>(problem.listed_moves->parts.size()) /
           static_cast<double>(space.size());
  if (!shape.obstacle.empty())
    return problem.game->structure().declaration->mean_options(space.request().max);
  const Position middle = middle_of(space);
  if (shape.faces) return options_on_faces(*shape.faces, middle);
  if (shape.lines) {
    double options = 0;
    for (const LineMove& move : shape.lines->moves)
      options += static_cast<double>(move.count_from(middle));
    return options;
  }
  if (shape.parts) return static_cast<double>(shape.parts->most_options * middle.size()) / 2;
  if (const HeapRules* rules = problem.game->heap_rules();
      rules != nullptr && rules->code() != nullptr && !rules->can_split()) {
    double options = 0;
    for (const u64 heap : middle)
      rules->heap_options(std::min<u64>(heap, 1024), [&](Parts) { ++options; });
    return options;
  }
  return static_cast<double>(total_of(middle));
}

}  // namespace retronim
