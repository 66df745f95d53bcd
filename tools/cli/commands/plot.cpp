#include "tools/operations/plot.hpp"
#include "solver/support/errors.hpp"
#include "solver/support/text.hpp"
#include "tools/cli/options.hpp"

namespace retronim {
namespace {

std::optional<Interval> parse_range(std::string_view text) {
  if (trim(text) == "..") return std::nullopt;
  const size_t dots = text.find("..");
  if (dots == std::string_view::npos)
    throw UsageError("--window: {} is not a range such as 0..99", quote(text));
  const auto bound = [](std::string_view number, u64 if_open) {
    return trim(number).empty() ? if_open : parse_number(number, "--window");
  };
  const Interval range{bound(text.substr(0, dots), 0), bound(text.substr(dots + 2), kMaxPositions)};
  if (range.low > range.high) throw UsageError("--window: the range {} runs backward", quote(text));
  return range;
}

View view_from(const Arguments& arguments) {
  View view{.pixels = arguments.has("pixels"),
            .logarithmic = arguments.has("log"),
            .grey = arguments.has("grey")};
  for (const std::string& list : arguments.all("slice")) {
    for (const std::string_view item : split(list, ',')) {
      const size_t equals = item.find('=');
      if (equals == std::string_view::npos)
        throw UsageError("--slice: {} is not like c=5", quote(item));
      view.slice.emplace_back(trim(item.substr(0, equals)), trim(item.substr(equals + 1)));
    }
  }
  for (const std::string& list : arguments.all("window")) {
    for (const std::string_view item : split(list, ',')) view.window.push_back(parse_range(item));
  }
  return view;
}

Style style_from(const Arguments& arguments) {
  Style style{.title = arguments.text("title"),
              .x_label = arguments.text("xlabel"),
              .y_label = arguments.text("ylabel"),
              .colour_label = arguments.text("colour-label")};
  if (style.title && arguments.has("no-title"))
    throw UsageError("give either --title or --no-title");
  if (arguments.has("no-title")) style.title = "";
  if (const auto size = arguments.text("size")) style.set_size(*size);
  if (const auto font = arguments.text("font")) style.set_font(*font);
  return style;
}

Exit run_plot(const Arguments& arguments, Session& session) {
  plot({arguments.operand("the table or the sweep's folder"), output_from(arguments),
        column_from(arguments, "values"), arguments.text("result"), scope_from(arguments, session),
        view_from(arguments), style_from(arguments)},
       session.context.job);
  return Exit::Done;
}

}  // namespace

Command plot_command() {
  return {.name = "plot",
          .operands = "FILE|DIR -o PICTURE",
          .summary = "draw a table, a sweep or a proof as PNG, SVG, PDF or LaTeX",
          .details =
              "One heap gives a scatter of its values, and two a heat map or the P-positions. Of "
              "three it shows the third entry of each P-position as a colour, of "
              "more a slice, and of other spaces the P-positions by total. A sweep "
              "gives a map of one result over two variables. It needs gnuplot, and for the "
              "automaton of a proof Graphviz.",
          .options =
              {{"output", "FILE", "the picture; its name ends in .png, .svg, .pdf or .tex", 'o'},
               {"values", "grundy|remoteness|outcome",
                "what to draw (default: the first of these that is stored)"},
               {"result", "KEY", "the result of a sweep to draw, such as period"},
               {"slice", "NAME=VALUE", "fix a coordinate or a variable; may be repeated", 0, true},
               {"window", "A..B[,C..D]", "draw only these ranges of the two axes"},
               {"where", "FORMULA", "mark just the positions at which this is true"},
               kLineOption,
               kWithOption,
               {"pixels", "", "a bare PNG with one pixel for each position"},
               {"log", "", "a logarithmic scale for the values"},
               {"title", "TEXT", "the title (default: the game)"},
               {"no-title", "", "leave the title out"},
               {"xlabel", "TEXT", "the label of the horizontal axis; in .tex, $..$ is mathematics"},
               {"ylabel", "TEXT", "the label of the vertical axis"},
               {"colour-label", "TEXT", "the label of the colour bar"},
               {"size", "W[xH]", "in cm, or ending in mm, in, pt or px (default: 16 cm wide)"},
               {"font", "NAME,SIZE", "a font, a size in points, or both (default: sans,11)"},
               {"grey", "", "use no colours"},
               kForceOption},
          .examples = {"nim.h5 --slice c=0 -o xor.png",
                       "sub.h5 --values outcome --window 0..20,0..30 -o sub.pdf",
                       "sub.h5 --where 'grundy == 1' -o ones.png", "officers.h5 -o officers.svg",
                       "sub.h5 --size 8 --font 9 --grey --no-title --xlabel '$x_1$' -o sub.tex",
                       "pairs --result period -o pairs.png"},
          .run = run_plot};
}

}  // namespace retronim
