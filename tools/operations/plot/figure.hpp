// A picture, as far as it does not depend on what draws it.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "solver/support/function_ref.hpp"
#include "solver/support/interval.hpp"
#include "tools/operations/plot/colours.hpp"

namespace retronim {

struct Axis {
  std::string label;
  Interval range;
  std::vector<std::string> names;  // of 0, 1, .., if it does not show those numbers
  bool logarithmic = false;
};

// The range of an axis, cut into cells of equal length. The last may be shorter.
struct Binning {
  Interval range;
  u64 length = 1;

  Binning(Interval whole, u64 most_cells)
      : range(whole), length(divide_up(whole.size(), most_cells)) {}

  u64 cells() const { return divide_up(range.size(), length); }
  u64 cell_of(u64 number) const { return (number - range.low) / length; }
  u64 start(u64 cell) const { return range.low + cell * length; }
};

struct Raster {
  Binning x;
  Binning y;
  std::vector<Colour> colours =
      std::vector<Colour>(x.cells() * y.cells(), kWhite);  // by rows, upward
};

struct Figure {
  struct Point {
    double x;
    double y;
  };

  const Palette& palette;
  std::string title;
  Axis x;
  Axis y;
  bool square = false;

  // What the texts call a position that is marked, and one that is not.
  std::string marked = "P-position";
  std::string unmarked = "N-position";

  std::optional<Raster> raster;
  std::optional<ColourScale> scale;
  std::vector<std::pair<Colour, std::string>> key;

  std::vector<std::string> numbers;  // of the raster's cells, if they are few enough to print

  std::vector<Point> points;
  Colour point_colour = palette.distinct[0];
  u64 bar_width = 0;  // if not 0, the points are the tops of bars

  // Colours the raster's cells that have a number. The scale's range is widened to hold them.
  void shade(ColourScale fitted, FunctionRef<std::optional<double>(u64 cell)> number_of);

  // Gives one colour to some cells, with an entry in the key if there are any.
  void tint(Colour colour, const std::string& meaning, FunctionRef<bool(u64 cell)> is_chosen);
};

// What a user may ask of any picture.
struct View {
  std::vector<std::pair<std::string, std::string>> slice;  // names, and the values that they keep
  std::vector<std::optional<Interval>> window;             // for the axes in turn
  bool pixels = false;
  bool logarithmic = false;
  bool grey = false;

  // The part of `whole` that the window leaves of an axis. Throws a UsageError if that is nothing.
  Interval clip(size_t axis, Interval whole) const;

  // As many cells as show well, or one for each number if `pixels`.
  Binning bins(Interval range, u64 most_cells) const;

  // For each name, the value that the slice gives it, if any. Throws a UsageError for other names.
  std::vector<std::optional<std::string>> fixed(const std::vector<std::string>& names) const;
};

}  // namespace retronim
