#include "tools/operations/plot/plane_figure.hpp"

#include <atomic>

#include "tools/operations/plot/shrinking.hpp"

namespace retronim {
namespace {

constexpr u64 kMostNumbered = 32;

// Shows each run of a plane to a visitor, from several threads.
using Runs = FunctionRef<void(const Job&, FunctionRef<void(const SliceRun&)>)>;

// Makes the raster, if there is room for it, for so many CellSums over it, and for `held` bytes.
// Returns the job for reading the table.
Job lay_out(Figure& figure, const Slice& plane, const View& view, u64 sums, u64 held,
            const Job& job) {
  figure.x = plane.axes()[0];
  figure.y = plane.axes()[1];
  const Binning x = view.bins(figure.x.range, kMostPlaneCells);
  const Binning y = view.bins(figure.y.range, kMostPlaneCells);
  Job rest = plane.beside(
      held + sums * CellSums::memory(x, y) + sizeof(Colour) * x.cells() * y.cells(), job);
  lay_out_plane(figure, x, y);
  return rest;
}

bool is_shrunk(const Raster& raster) { return raster.x.length * raster.y.length > 1; }

struct ValueMeaning {
  std::string label;
  std::string if_missing;
  bool zero_is_p = false;
  std::span<const u8> has_position;  // for each cell, or empty if that is not told apart
};

void heat_map(Figure& figure, const Slice& plane, Runs runs, u64 held, const ValueMeaning& meaning,
              const View& view, const Job& job) {
  const Job rest = lay_out(figure, plane, view, 2, held, job);
  const Raster& raster = *figure.raster;
  const bool shrunk = is_shrunk(raster);
  CellSums counts(raster.x, raster.y);
  CellSums sums(raster.x, raster.y);
  Dots dots(figure);
  std::mutex mutex;
  ColourScale scale{figure.palette.values, (shrunk ? "local mean of the " : "") + meaning.label,
                    view.logarithmic};
  runs(rest, [&](const SliceRun& run) {
    CellSums::CellLine all(counts, run.y, run.y + run.length);
    CellSums::CellLine missing = all;
    CellSums::CellLine sum = all;
    all.add_one_everywhere();
    u32 least = kMissing;
    u32 most = 0;
    for (u64 i = 0; i < run.length; ++i) {
      const u32 value = run.values[run.at + i];
      value == kMissing ? missing.add(run.y + i, -1) : sum.add(run.y + i, value);
      least = std::min(least, value);
      most = std::max(most, value == kMissing ? 0 : value);
      if (value == 0 && meaning.zero_is_p) dots.add(run.x, run.y + i);
    }
    counts.add(run.x, all);
    counts.add(run.x, missing);
    sums.add(run.x, sum);

    // A scale that was fitted to the means would magnify what little ripple they have.
    const std::scoped_lock lock(mutex);
    if (least != kMissing) scale.low = std::min<double>(scale.low, least);
    scale.high = std::max<double>(scale.high, most);
  });

  const auto mean = [&](u64 cell) {
    return counts[cell] > 0.5 ? std::optional(sums[cell] / counts[cell]) : std::nullopt;
  };
  const bool marks_p = meaning.zero_is_p && !shrunk;
  if (marks_p) scale.low = std::max(scale.low, 1.0);
  figure.shade(scale,
               [&](u64 cell) { return marks_p && mean(cell) == 0 ? std::nullopt : mean(cell); });
  if (marks_p)
    figure.tint(figure.palette.p_among_values, "P-position",
                [&](u64 cell) { return mean(cell) == 0; });
  if (shrunk && dots.are_few()) dots.draw(figure, figure.palette.p_among_values);
  const auto is_void = [&](u64 cell) {
    return !meaning.has_position.empty() && meaning.has_position[cell] == 0;
  };
  figure.tint(figure.palette.absent, meaning.if_missing,
              [&](u64 cell) { return !mean(cell) && !is_void(cell); });
  figure.tint(kWhite, "no position", [&](u64 cell) { return !mean(cell) && is_void(cell); });

  if (std::max(figure.x.range.size(), figure.y.range.size()) > kMostNumbered) return;
  for (u64 cell = 0; cell < raster.colours.size(); ++cell) {
    const auto number = mean(cell);
    figure.numbers.push_back(number ? std::to_string(static_cast<u64>(*number)) : "");
  }
}

// Calls `visit(i, outcome)` for those of the run that are not N.
template <class Visit>
void for_each_but_n(const SliceRun& run, const Visit& visit) {
  for (u64 i = 0; i < run.length && run.values.width() > 1; ++i) {
    if (const auto outcome = static_cast<Outcome>(run.values[run.at + i] & 3);
        outcome != Outcome::N)
      visit(i, outcome);
  }
  for (u64 i = 0; i < run.length && run.values.width() == 1; i += 64) {
    u64 bits = read_bits(run.values.bits(), run.at + i, std::min<u64>(64, run.length - i));
    for (; bits != 0; bits &= bits - 1)
      visit(i + static_cast<u64>(std::countr_zero(bits)), Outcome::P);
  }
}

}  // namespace

void lay_out_plane(Figure& figure, const Binning& x, const Binning& y) {
  const auto [shorter, longer] = std::minmax({x.range.size(), y.range.size()});
  figure.square = longer / 2 + longer % 2 <= shorter;
  figure.raster.emplace(Raster{x, y});
}

void draw_values(Figure& figure, const Slice& plane, Column column, const std::string& label,
                 const View& view, const Job& job) {
  heat_map(
      figure, plane,
      [&](const Job& rest, FunctionRef<void(const SliceRun&)> visit) {
        plane.for_each_run(column, rest, visit);
      },
      0, {label, "no value", column == Column::Grundy}, view, job);
}

void draw_outcomes(Figure& figure, const Slice& plane, const View& view, const Job& job) {
  const Job rest = lay_out(figure, plane, view, 3, 0, job);
  const Raster& raster = *figure.raster;
  const bool shrunk = is_shrunk(raster);
  CellSums all(raster.x, raster.y);
  CellSums p(raster.x, raster.y);
  CellSums draws(raster.x, raster.y);
  Dots dots(figure);
  plane.for_each_run(Column::Outcome, rest, [&](const SliceRun& run) {
    CellSums::CellLine whole(all, run.y, run.y + run.length);
    std::array<CellSums::CellLine, 3> by_outcome = {whole, whole, whole};  // P, draws, absent
    whole.add_one_everywhere();
    for_each_but_n(run, [&](u64 i, Outcome outcome) {
      by_outcome[static_cast<size_t>(outcome) - 1].add(run.y + i,
                                                       outcome == Outcome::NotAPosition ? -1 : 1);
      if (outcome == Outcome::P) dots.add(run.x, run.y + i);
    });
    all.add(run.x, whole);
    p.add(run.x, by_outcome[0]);
    draws.add(run.x, by_outcome[1]);
    all.add(run.x, by_outcome[2]);
  });

  const Palette& palette = figure.palette;
  const bool as_dots = shrunk && dots.are_few();
  const auto shows_p = [&](u64 cell) { return !as_dots && p[cell] > 0; };
  if (as_dots) {
    dots.draw(figure, palette.p_on_white);
  } else if (shrunk) {
    figure.shade({palette.density, "local share of " + figure.marked + "s", view.logarithmic, false,
                  view.logarithmic ? HUGE_VAL : 0},
                 [&](u64 cell) {
                   return shows_p(cell) ? std::optional(p[cell] / all[cell]) : std::nullopt;
                 });
  } else {
    figure.tint(palette.p_on_white, figure.marked, shows_p);
  }
  const bool blurred = shrunk && !as_dots;
  figure.tint(kWhite, blurred ? "only " + figure.unmarked + "s" : figure.unmarked,
              [&](u64 cell) { return all[cell] > 0.5 && !shows_p(cell) && draws[cell] == 0; });
  figure.tint(palette.draw,
              blurred  ? "draws, but no P-position"
              : shrunk ? "some draws"
                       : "draw",
              [&](u64 cell) { return !shows_p(cell) && draws[cell] > 0; });
  figure.tint(palette.absent, "no position", [&](u64 cell) { return all[cell] < 0.5; });
}

void draw_third_entry(Figure& figure, const Slice& solid, const View& view, const Job& job) {
  const Interval x = solid.axes()[0].range;
  const Interval y = solid.axes()[1].range;
  const u64 held = saturating_mul((sizeof(u32) + 1) * x.size(), y.size());
  const Job rest = solid.beside(held, job);
  Values least;
  u32* entries = least.reset_as<u32>(x.size() * y.size());
  std::fill_n(entries, least.size(), kMissing);
  std::atomic<bool> several = false;
  solid.for_each_position(true, rest, [&](PositionView position) {
    const std::atomic_ref entry(entries[(position[0] - x.low) * y.size() + position[1] - y.low]);
    const auto third = static_cast<u32>(std::min<u64>(position[2], kMissing - 1));
    u32 seen = entry;
    while (third < seen && !entry.compare_exchange_weak(seen, third)) {
    }
    if (seen != kMissing) several = true;
  });
  const Binning columns = view.bins(x, kMostPlaneCells);
  const Binning rows = view.bins(y, kMostPlaneCells);
  std::vector<u8> has_position(solid.has_gaps() ? columns.cells() * rows.cells() : 0);
  if (solid.has_gaps()) {
    solid.for_each_position(false, rest, [&](PositionView position) {
      const u64 cell = rows.cell_of(position[1]) * columns.cells() + columns.cell_of(position[0]);
      std::atomic_ref(has_position[cell]).store(1, std::memory_order_relaxed);
    });
  }
  const auto runs = [&](const Job&, FunctionRef<void(const SliceRun&)> visit) {
    parallel_for(x.size(), [&](u64 i) {
      visit({x.low + i, y.low, y.size(), least, i * y.size()});
    });
  };
  const std::string& third = solid.axes()[2].label;
  heat_map(
      figure, solid, runs, held,
      {several ? "least " + third + " of a " + figure.marked : third + " of the " + figure.marked,
       "no " + figure.marked, false, has_position},
      view, job);
}

}  // namespace retronim
