#include "tools/operations/plot/page.hpp"

#include <charconv>

#include "solver/support/errors.hpp"
#include "solver/support/text.hpp"

namespace retronim {
namespace {

// In ems, for the widest of the usual fonts.
constexpr double kDigitWidth = 0.64;
constexpr double kLetterWidth = 0.56;
constexpr double kLineHeight = 1.35;

std::optional<double> parse_length(std::string_view text) {
  text = trim(text);
  double number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  return error == std::errc() && end == text.data() + text.size() ? std::optional(number)
                                                                  : std::nullopt;
}

double width_of(const Tick& tick) {
  const auto narrow = std::ranges::count(tick.label, ',') + std::ranges::count(tick.label, '.');
  return kDigitWidth * (static_cast<double>(tick.label.size()) - 0.5 * static_cast<double>(narrow));
}

double widest(const Ruler& ruler) {
  double width = 0;
  for (const Tick& tick : ruler.ticks) width = std::max(width, width_of(tick));
  return width;
}

std::string tick_text(double number) {
  if (number < 10'000) return fmt::format("{:g}", number);
  return format_count(static_cast<u64>(std::llround(number)));
}

// The ticks are 1, 2 or 5 times a power of ten apart, or 2.5 if that is large: the closest that
// `room` ems can hold.
Ruler linear_ruler(std::array<double, 2> span, double last, bool whole_numbers, double room,
                   bool side_by_side) {
  for (int power = whole_numbers ? 0
                                 : static_cast<int>(std::floor(std::log10(span[1] - span[0]))) - 2;
       ; ++power) {
    for (const double digit : {1.0, 2.0, power >= 4 ? 2.5 : 2.0, 5.0}) {
      const double step = digit * std::pow(10, power);
      const double count = (span[1] - span[0]) / step;
      if (count > 40) continue;
      Ruler ruler{span};
      const double first = std::ceil(std::max(span[0], 0.0) / step);
      for (int i = 0; (first + i) * step <= last * (1 + 1e-12); ++i)
        ruler.ticks.push_back({(first + i) * step, tick_text((first + i) * step)});
      if (ruler.ticks.size() <= 2) return ruler;
      const double pair = width_of(ruler.ticks.back()) + width_of(ruler.ticks.end()[-2]);
      if (count * std::max(2.6, side_by_side ? pair / 2 + 0.8 : 0) <= room) return ruler;
    }
  }
}

Ruler logarithmic_ruler(std::array<double, 2> span) {
  Ruler ruler{span, true};
  const double decades = std::log10(span[1] / span[0]);
  for (auto power = static_cast<int>(std::floor(std::log10(span[0])));
       std::pow(10, power) <= span[1]; power += decades > 9 ? 2 : 1) {
    for (const double digit : {1, 2, 5}) {
      const double at = digit * std::pow(10, power);
      if ((digit == 1 || decades < 2.5) && span[0] <= at && at <= span[1])
        ruler.ticks.push_back({at, power < 0 ? fmt::format("{:.{}f}", at, -power) : tick_text(at)});
    }
  }
  return ruler;
}

// The frame must hide nothing: no half of a point, and no narrow cell.
Ruler ruler_for(const Figure& figure, const Axis& axis, double room) {
  const bool is_x = &axis == &figure.x;
  const auto low = static_cast<double>(axis.range.low);
  const auto high = static_cast<double>(axis.range.high);
  if (axis.logarithmic) {
    double least = std::max(1.0, low);
    for (const Figure::Point& point : figure.points) least = std::min(least, point.y);
    return logarithmic_ruler({0.5 * least, 1.2 * high + 1});
  }
  const double margin = 0.5 + (high - low) / (figure.raster ? 400 : 100);
  const bool is_height = figure.bar_width > 0 && !is_x;
  const std::array span = {is_height ? low : low - margin, is_height ? high * 1.03 : high + margin};
  if (axis.names.empty()) return linear_ruler(span, high, true, room, is_x);
  Ruler ruler{span};
  const auto step =
      static_cast<u64>(static_cast<double>(axis.range.size()) * 1.6 / std::max(room, 2.0)) + 1;
  for (u64 i = axis.range.low; i <= axis.range.high; i += step)
    ruler.ticks.push_back({static_cast<double>(i), one_line(axis.names[i], 24)});
  return ruler;
}

Ruler ruler_for(const ColourScale& scale, double room) {
  if (scale.logarithmic) return logarithmic_ruler({scale.low, scale.high});
  return linear_ruler({scale.low, scale.high}, scale.high, scale.whole_numbers, room, false);
}

// A formula stays on one line.
std::vector<std::string> folded(const std::string& text, double room) {
  std::vector<std::string> lines;
  for (const std::string_view word : split(text, ' ')) {
    if (lines.empty() ||
        (kLetterWidth * static_cast<double>(lines.back().size() + word.size()) > room &&
         std::ranges::count(lines.back(), '$') % 2 == 0)) {
      lines.emplace_back(word);
    } else {
      lines.back().append(" ").append(word);
    }
  }
  return text.empty() ? std::vector<std::string>() : lines;
}

// In rows that are centred on 0, the first at height 0.
std::vector<Caption> key_captions(const Figure& figure, double em, double room) {
  std::vector<Caption> captions;
  size_t row_start = 0;
  double x = 0;
  double y = 0;
  const auto end_row = [&] {
    for (; row_start < captions.size(); ++row_start) captions[row_start].x -= (x - em) / 2;
    x = 0;
    y -= kLineHeight * em;
  };
  for (const auto& [colour, meaning] : figure.key) {
    const std::string text = one_line(meaning, 40);
    const double width = (2.4 + kLetterWidth * static_cast<double>(text.size())) * em;
    if (x > 0 && x + width > room) end_row();
    captions.push_back({.text = text, .x = x + 1.4 * em, .y = y, .swatch = colour});
    x += width;
  }
  end_row();
  return captions;
}

}  // namespace

void Style::set_size(std::string_view typed) {
  constexpr std::array<std::pair<std::string_view, double>, 5> kUnits = {
      {{"cm", kPointsPerCm},
       {"mm", kPointsPerCm / 10},
       {"in", 72},
       {"pt", 1},
       {"px", 1 / kPixelsPerPoint}}};
  std::string text = lower_case(trim(typed));
  std::optional<double> unit;
  for (const auto& [name, points] : kUnits) {
    if (unit || !text.ends_with(name)) continue;
    unit = points;
    for (size_t at = 0; (at = text.find(name)) != std::string::npos;) text.erase(at, name.size());
  }
  std::ranges::replace(text, ',', 'x');
  const std::vector<std::string_view> sides = split(text, 'x');
  std::vector<double> lengths;
  for (const std::string_view side : sides) {
    const double number = parse_length(side).value_or(0);
    if (lengths.empty() && !unit) unit = number > 100 ? 1 / kPixelsPerPoint : kPointsPerCm;
    lengths.push_back(number * unit.value());
  }
  const auto fits = [](double length) {
    return length >= 2 * kPointsPerCm && length <= 60.001 * kPointsPerCm;
  };
  if (sides.size() > 2 || !std::ranges::all_of(lengths, fits))
    throw UsageError(
        "--size: {} is not like 12, 12x8cm, 3.5in or 1200x900px, with sides from 2 to 60 cm",
        quote(typed));
  is_sized = true;
  width = lengths[0];
  if (lengths.size() > 1) height = lengths[1];
}

void Style::set_font(std::string_view typed) {
  const size_t comma = typed.rfind(',');
  std::string_view size = trim(typed.substr(comma + 1));
  if (size.ends_with("pt")) size.remove_suffix(2);
  const auto points = parse_length(size);
  font = trim(!points ? typed : comma == std::string_view::npos ? "" : typed.substr(0, comma));
  font_size = points.value_or(font_size);
  const auto is_plain = [](char c) {
    return std::isalnum(static_cast<u8>(c)) != 0 || c == ' ' || c == '-';
  };
  const bool is_legible = font_size >= 4 && font_size <= 72;
  if (!std::ranges::all_of(font, is_plain) || !is_legible)
    throw UsageError(
        "--font: {} is not like 9, Times or 'DejaVu Serif,9', with a size from 4 to 72 pt",
        quote(typed));
}

Page::Page(const Figure& figure, const Style& style)
    : width(style.width), slants_x_ticks(!figure.x.names.empty()) {
  const double em = style.font_size;
  const double edge = 0.3 * em;
  const std::string x_label = style.x_label.value_or(figure.x.label);
  const std::string y_label = style.y_label.value_or(figure.y.label);
  const std::string colour_label =
      figure.scale ? style.colour_label.value_or(figure.scale->label) : "";
  const auto line_for = [&](const std::string& label) {
    return label.empty() ? 0 : (kLineHeight + 0.2) * em;
  };
  const std::vector<std::string> title =
      folded(one_line(style.title.value_or(figure.title), 300), (width - 2 * em) / em);
  const double above =
      edge + (title.empty() ? 0.4 : 0.4 + kLineHeight * static_cast<double>(title.size())) * em;
  captions = key_captions(figure, em, width - 2 * em);
  const double key_height = captions.empty() ? 0 : kLineHeight * em - captions.back().y;

  // The ticks depend on the frame, and its margins on the ticks.
  frame = {0, 0, 0.8 * width, 0.7 * style.height.value_or(width)};
  double below = 0;
  for (int round = 0; round < 3; ++round) {
    x = ruler_for(figure, figure.x, frame.width / em);
    y = ruler_for(figure, figure.y, frame.height / em);
    if (figure.scale) colours = ruler_for(*figure.scale, frame.height / em);
    const double overhang = (slants_x_ticks ? 0.7 : 0.5) * widest(x) * em;
    const double left = edge + std::max(line_for(y_label) + (widest(y) + 1.1) * em, overhang);
    const double right =
        edge + (figure.scale     ? (2.9 + widest(colours)) * em + line_for(colour_label)
                : slants_x_ticks ? em
                                 : overhang);
    below = edge + key_height + line_for(x_label) + 1.9 * em + (slants_x_ticks ? overhang : 0);
    const double shape = figure.square ? (y.span[1] - y.span[0]) / (x.span[1] - x.span[0]) : 0.62;
    const double room = width - left - right;
    frame.height = style.height ? *style.height - above - below : room * std::min(shape, 1.25);
    frame.width = figure.square ? std::min(room, frame.height / shape) : room;
    height = style.height.value_or(frame.height + above + below);
    if (figure.square) frame.height = frame.width * shape;
    frame.left = left + (room - frame.width) / 2;
    frame.bottom = below + (height - above - below - frame.height) / 2;
    if (std::min(frame.width, frame.height) < 2 * em)
      throw UsageError(
          "the texts leave no room for the picture; give a larger --size or a smaller --font");
  }
  colour_bar = {frame.right() + 0.8 * em, frame.bottom, 0.9 * em, frame.height};

  const double middle = frame.left + frame.width / 2;
  const double half_line = kLineHeight * em / 2;
  const double base = frame.bottom - below + edge;
  for (Caption& caption : captions) {
    caption.x += width / 2;
    caption.y += base + key_height - half_line;
  }
  const double level = frame.bottom + frame.height / 2;
  captions.push_back(
      {x_label, middle, base + key_height + half_line + 0.1 * em, style.x_label.has_value()});
  captions.push_back({y_label, frame.left - (widest(y) + 1.3) * em - half_line, level,
                      style.y_label.has_value(), false});
  captions.push_back({colour_label, colour_bar.right() + (widest(colours) + 1.4) * em + half_line,
                      level, style.colour_label.has_value(), false});
  for (size_t i = 0; i < title.size(); ++i) {
    const bool is_wide = kLetterWidth * em * static_cast<double>(title[i].size()) > frame.width;
    captions.push_back({title[i], is_wide ? width / 2 : middle,
                        frame.top() + above - edge - static_cast<double>(2 * i + 1) * half_line,
                        style.title.has_value()});
  }
  std::erase_if(captions, [](const Caption& caption) { return caption.text.empty(); });
}

}  // namespace retronim
