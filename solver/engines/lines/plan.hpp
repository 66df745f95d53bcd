// The geometry of a lines job: where each option's value lies, and which line a position is on.
// plan.cpp works an example.
//
//   row       the positions along the last axis. It is solved in *segments* of 64
//   sheet     the last two axes
//   plane     all axes but the first, which is the *slab axis*
//   slab      the planes that one step of the engine solves
//
// Axes of extent 1 are dropped. If that leaves a single row, it gets an axis 0 of extent 1 back,
// the row itself is the slab axis, and each position is a plane.
//
// A rank holds only its *subdomain*, a part of axis 1, and before that a *halo*, into which its
// moves reach. Coordinates are always those of the whole box. One rank alone has all of the axis,
// and no halo.
//
//   axis 1   0       halo_start(low)   low            high        extent[1]
//            |             |   halo     |  subdomain   |              |
#pragma once

#include <array>
#include <vector>

#include "solver/engines/engine.hpp"
#include "solver/moves/local_rules.hpp"
#include "solver/ranks/subdomains.hpp"
#include "solver/spaces/box.hpp"

namespace retronim::lines {

using Point = std::array<u64, kMaxHeaps>;

inline constexpr u64 kSegment = 64;

// The lines of one ray that a rank keeps.
//
// Follow a line back to where it starts. Its coordinate there on axis 1, shifted so that none is
// negative, is its *intercept*. A rank needs only the intercepts that meet its subdomain:
//
//   plane 0   3 | 4  5  6 | 7
//   plane 1   2 | 3  4  5 | 6
//   plane 2   1 | 2  3  4 | 5
//
// This ray, (1,1), moves along axis 1. So its lines drift out as the planes go by, and lower
// intercepts come in. The rank keeps some more than it needs, and slides down now and then.
struct RayIntercepts {
  u64 first_line = 0;  // the ray's lines have the numbers from this on,
  u64 lines = 0;       // and are this many
  u64 drift = 0;       // for a ray along axis 0: how far one step goes along axis 1
  u64 all = 0;         // the intercepts of the whole box
  u64 kept = 0;        // those of this rank,
  u64 first_kept = 0;  // which start here
};

// A single move, or a ray: a first move, and then that plus any multiple of a step.
struct PlannedMove {
  Point first{};        // what it subtracts; it fits where no coordinate is smaller
  u64 distance = 0;     // how far back in the array of values that leads
  u64 columns = 0;      // first[last axis]
  u64 guard = 0;        // as in LineMove
  bool slants = false;  // a ray's step changes the column
  u32 ray_number = 0;   // its place among the plan's rays

  // For a ray: the first axis that its step changes, and by how much. A single move has period 0.
  size_t pivot = 0;
  u64 period = 0;

  // The line through x has the number
  //   origin + along_pivot(x[pivot]) + the sum of weight[i] * x[i] over the other axes.
  // Neighbours in a row are on lines with consecutive numbers, unless the ray runs along the row.
  u64 origin = 0;
  Point weight{};
  u64 slant = 0;  // what one step adds to the sum, and along_pivot() takes away again

  RayIntercepts intercepts;

  bool is_ray() const { return period != 0; }

  // It may wrap below 0, but the line's number does not.
  u64 along_pivot(u64 x) const {
    return period == 1 ? 0 - x * slant : x % period * weight[pivot] - x / period * slant;
  }
};

// A single move within the row.
struct Near {
  u64 distance;
  u64 guard;
};

struct Plan {
  Plan(const Box& box, const LineGame& game, const Task& task);

  // Sets how many planes a slab has, and numbers the lines to match.
  void set_thickness(u64 planes);

  // A ray along axis 0 has separate lines for each `residue` of the planes, modulo its period. Once
  // that many `planes` are done: how many intercepts of those will pass before `cut`, on axis 1, in
  // their next plane?
  u64 intercepts_before(const PlannedMove& ray, u64 residue, u64 cut, u64 planes) const;

  // Makes the ray keep the intercepts that the slab from that plane on needs. Returns by how many
  // intercepts the summaries have to move up.
  u64 slide(PlannedMove& ray, u64 plane) const;

  // Where the halo of the subdomain from `cut` on starts.
  u64 halo_start(u64 cut) const { return saturating_sub(cut, halo); }

  // A position's number among those that this rank holds.
  Index held_index(Index index) const;

  bool leaves_out() const { return local_rules && local_rules->leaves_out; }
  size_t last() const { return axes - 1; }
  u64 columns() const { return extent[last()]; }
  u64 held_columns() const { return axes == 2 ? held : columns(); }
  u64 plane_pitch() const { return stride[slab_axis]; }
  u64 plane_positions() const { return positions / extent[slab_axis]; }

  // Whether the only move within a segment is "take any number from the last heap".
  bool has_unit_ray_only() const {
    return near.empty() && row_rays.size() == 1 && row_rays[0].columns == 1 &&
           row_rays[0].period == 1 && row_rays[0].guard == 0;
  }

  Ending ending;
  bool outcomes_only;
  bool packed;  // as bits, with each row padded to whole words; not with local rules or blocking
  std::shared_ptr<const LocalRules> local_rules;
  std::array<size_t, kMaxHeaps> rules_axis{};  // for each of ours
  u64 positions;
  size_t axes = 0;
  size_t slab_axis = 0;
  Point extent{};
  Point stride{};  // in the array of values that a rank holds

  // Along axis 1. This rank solves [low, high), and every rank has room for `held`.
  Subdomains subdomains;
  u64 low = 0;
  u64 high = 0;
  u64 halo = 0;
  u64 held = 0;

  std::vector<PlannedMove> crossings;  // single moves and rays that lead out of the segment
  std::vector<Near> near;  // single moves that may not; for outcomes alone, all within the row
  std::vector<PlannedMove> row_rays;  // rays within the row

  u64 most_options = 0;  // so no Grundy value is larger
  u64 longest_game = 0;  // so no remoteness is larger
  u64 reach = 0;         // in planes: how far back a move looks up a value

  // The lines, by their numbers. Only those that go on from slab to slab are kept between steps.
  //
  //   0             lasting_lines        crossing_lines         lines
  //   | along the slab axis | of other crossings |  of row rays   |
  //
  // In a single row, all of them last.
  u64 thickness = 0;
  u64 lasting_lines = 0;
  u64 crossing_lines = 0;
  u64 lines = 0;

 private:
  void choose_axes(const Box& box, const LineGame& game);
  void bound_values(const Box& box, const LineGame& game);
  void add(const LineMove& move, PositionView max, bool for_grundy);
  void add_single(const Point& by, u64 guard);
  void add_ray(const Point& first, const Point& step, u64 guard);
  PlannedMove make_move(const Point& first, u64 guard);
  void lay_out_values(const Exchange& exchange);
  void number_lines(PlannedMove& ray);
  u64 intercepts_to_keep(const PlannedMove& ray) const;
  void keep_intercepts_for(PlannedMove& ray, u64 plane) const;

  Point on_axes(PositionView by_heap) const;
  bool stays_in_row(const Point& by) const;
  bool is_one_row() const { return slab_axis == last(); }

  std::vector<size_t> heaps_;  // of the box, for the axes from the slab axis on
  std::vector<Point>
      steps_;  // by PlannedMove::ray_number; apart, since there may be millions of moves
};

}  // namespace retronim::lines
