// Works out, once for a job, all that the kernels would otherwise ask at each position.
//
// A single move needs one number: how far back in the array of values its option lies. A ray needs
// that for its first move, and also a number for each of its lines, under which the line's summary
// is kept. Take the diagonal move of Wythoff's game, the ray (1,1), in a box of 4 by 5:
//
//            the index of a value          the number of its line
//            b = 0   1   2   3   4         b = 0   1   2   3   4
//   a = 0        0   1   2   3   4             3   4  (5)  6   7
//       1        5   6   7   8   9             2   3   4  (5)  6
//       2       10  11  12  13  14             1   2   3   4  [5]
//       3       15  16  17  18  19             0   1   2   3   4
//
// Position 2,4 has the index 14, and the options 1,3 and 0,2. The first move's distance is 6, so
// the value at index 8, which is that of 1,3, joins the summary of line 5. That of 0,2 joined it a
// row earlier. So one look-up and one summary serve for all the options.
//
// The line's number is 3 + b - a: in the terms of Move the pivot is a, the period 1, the origin 3,
// the weight of b is 1, and so is the slant. number_lines() finds those for any ray.
#include "solver/engines/lines/plan.hpp"

#include <utility>

#include "solver/support/errors.hpp"
#include "solver/support/text.hpp"

namespace retronim::lines {
namespace {

constexpr u64 kMostSingleMoves = u64{1} << 21;

// Whether only the edge of the box ends it, as it does "take any number", and not "take 1 to 3".
bool is_endless(const LineMove& move, PositionView max) {
  return move.count_from(max) == LineMove{move.first, move.step, kHuge}.count_from(max);
}

// A ray with few steps is cheaper as that many single moves than with a summary for each line.
bool worth_lines(const LineMove& move, u64 steps, u64 words_per_line) {
  const bool slanted = std::ranges::count(move.step, 0) + 1 < std::ssize(move.step);
  return steps > (slanted ? 16 : 1) && steps > words_per_line / 4;
}

void lengthen(Point& move, const Point& step) {
  for (size_t i = 0; i < move.size(); ++i) move[i] += step[i];
}

}  // namespace

Plan::Plan(const Box& box, const LineGame& game, const Task& task)
    : ending(task.ending),
      outcomes_only(!task.columns.grundy && !task.columns.remoteness),
      packed(outcomes_only && !game.local_rules && !ending.blocks()),
      local_rules(game.local_rules),
      positions(box.size()) {
  choose_axes(box, game);
  bound_values(box, game);
  for (const LineMove& move : game.moves) add(move, box.max(), task.columns.grundy);
  std::ranges::sort(near, {}, &Near::distance);
  lay_out_values(*task.exchange);
}

// A heap that is always empty gets no axis.
void Plan::choose_axes(const Box& box, const LineGame& game) {
  for (size_t heap = 0; heap < box.heaps(); ++heap) {
    if (box.max()[heap] > 0) heaps_.push_back(heap);
  }
  axes = std::max<size_t>(2, heaps_.size());
  slab_axis = heaps_.size() < 2 ? 1 : 0;
  extent = on_axes(box.max());
  for (u64& size : extent) ++size;
  for (size_t i = 0; local_rules && i < heaps_.size(); ++i)
    rules_axis[slab_axis + i] = game.axes[heaps_[i]];
}

Point Plan::on_axes(PositionView by_heap) const {
  Point point{};
  for (size_t i = 0; i < heaps_.size(); ++i) point[slab_axis + i] = by_heap[heaps_[i]];
  return point;
}

// The far corner has the most options, and play is longest if each move takes the fewest tokens.
void Plan::bound_values(const Box& box, const LineGame& game) {
  u64 fewest_tokens = kHuge;
  for (const LineMove& move : game.moves) {
    const u64 options = move.count_from(box.max());
    most_options = saturating_add(most_options, options);
    if (options > 0) fewest_tokens = std::min(fewest_tokens, total_of(move.first));
  }
  longest_game = total_of(box.max()) / fewest_tokens;
}

bool Plan::stays_in_row(const Point& by) const { return total_of(by) == by[last()]; }

// The kernels take in other rows a segment at a time, and then go along the row. So a ray must have
// all of its options in the row, or none:
//
//   first    step
//   (0,1)    (0,1)    a row ray
//   (1,0)    (1,2)    a crossing
//   (0,1)    (1,0)    the single move (0,1), and a crossing from (1,1) on
//   (1,0)    (0,1)    single moves: its line would run along this row, with values from another
void Plan::add(const LineMove& move, PositionView max, bool for_grundy) {
  const u64 steps = move.count_from(max);
  const Point step = on_axes(move.step);
  Point by = on_axes(move.first);

  const bool can_be_ray = is_endless(move, max) && (stays_in_row(by) || !stays_in_row(step));
  if (can_be_ray && worth_lines(move, steps, for_grundy ? most_options / 64 : 0)) {
    if (stays_in_row(by) && !stays_in_row(step)) {
      add_single(by, move.guard);
      lengthen(by, step);
    }
    return add_ray(by, step, move.guard);
  }
  if (steps + crossings.size() + near.size() > kMostSingleMoves) {
    throw UsageError("the game has over {} separate moves in this box, which is the limit",
                     format_count(kMostSingleMoves));
  }
  for (u64 k = 0; k < steps; ++k, lengthen(by, step)) add_single(by, move.guard);
}

// It also widens what a rank must hold, so that the option is at hand.
PlannedMove Plan::make_move(const Point& first, u64 guard) {
  reach = std::max(reach, first[slab_axis]);
  halo = std::max(halo, first[1]);
  return {.first = first, .columns = first[last()], .guard = guard};
}

void Plan::add_single(const Point& by, u64 guard) {
  const PlannedMove move = make_move(by, guard);
  if (stays_in_row(by) && (outcomes_only || move.columns < kSegment)) {
    near.push_back({move.columns, guard});
  } else {
    crossings.push_back(move);
  }
}

void Plan::add_ray(const Point& first, const Point& step, u64 guard) {
  PlannedMove ray = make_move(first, guard);
  while (step[ray.pivot] == 0) ++ray.pivot;
  ray.period = step[ray.pivot];
  ray.slants = step[last()] > 0;
  ray.ray_number = static_cast<u32>(steps_.size());
  steps_.push_back(step);
  (stays_in_row(step) ? row_rays : crossings).push_back(ray);
}

// Values lie in index order, but axis 1 is only as long as a subdomain with its halo.
void Plan::lay_out_values(const Exchange& exchange) {
  subdomains = Subdomains(std::span(extent).first(axes).subspan(slab_axis), exchange.ranks());
  halo = round_up(halo, subdomains.unit());
  if (is_one_row()) {
    high = held = extent[1];
  } else {
    low = subdomains.start(exchange.rank());
    high = subdomains.start(exchange.rank() + 1);
    held = std::min(extent[1], halo + subdomains.widest());
  }

  stride[last()] = 1;
  stride[last() - 1] = packed ? round_up(held_columns(), 64) : held_columns();
  for (size_t i = last() - 1; i-- > 0;) stride[i] = stride[i + 1] * (i == 0 ? held : extent[i + 1]);
  for (PlannedMove& move : crossings) {
    for (size_t i = 0; i < axes; ++i) move.distance += move.first[i] * stride[i];
  }
}

Index Plan::held_index(Index index) const {
  if (subdomains.count() == 1) return index;
  const u64 per_coordinate = plane_positions() / extent[1];  // of axis 1
  const u64 plane = index / plane_positions();
  const u64 in_plane = index % plane_positions();
  return plane * held * per_coordinate + in_plane - halo_start(low) * per_coordinate;
}

void Plan::set_thickness(u64 planes) {
  thickness = planes;
  lines = 0;
  for (PlannedMove& move : crossings) {
    if (move.is_ray() && move.pivot == slab_axis) number_lines(move);
  }
  lasting_lines = lines;
  for (PlannedMove& move : crossings) {
    if (move.is_ray() && move.pivot != slab_axis) number_lines(move);
  }
  crossing_lines = lines;
  for (PlannedMove& ray : row_rays) number_lines(ray);
  if (is_one_row()) lasting_lines = lines;
}

// Step back along a line until its coordinate on the pivot is below the period. That point is where
// the line starts. The starts fill a box of their own, and a line's number is its index in that:
//
//   before the pivot   as in the game's box, since the ray does not move there; but a slab's worth
//   the pivot          the period
//   after the pivot    wider, since stepping back may leave the box
//
// Above, line 0 starts at 0,-3 and line 7 at 0,4, so the starts fill a box of 1 by 8.
void Plan::number_lines(PlannedMove& ray) {
  const Point& step = steps_[ray.ray_number];
  const u64 most_steps = (extent[ray.pivot] - 1) / ray.period;
  const auto starts_along = [&](size_t axis) {
    if (axis < ray.pivot) return axis == slab_axis ? thickness : extent[axis];
    if (axis == ray.pivot) return ray.period;
    const u64 widened = saturating_add(extent[axis], saturating_mul(most_steps, step[axis]));
    return axis == last() && packed ? round_up(widened, 64) : widened;
  };
  ray.intercepts = {
      .first_line = lines, .drift = ray.pivot == 0 ? step[1] : 0, .all = starts_along(1)};
  ray.intercepts.kept = intercepts_to_keep(ray);

  u64 starts = 1;
  ray.slant = 0;
  for (size_t axis = axes; axis-- > 0;) {
    ray.weight[axis] = starts;
    if (axis > ray.pivot) ray.slant += step[axis] * starts;
    starts = saturating_mul(starts, axis == 1 ? ray.intercepts.kept : starts_along(axis));
  }
  ray.origin = lines + most_steps * ray.slant;
  ray.intercepts.lines = round_up(starts, 64);
  lines = saturating_add(lines, ray.intercepts.lines);
  if (ray.pivot != 1) keep_intercepts_for(ray, 0);
}

// Those that meet the subdomain in one slab, and some to spare so that they seldom slide. The lines
// of a ray along axis 1 itself go through every subdomain.
u64 Plan::intercepts_to_keep(const PlannedMove& ray) const {
  const RayIntercepts& intercepts = ray.intercepts;
  if (ray.pivot == 1 || subdomains.count() == 1) return intercepts.all;
  const u64 drifting_in = (divide_up(thickness, ray.period) + 1) * intercepts.drift;
  const u64 spare = intercepts.drift > 0 ? subdomains.widest() / 4 + subdomains.unit() : 0;
  return round_up(std::min(intercepts.all, subdomains.widest() + drifting_in + spare),
                  subdomains.unit());
}

// The intercept of the line at `cut` starts as cut + most_steps * drift, and falls with each step.
u64 Plan::intercepts_before(const PlannedMove& ray, u64 residue, u64 cut, u64 planes) const {
  const u64 most_steps = (extent[0] - 1) / ray.period;
  const u64 steps_done = divide_up(saturating_sub(planes, residue), ray.period);
  return saturating_sub(cut + most_steps * ray.intercepts.drift, steps_done * ray.intercepts.drift);
}

// The last intercept kept is the highest that can still meet the subdomain, so the spare ones are
// all below.
void Plan::keep_intercepts_for(PlannedMove& ray, u64 plane) const {
  RayIntercepts& intercepts = ray.intercepts;
  const u64 end = std::min(intercepts.all, intercepts_before(ray, ray.period - 1, high, plane));
  const u64 first = saturating_sub(round_up(end, subdomains.unit()),
                                   round_up(intercepts.kept, subdomains.unit()));
  const u64 old_first = std::exchange(intercepts.first_kept, first);
  ray.origin += (old_first - first) * ray.weight[1];
}

u64 Plan::slide(PlannedMove& ray, u64 plane) const {
  const u64 old_first = ray.intercepts.first_kept;
  const u64 lowest_needed = intercepts_before(ray, 0, low, plane + thickness);
  if (lowest_needed < old_first) keep_intercepts_for(ray, plane);
  return old_first - ray.intercepts.first_kept;
}

}  // namespace retronim::lines
