#include "tools/operations/text/cells.hpp"

#include <algorithm>
#include <utility>

#include "solver/support/errors.hpp"
#include "solver/support/text.hpp"

namespace retronim {
namespace {

bool is_digit(char c) { return c >= '0' && c <= '9'; }

// The length of the blank or quotation mark that `text` starts with, or 0.
size_t filler_length(std::string_view text) {
  const char c = text[0];
  if (c == ' ' || c == '\t' || c == '"' || c == '\'' || c == '\r' || c == '\n') return 1;
  if (text.starts_with("\u00A0")) return 2;
  return text.starts_with("\uFEFF") ? 3 : 0;
}

bool is_separator(char c) { return c == ',' || c == ';' || c == '+'; }

// How far the number, or whatever stands in its place, at the start of `text` goes.
size_t word_length(std::string_view text) {
  size_t length = 1;
  for (; length < text.size() && filler_length(text.substr(length)) == 0; ++length) {
    const bool signs_exponent = text[length] == '+' && (text[length - 1] | 0x20) == 'e';
    if (is_separator(text[length]) && !signs_exponent) break;
  }
  return length;
}

// A whole number as numpy or a spreadsheet writes a real one: 3.0 or 1.200000e+01.
std::optional<u64> parse_whole_real(std::string_view word) {
  const size_t mark = std::min(word.find_first_of("eE"), word.size());
  std::string_view exponent = mark < word.size() ? word.substr(mark + 1) : "0";
  if (exponent.starts_with('+')) exponent.remove_prefix(1);
  const std::vector<std::string_view> parts = split(word.substr(0, mark), '.');
  std::string_view fraction = parts.size() == 2 ? parts[1] : "";
  if (parts.size() > 2 || (fraction.size() == 3 && mark == word.size())) return {};  // 1.000: 1000?
  fraction = fraction.substr(0, fraction.find_last_not_of('0') + 1);
  const auto power = try_parse_number(exponent);
  if (!power || *power < fraction.size()) return {};
  return try_parse_number(fmt::format("{}{}e{}", parts[0], fraction, *power - fraction.size()));
}

u64 parse_entry(std::string_view word, std::string_view position, bool in_file) {
  if (in_file && word.find_first_of(".+") != std::string_view::npos) {
    if (const auto number = parse_whole_real(word)) return *number;
  }
  const bool grouped = word.size() == 3 && word[0] == '0' && word.data() != position.data();
  if (const auto number = try_parse_number(word); number && !grouped) return *number;
  const std::string what = "position " + quote(position);
  parse_number(word, what);
  throw UsageError("{}: {} looks like part of a larger number; write 1_000 for 1,000", what,
                   quote(word));
}

// The length of the spreadsheet's error that `text` starts with, such as #N/A or #REF!, or 0.
size_t error_length(std::string_view text) {
  if (!text.starts_with('#')) return 0;
  const size_t end =
      std::min(text.size(), text.find_first_not_of("ABCDEFGHIJKLMNOPQRSTUVWXYZ/0", 1));
  if (end > 3 && end < text.size() && (text[end] == '!' || text[end] == '?')) return end + 1;
  return text.substr(0, end) == "#N/A" || text.substr(0, end) == "#NV" ? end : 0;
}

}  // namespace

std::string_view strip_fillers(std::string_view text) {
  while (!text.empty() && filler_length(text) > 0) text.remove_prefix(filler_length(text));
  while (!text.empty() && filler_length(text.substr(text.size() - 1)) > 0) text.remove_suffix(1);
  return text;
}

Position parse_entries(std::string_view text, bool in_file) {
  const std::string_view whole = text = strip_fillers(text);
  if (text.empty()) throw UsageError("a position is missing; write () for the empty one");
  if ((text.front() == '(' && text.back() == ')') || (text.front() == '[' && text.back() == ']')) {
    text = text.substr(1, text.size() - 2);
  }
  if (text.find(',') != std::string_view::npos &&
      text.find_first_of(";\t") != std::string_view::npos &&
      text.find(",\t") == std::string_view::npos) {
    throw UsageError("position {}: it mixes commas with other separators", quote(whole));
  }
  Position position;
  bool expects_number = true;
  while (!text.empty()) {
    size_t length = filler_length(text);
    if (length == 0 && is_separator(text[0])) {
      if (std::exchange(expects_number, true)) {
        throw UsageError("position {}: a number is missing before '{}'", quote(whole), text[0]);
      }
      length = 1;
    } else if (length == 0) {
      length = word_length(text);
      position.push_back(parse_entry(text.substr(0, length), whole, in_file));
      expects_number = false;
    }
    text.remove_prefix(length);
  }
  if (expects_number && !position.empty() && whole.back() != ')') {  // Python writes (3,)
    throw UsageError("position {}: a number is missing at the end", quote(whole));
  }
  return position;
}

bool is_among(std::string_view cell, std::initializer_list<std::string_view> words) {
  return std::ranges::count(words, lower_case(cell)) > 0;
}

bool is_title(std::string_view line) {
  const size_t start = line.find_first_not_of(",; \t\"'([+-.");
  if (start == std::string_view::npos || is_digit(line[start]) || line[start] == ')' ||
      line[start] == ']') {
    return false;
  }
  i64 words_over_numbers = 0;
  while (!line.empty()) {
    size_t length = is_separator(line[0]) ? 1 : filler_length(line);
    if (length == 0) {
      length = word_length(line);
      const std::string_view word = line.substr(0, length);
      if (error_length(word) > 0 || is_among(word, {"nan", "na", "n/a", "<na>", "null", "inf"}))
        return false;
      words_over_numbers += is_digit(line[0]) ? -1 : 1;
    }
    line.remove_prefix(length);
  }
  return words_over_numbers > 0;
}

bool starts_comment(std::string_view text) {
  return text.starts_with('#') && error_length(text) == 0;
}

}  // namespace retronim
