// A tile is a small box inside a slab. This is the walk over its rows that all kernels share.
#pragma once

#include <utility>
#include "solver/engines/lines/plan.hpp"

namespace retronim::lines {

struct Tile {
  Point low{};
  Point high{};        // exclusive
  u64 slab_start = 0;  // along the slab axis
  u64 origin = 0;      // the index of the first value that is held in memory

  // Asked whether to stop, wherever a row or a position may cost much.
  const Job* job = nullptr;
};

// A move as seen from one sheet.
struct SheetMove {
  const PlannedMove* move;
  u64 rows;      // it fits from this row on,
  u64 columns;   // and from this column on
  u64 distance;  // as in PlannedMove
  u64 line;      // for a ray, the line through column 0 of row 0
  u64 line_per_row;
  bool is_ray;
  bool uneven;  // the ray skips rows, so its line is not linear in the row

  u64 line_at(u64 row) const {
    return line + (uneven ? move->along_pivot(row) : row * line_per_row);
  }
};

// A stretch of a row.
struct Row {
  u64 number;  // in its sheet
  u64 index;   // of column 0, from Tile::origin; wraps below 0 if that column is no longer held
  std::span<const SheetMove> crossings;
  std::span<const SheetMove> row_rays;

  u64 from = 0;
  u64 to = 0;
  u64 guards = 0;  // that hold

  // The columns below this do not get their values from moves, but have that status.
  u64 given_columns = 0;
  PositionStatus given = PositionStatus::Won;

  PositionView position;  // as the local rules have it, if there are any; at some column

  bool allows(u64 guard) const { return (guard & ~guards) == 0; }
};

namespace detail {

inline void view_from_sheet(const Plan& plan, const Tile& tile, const Point& at,
                            const std::vector<PlannedMove>& moves, std::vector<SheetMove>& seen) {
  const size_t row_axis = plan.last() - 1;
  seen.clear();
  for (const PlannedMove& move : moves) {
    bool fits = move.first[row_axis] < tile.high[row_axis] && move.columns < tile.high[plan.last()];
    for (size_t i = 0; fits && i < row_axis; ++i) fits = at[i] >= move.first[i];
    // A ray stays in the list: a value may join its line where the move does not fit yet.
    if (!fits && !move.is_ray()) continue;
    SheetMove view{&move,         fits ? move.first[row_axis] : kHuge,
                   move.columns,  move.distance,
                   move.origin,   move.weight[row_axis],
                   move.is_ray(), false};
    if (move.is_ray()) {
      for (size_t i = 0; i < row_axis; ++i) {
        view.line += i == move.pivot ? move.along_pivot(at[i]) : at[i] * move.weight[i];
      }
      if (move.pivot > plan.slab_axis) view.line -= tile.slab_start * move.weight[plan.slab_axis];
      if (move.pivot == row_axis) {
        view.line_per_row = 0 - move.slant;
        view.uneven = move.period > 1;
      }
    }
    seen.push_back(view);
  }
}

inline u64 columns_without_moves(const Plan& plan, const Row& row) {
  u64 least = plan.near.empty() ? kHuge : plan.near[0].distance;
  for (const SheetMove& move : row.row_rays) least = std::min(least, move.columns);
  for (const SheetMove& move : row.crossings) {
    if (row.number >= move.rows) least = std::min(least, move.columns);
  }
  return least;
}

}  // namespace detail

// Calls `visit(row)` for the stretches of the tile's rows in index order.
template <class Visit>
[[gnu::always_inline]] inline void for_each_row(const Plan& plan, const Tile& tile,
                                                const Visit& visit) {
  const size_t row_axis = plan.last() - 1;
  std::vector<SheetMove> crossings;
  std::vector<SheetMove> row_rays;
  std::vector<Stretch> stretches = {{tile.high[plan.last()]}};
  Position position(plan.local_rules ? plan.local_rules->max.size() : 0);
  for (Point at = tile.low;;) {
    detail::view_from_sheet(plan, tile, at, plan.crossings, crossings);
    detail::view_from_sheet(plan, tile, at, plan.row_rays, row_rays);
    Row row{tile.low[row_axis], 0 - tile.origin, crossings, row_rays};
    row.position = position;
    for (size_t i = 0; i <= row_axis; ++i) row.index += at[i] * plan.stride[i];
    for (; row.number < tile.high[row_axis]; ++row.number, row.index += plan.stride[row_axis]) {
      if (crossings.size() + plan.near.size() > 256) tile.job->throw_if_stopped();
      if (plan.local_rules) {
        for (size_t i = plan.slab_axis; i < plan.axes; ++i)
          position[plan.rules_axis[i]] = i == row_axis ? row.number : at[i];
        plan.local_rules->cut(position, plan.rules_axis[plan.last()], tile.high[plan.last()],
                              stretches);
      } else if (plan.ending.is_won()) {
        row.given_columns = detail::columns_without_moves(plan, row);
      }
      row.to = tile.low[plan.last()];
      for (const Stretch& stretch : stretches) {
        row.from = std::exchange(row.to, stretch.end);
        if (plan.local_rules) {
          row.guards = stretch.guards;
          row.given = stretch.status;
          row.given_columns = stretch.status == PositionStatus::Playing ? 0 : stretch.end;
        }
        visit(row);
      }
    }
    size_t axis = row_axis;
    for (; axis > 0 && ++at[axis - 1] == tile.high[axis - 1]; --axis) {
      at[axis - 1] = tile.low[axis - 1];
    }
    if (axis == 0) return;
  }
}

}  // namespace retronim::lines
