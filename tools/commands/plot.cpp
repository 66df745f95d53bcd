#include <filesystem>

#include "solver/support/errors.hpp"
#include "solver/support/text.hpp"
#include "storage/file.hpp"
#include "storage/png.hpp"
#include "tools/command.hpp"
#include "tools/plot/gnuplot.hpp"
#include "tools/plot/sweep_figure.hpp"
#include "tools/plot/table_figure.hpp"
#include "tools/study_options.hpp"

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
  View view{.pixels = arguments.has("pixels"), .logarithmic = arguments.has("log")};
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
  if (view.window.size() > 2)
    throw UsageError("--window: a picture has two axes, not {}", view.window.size());
  return view;
}

Figure figure_from(const Arguments& arguments, const std::string& source, Context& context) {
  const View view = view_from(arguments);
  if (std::error_code ignored; std::filesystem::is_directory(source, ignored)) {
    if (arguments.has("values"))
      throw UsageError("--values goes with a table; a sweep takes --result");
    return sweep_figure(source, arguments.text("result"), view, context.job);
  }
  if (arguments.has("result"))
    throw UsageError("--result goes with a sweep; a table takes --values");
  const Table table(source);
  const Column column = one_column_from(arguments, table);
  const u64 heaps = heaps_in_box(table.space());
  if (heaps == 0 && arguments.has("values") && column != Column::Outcome)
    throw UsageError("--values: only a box shows {}; this space shows P-positions by total",
                     name_of(column));
  if (heaps > view.slice.size() + 2)
    context.note("coordinates that --slice does not fix are 0 from the third on");
  return table_figure(table, column, view, context.job);
}

Exit plot(const Arguments& arguments, Context& context) {
  const std::string& source = arguments.operand("the table or the sweep's folder");
  const std::string name = lower_case(arguments.text("output").value_or(""));
  if (!name.ends_with(".png") && !name.ends_with(".svg") && !name.ends_with(".pdf"))
    throw UsageError("a picture needs -o FILE, with a name that ends in .png, .svg or .pdf");
  const std::string format = name.substr(name.size() - 3);
  if (arguments.has("pixels") && format != "png") throw UsageError("--pixels goes only with a PNG");
  const std::string path = derived_output_path(arguments, source);

  Figure figure = figure_from(arguments, source, context);
  figure.title = arguments.text("title").value_or(figure.title);
  write_whole_file(path, arguments.has("pixels")
                             ? encode_png(figure.raster->colours, figure.raster->x.cells())
                             : draw(figure, format));
  return Exit::Done;
}

}  // namespace

Command plot_command() {
  return {.name = "plot",
          .operands = "FILE|DIR -o PICTURE",
          .summary = "draw a table or a sweep as PNG, SVG or PDF",
          .details =
              "One heap gives a scatter of its values, and two a heat map or the P-positions. Of "
              "more heaps it draws a slice, and of other spaces the P-positions by total. A sweep "
              "gives a map of one result over two variables. It needs gnuplot.",
          .options = {{"output", "FILE", "the picture; its name ends in .png, .svg or .pdf", 'o'},
                      {"values", "grundy|remoteness|outcome",
                       "what to draw (default: the first of these that is stored)"},
                      {"result", "KEY", "the result of a sweep to draw, such as period"},
                      {"slice", "NAME=VALUE", "fix a coordinate or a variable; may be repeated", 0,
                       true},
                      {"window", "A..B[,C..D]", "draw only these ranges of the two axes"},
                      {"pixels", "", "a bare PNG with one pixel for each position"},
                      {"log", "", "a logarithmic scale for the values"},
                      {"title", "TEXT", "the title (default: the game)"},
                      kForceOption},
          .examples = {"nim.h5 --slice c=0 -o xor.png",
                       "sub.h5 --values outcome --window 0..20,0..30 -o sub.pdf",
                       "officers.h5 -o officers.svg", "pairs --result period -o pairs.png"},
          .run = plot};
}

}  // namespace retronim
