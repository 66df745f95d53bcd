#include "solver/support/text.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <numeric>

#include "solver/support/errors.hpp"

namespace retronim {
namespace {

constexpr u128 kTooLarge = u128{1} << 64;

bool is_digit(char c) { return c >= '0' && c <= '9'; }

u128 times(u128 a, u128 b) {
  if (a == 0 || b == 0) return 0;
  return a >= kTooLarge || b >= kTooLarge ? kTooLarge : std::min(a * b, kTooLarge);
}

// Digits, with single underscores between them.
std::optional<u128> read_digits(std::string_view text) {
  if (text.empty() || !is_digit(text.front()) || !is_digit(text.back())) return std::nullopt;
  if (text.find("__") != std::string_view::npos) return std::nullopt;
  u128 value = 0;
  for (const char c : text) {
    if (c == '_') continue;
    if (!is_digit(c)) return std::nullopt;
    value = std::min(value * 10 + static_cast<u128>(c - '0'), kTooLarge);
  }
  return value;
}

u128 power(u128 base, u128 exponent) {
  u128 result = 1;
  for (u128 i = 0; i < std::min<u128>(exponent, 65); ++i) result = times(result, base);
  return result;
}

// The number, or kTooLarge in place of any that large.
std::optional<u128> read_number(std::string_view text) {
  const size_t mark = text.find_first_of("^eE");
  if (mark == std::string_view::npos) return read_digits(text);
  const auto left = read_digits(text.substr(0, mark));
  const auto right = read_digits(text.substr(mark + 1));
  if (!left || !right) return std::nullopt;
  return text[mark] == '^' ? power(*left, *right) : times(*left, power(10, *right));
}

std::optional<double> read_real(std::string_view text) {
  if (const auto whole = try_parse_number(text)) return static_cast<double>(*whole);
  double value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error != std::errc() || end != text.data() + text.size() || !std::isfinite(value)) {
    return std::nullopt;
  }
  return value;
}

// Insertions, deletions, replacements and swaps of neighbours that turn `a` into `b`.
size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::vector<size_t>> cost(a.size() + 1, std::vector<size_t>(b.size() + 1));
  std::iota(cost[0].begin(), cost[0].end(), size_t{0});
  for (size_t i = 1; i <= a.size(); ++i) {
    cost[i][0] = i;
    for (size_t j = 1; j <= b.size(); ++j) {
      const size_t replace = cost[i - 1][j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1);
      cost[i][j] = std::min({cost[i - 1][j] + 1, cost[i][j - 1] + 1, replace});
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
        cost[i][j] = std::min(cost[i][j], cost[i - 2][j - 2] + 1);
      }
    }
  }
  return cost[a.size()][b.size()];
}

}  // namespace

std::optional<u64> try_parse_number(std::string_view text) {
  const auto value = read_number(text);
  if (!value || *value >= kTooLarge) return std::nullopt;
  return static_cast<u64>(*value);
}

u64 parse_number(std::string_view text, std::string_view what) {
  text = trim(text);
  if (const auto value = try_parse_number(text)) return *value;
  if (text.empty()) throw UsageError("{}: a number is missing", what);
  if (read_number(text)) throw UsageError("{}: {} is too large", what, quote(text));
  if (text.front() == '-' && read_number(text.substr(1))) {
    throw UsageError("{}: {} is negative", what, quote(text));
  }
  throw UsageError("{}: {} is not a whole number such as 1000, 1_000, 1e3 or 2^10", what,
                   quote(text));
}

std::vector<u64> parse_numbers(std::string_view text, std::string_view what) {
  std::vector<u64> numbers;
  for (const std::string_view part : split(text, ',')) {
    if (!numbers.empty() && part.size() == 3 && part[0] == '0' && is_digit(part[1])) {
      throw UsageError("{}: commas separate numbers, so {} is ambiguous; write 1_000 for 1,000",
                       what, quote(text));
    }
    numbers.push_back(parse_number(part, what));
  }
  return numbers;
}

u64 parse_bytes(std::string_view text, std::string_view what) {
  const std::string lowered = lower_case(trim(text));
  std::string_view number = lowered;
  if (number.ends_with('b')) number.remove_suffix(number.ends_with("ib") ? 2 : 1);
  constexpr std::string_view kUnits = "kmgt";
  const size_t unit = number.empty() ? std::string_view::npos : kUnits.find(number.back());
  double scale = 1;
  if (unit != std::string_view::npos) {
    scale = std::pow(1024.0, static_cast<double>(unit + 1));
    number.remove_suffix(1);
  }
  const auto value = read_real(trim(number));
  if (!value || *value * scale < 1 || *value * scale >= 0x1p63) {
    throw UsageError("{}: {} is not a size such as 512M or 16G", what, quote(text));
  }
  return static_cast<u64>(*value * scale);
}

double parse_seconds(std::string_view text, std::string_view what) {
  const auto value = read_real(trim(text));
  if (!value || *value <= 0) {
    throw UsageError("{}: {} is not a positive number of seconds", what, quote(text));
  }
  return *value;
}

std::string format_count(u128 count) {
  std::string text = fmt::format("{}", count);
  for (size_t at = text.size(); at > 3; at -= 3) text.insert(at - 3, 1, ',');
  return text;
}

std::string format_bytes(u64 bytes) {
  if (bytes == kHuge) return "over 16 EiB";
  if (bytes < 1024) return fmt::format("{} B", bytes);
  constexpr std::array kUnits = {"KiB", "MiB", "GiB", "TiB", "PiB", "EiB"};
  double value = static_cast<double>(bytes) / 1024;
  size_t unit = 0;
  for (; value >= 1024; ++unit) value /= 1024;
  return fmt::format("{:.{}f} {}", value, value < 10 ? 1 : 0, kUnits.at(unit));
}

std::string format_duration(double seconds) {
  if (seconds < 60) return fmt::format("{:.{}f} s", seconds, seconds < 10 ? 2 : 0);
  const auto whole = static_cast<u64>(std::min(seconds, 1e18));
  if (whole < 3600) return fmt::format("{} min {} s", whole / 60, whole % 60);
  if (whole < 172'800) return fmt::format("{} h {} min", whole / 3600, whole / 60 % 60);
  return fmt::format("{} days", format_count(whole / 86'400));
}

std::string join(std::span<const u64> numbers, std::string_view separator) {
  std::string text;
  for (const u64 number : numbers) {
    if (!text.empty()) text += separator;
    text += std::to_string(number);
  }
  return text;
}

std::string join(std::span<const std::string> words, std::string_view separator) {
  std::string text;
  for (size_t i = 0; i < words.size(); ++i) {
    if (i > 0) text += separator;
    text += words[i];
  }
  return text;
}

std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> parts;
  for (size_t end = text.find(separator); end != std::string_view::npos;
       end = text.find(separator)) {
    parts.push_back(text.substr(0, end));
    text.remove_prefix(end + 1);
  }
  parts.push_back(text);
  return parts;
}

std::string_view trim(std::string_view text) {
  constexpr std::string_view kBlanks = " \t\r\n";
  text.remove_prefix(std::min(text.size(), text.find_first_not_of(kBlanks)));
  return text.substr(0, text.find_last_not_of(kBlanks) + 1);
}

std::string lower_case(std::string_view text) {
  std::string lowered(text);
  for (char& c : lowered) {
    if (c >= 'A' && c <= 'Z') c = static_cast<char>(c - 'A' + 'a');
  }
  return lowered;
}

std::string one_line(std::string_view text, size_t longest) {
  size_t shown = std::min(text.size(), longest);
  while (shown > 0 && shown < text.size() && (text[shown] & 0xC0) == 0x80) --shown;  // UTF-8
  std::string line;
  for (const char c : text.substr(0, shown)) {
    const auto byte = static_cast<u8>(c);
    line += byte < 0x20 || byte == 0x7F ? fmt::format("\\x{:02x}", byte) : std::string(1, c);
  }
  return line + (shown < text.size() ? "..." : "");
}

std::string quote(std::string_view text) { return "'" + one_line(text) + "'"; }

std::string labelled_paragraph(std::string_view label, size_t indent, std::string_view text) {
  constexpr size_t kWidth = 80;
  std::string out;
  std::string line(label);
  const auto end_line = [&] {
    out += line + "\n";
    line.clear();
  };
  if (!line.empty() && line.size() + 2 > indent) end_line();
  for (const std::string_view word : split(text, ' ')) {
    if (line.size() > indent && line.size() + 1 + word.size() > kWidth) end_line();
    line.resize(line.size() > indent ? line.size() + 1 : indent, ' ');
    line += word;
  }
  end_line();
  return out;
}

std::string suggestion(std::string_view typed, std::span<const std::string> names) {
  if (typed.empty() || typed.size() > 64) return "";
  const std::string* nearest = nullptr;
  size_t least = std::max<size_t>(1, (typed.size() + 1) / 3) + 1;
  for (const std::string& name : names) {
    const bool abbreviates = typed.size() >= 3 && name.starts_with(typed);
    const size_t distance = abbreviates ? 1 : edit_distance(typed, name);
    if (distance < least) {
      least = distance;
      nearest = &name;
    }
  }
  return nearest == nullptr ? "" : fmt::format("; did you mean {}?", quote(*nearest));
}

}  // namespace retronim
