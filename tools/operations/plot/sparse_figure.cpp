#include "tools/operations/plot/sparse_figure.hpp"

#include "tools/operations/plot/plane_figure.hpp"

namespace retronim {
namespace {

struct CoarseCell {
  std::atomic<u64> marked = 0;
  std::atomic<u64> thirds = 0;  // their sum
  double positions = 0;
};

// By a few places that are spread over the cell.
double positions_in(const Slice& slice, const Binning& x, u64 column, const Binning& y, u64 row) {
  constexpr u64 kTried = 4;
  const u64 width = std::min(x.length, x.range.high - x.start(column) + 1);
  const u64 height = std::min(y.length, y.range.high - y.start(row) + 1);
  double found = 0;
  for (u64 i = 0; i < kTried; ++i) {
    found += slice.has_position(x.start(column) + spread(2 * i + 1, width),
                                y.start(row) + height / kTried * i)
                 ? 1
                 : 0;
  }
  return found / kTried * static_cast<double>(width) * static_cast<double>(height);
}

}  // namespace

u64 draw_coarsely(Figure& figure, const Slice& slice, const View& view, const Job& job) {
  const std::vector<Axis>& axes = slice.axes();
  const bool is_line = axes.size() == 1;
  figure.x = axes[0];
  if (!is_line) figure.y = axes[1];
  const Binning x = view.bins(figure.x.range, is_line ? kMostBars : kMostPlaneCells);
  const Binning y = view.bins(is_line ? Interval{0, 0} : figure.y.range, kMostPlaneCells);
  const Job rest = slice.beside((sizeof(CoarseCell) + sizeof(Colour)) * x.cells() * y.cells(), job);
  std::vector<CoarseCell> cells(x.cells() * y.cells());
  Dots dots(figure);
  slice.for_each_position(true, rest, [&](PositionView entries) {
    CoarseCell& cell =
        cells[(is_line ? 0 : y.cell_of(entries[1])) * x.cells() + x.cell_of(entries[0])];
    cell.marked.fetch_add(1, std::memory_order_relaxed);
    if (axes.size() == 2) dots.add(entries[0], entries[1]);
    if (axes.size() == 3) cell.thirds.fetch_add(entries[2], std::memory_order_relaxed);
  });
  parallel_for(y.cells(), [&](u64 row) {
    job.throw_if_stopped();
    for (u64 column = 0; column < x.cells(); ++column) {
      CoarseCell& cell = cells[row * x.cells() + column];
      cell.positions =
          std::max(static_cast<double>(cell.marked), positions_in(slice, x, column, y, row));
    }
  });
  const auto share = [&](u64 cell) {
    return static_cast<double>(cells[cell].marked) / cells[cell].positions;
  };
  if (is_line) {
    for (u64 cell = 0; cell < cells.size(); ++cell) {
      if (cells[cell].marked > 0)
        figure.points.push_back(
            {static_cast<double>(2 * x.start(cell) + x.length - 1) / 2, 100 * share(cell)});
    }
    return x.length;
  }

  lay_out_plane(figure, x, y);
  const Palette& palette = figure.palette;
  const bool as_dots = axes.size() == 2 && dots.are_few();
  if (as_dots) {
    dots.draw(figure, palette.p_on_white);
  } else if (axes.size() == 2) {
    figure.shade({palette.density, "local share of " + figure.marked + "s", view.logarithmic, false,
                  view.logarithmic ? HUGE_VAL : 0},
                 [&](u64 cell) {
                   return cells[cell].marked > 0 ? std::optional(share(cell)) : std::nullopt;
                 });
  } else {
    figure.shade(
        {palette.values, "local mean of the " + axes[2].label + " of the " + figure.marked + "s",
         view.logarithmic},
        [&](u64 cell) -> std::optional<double> {
          if (cells[cell].marked == 0) return std::nullopt;
          return static_cast<double>(cells[cell].thirds) / static_cast<double>(cells[cell].marked);
        });
  }
  const bool is_solid = axes.size() == 3;
  figure.tint(is_solid ? palette.absent : kWhite,
              is_solid ? "no " + figure.marked : "only " + figure.unmarked + "s", [&](u64 cell) {
                return cells[cell].positions > 0 && (as_dots || cells[cell].marked == 0);
              });
  figure.tint(is_solid ? kWhite : palette.absent, "no position",
              [&](u64 cell) { return cells[cell].positions == 0; });
  return 0;
}

}  // namespace retronim
