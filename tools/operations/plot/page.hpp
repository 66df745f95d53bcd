// Where the parts of a figure stand on the page, and which numbers its axes show. Lengths are in
// points, from the lower left corner.
#pragma once

#include "tools/operations/plot/figure.hpp"

namespace retronim {

inline constexpr double kPointsPerCm = 72 / 2.54;
inline constexpr double kPixelsPerPoint = 100 / kPointsPerCm;

// What a user may ask of a picture's looks.
struct Style {
  double width = 16 * kPointsPerCm;
  std::optional<double> height;  // by default, what the figure needs
  bool is_sized = false;         // by the user
  std::string font;              // empty for the default
  double font_size = 11;

  // In LaTeX, what these have between dollar signs is mathematics.
  std::optional<std::string> title;  // empty for none
  std::optional<std::string> x_label;
  std::optional<std::string> y_label;
  std::optional<std::string> colour_label;

  // These read what users type, such as 8x6, 3.5in or 1200x900px; and Times,9. They throw a
  // UsageError.
  void set_size(std::string_view typed);
  void set_font(std::string_view typed);
};

struct Tick {
  double at;
  std::string label;
};

struct Ruler {
  std::array<double, 2> span;
  bool logarithmic = false;
  std::vector<Tick> ticks;
};

struct Rectangle {
  double left = 0;
  double bottom = 0;
  double width = 0;
  double height = 0;

  double right() const { return left + width; }
  double top() const { return bottom + height; }
};

// Centred on its place, unless it is in the key.
struct Caption {
  std::string text;
  double x = 0;
  double y = 0;
  bool is_typed = false;
  bool upright = true;
  std::optional<Colour> swatch;  // of an entry in the key
};

// Throws a UsageError if the texts leave no room for the picture.
struct Page {
  Page(const Figure& figure, const Style& style);

  double width;
  double height = 0;
  Rectangle frame;
  Rectangle colour_bar;
  Ruler x;
  Ruler y;
  Ruler colours;
  bool slants_x_ticks;
  std::vector<Caption> captions;
};

}  // namespace retronim
