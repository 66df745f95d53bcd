#include "tools/operations/text/csv.hpp"

#include <algorithm>

#include "solver/support/errors.hpp"
#include "solver/support/text.hpp"
#include "tools/operations/text/cells.hpp"
#include "tools/operations/text/text_input.hpp"

namespace retronim {
namespace {

constexpr std::string_view kCellSeparators = "\t;|,";

// Follows the quotes through a row. One counts only at the start of a cell, so 5" is plain text.
struct Quoting {
  bool inside = false;
  bool may_open = true;

  // Returns whether `c` ends a cell.
  bool ends_cell(char c, std::string_view separators) {
    if (c == '"' && (inside || may_open)) {
      inside = !inside;
      may_open = true;  // for a doubled quote
      return false;
    }
    const bool ends = !inside && std::ranges::count(separators, c) > 0;
    may_open = ends || (may_open && c == ' ');
    return ends;
  }
};

// "Sprague-Grundy value", "nim_values" and "G(n)" are all the Grundy value.
std::optional<Column> value_named(std::string_view name) {
  std::string letters = lower_case(name.substr(0, name.find('(')));
  std::erase_if(letters, [](char c) { return c < 'a' || c > 'z'; });
  if (letters.ends_with('s') && !letters.ends_with("ss")) letters.pop_back();
  for (const std::string_view ending : {"value", "val", "number", "function", "class"}) {
    if (!letters.ends_with(ending)) continue;
    letters.resize(letters.size() - ending.size());
    if (letters == "nim") return Column::Grundy;
  }
  if (is_among(letters, {"grundy", "spraguegrundy", "sg", "nimber"})) return Column::Grundy;
  if (letters == "g" && name.find_first_of("0123456789") == std::string_view::npos)
    return Column::Grundy;
  if (is_among(letters, {"outcome", "pn", "np"})) return Column::Outcome;
  return letters == "remoteness" ? std::optional(Column::Remoteness) : std::nullopt;
}

// pandas and R leave the name of their row numbers empty.
bool numbers_rows(const std::string& name, size_t cell) {
  return is_among(name, {"id", "index", "idx", "row", "rownum", "no", "no.", "nr", "nr.", "level_0",
                         "...1"}) ||
         name.starts_with("unnamed:") || name.ends_with("_id") || name.ends_with(" id") ||
         (cell == 0 && name.empty());
}

// Empty unless all are there.
std::vector<size_t> cells_named(const Cells& names, std::span<const std::string> wanted) {
  std::vector<size_t> cells;
  for (const std::string& name : wanted) {
    const auto cell = std::ranges::find(names, lower_case(name));
    if (cell == names.end()) return {};
    cells.push_back(static_cast<size_t>(cell - names.begin()));
  }
  return cells;
}

// Nothing for a title, which names no column that is known.
std::optional<Header> header_in(std::string_view row, const std::vector<std::string>& coordinates) {
  Header header{.separator = separator_of(row)};
  for (const std::string_view name : cells_of(row, header.separator))
    header.names.emplace_back(name);
  const std::string lowered = lower_case(row);
  const Cells names = cells_of(lowered, header.separator);

  header.position = cells_named(names, coordinates);
  if (header.position.empty()) header.position = cells_named(names, {{"position"}});
  for (const std::string usual : {"n", "heap"}) {
    if (header.position.empty() && coordinates == letter_names(1))
      header.position = cells_named(names, {&usual, 1});
  }
  header.names_position = !header.position.empty();
  for (size_t i = 0; i < names.size(); ++i) {
    if (std::ranges::count(header.position, i) > 0) continue;
    const bool is_seventh_heap = i > 0 && names[i - 1] == "f" && names[i] == "g";
    if (const auto value = value_named(names[i]); value && !is_seventh_heap) {
      header.values.emplace_back(i, *value);
    } else if (!numbers_rows(std::string(names[i]), i) && !is_among(names[i], {"loopy", "total"})) {
      header.unknown.push_back(i);
    }
  }

  if (header.separator == ' ' && header.position.size() < 2 && !header.unknown.empty()) {
    // Between blanks, a single name may well be a word of a title.
    const bool ends_in_value = header.values.size() == 1 &&
                               header.values[0].first == coordinates.size() &&
                               names.size() == coordinates.size() + 1;
    if (!ends_in_value && !numbers_rows(std::string(names[0]), 0)) return std::nullopt;
  }
  if (!header.names_position) {
    if (header.unknown.empty() || header.unknown.size() == names.size()) return std::nullopt;
    header.position = std::exchange(header.unknown, {});
  }
  for (const size_t cell : header.position) {
    if (header.names_position && std::ranges::count(names, names[cell]) > 1)
      throw UsageError("two columns are named {}", quote(names[cell]));
  }
  if (coordinates == letter_names(coordinates.size()) &&
      !cells_named(names, letter_names(coordinates.size() + 1)).empty())
    throw UsageError("it has more heaps than the table's {}", join(coordinates, ", "));
  return header;
}

Cells split_row(std::string_view row, char separator) {
  const std::string_view separators = separator == ' ' ? " \t" : std::string_view(&separator, 1);
  Cells cells;
  Quoting quoting;
  size_t start = 0;
  for (size_t i = 0; i <= row.size(); ++i) {
    if (i < row.size() && !quoting.ends_cell(row[i], separators) &&
        (separator != ' ' || !row.substr(i).starts_with("\u00A0")))
      continue;
    const std::string_view cell = strip_fillers(row.substr(start, i - start));
    if (separator != ' ' || !cell.empty()) cells.push_back(cell);
    start = i + (row.substr(i).starts_with("\u00A0") ? 2 : 1);
  }
  return cells;
}

}  // namespace

char separator_of(std::string_view row) {
  for (const char separator : kCellSeparators) {
    Quoting quoting;
    for (const char c : trim(row)) {
      if (quoting.ends_cell(c, kCellSeparators) && c == separator) return separator;
    }
  }
  return ' ';
}

Cells cells_of(std::string_view row, char separator) {
  Cells cells = split_row(row, separator);
  while (!cells.empty() && cells.back().empty()) cells.pop_back();
  return cells;
}

Position Header::position_in(const Cells& cells, bool ragged) const {
  Position found;
  for (const size_t i : position) {
    if (i >= cells.size() || cells[i].empty()) {
      if (ragged) continue;
      throw UsageError("it has nothing in column {}", i + 1);
    }
    const Position entries = parse_entries(cells[i], true);
    found.insert(found.end(), entries.begin(), entries.end());
  }
  return found;
}

// Returns the line without its comment. A '#' is text where the header promises more cells.
std::string_view CsvReader::scan(std::string_view line) {
  if (!quoted_ && line.find_first_of("\"#") == std::string_view::npos) return line;
  const bool has_cells = header_ && header_->names_position && header_->separator != ' ';
  const std::string_view separators =
      has_cells ? std::string_view(&header_->separator, 1) : kCellSeparators;
  const size_t last_cell = has_cells ? header_->names.size() - 1 : 0;
  Quoting quoting{.inside = quoted_};
  size_t end = 0;
  for (; end < line.size(); ++end) {
    if (quoting.ends_cell(line[end], separators)) ++separators_;
    if (!quoting.inside && starts_comment(line.substr(end)) &&
        (separators_ >= last_cell || trim(line.substr(0, end)).empty()))
      break;
  }
  quoted_ = quoting.inside;
  return line.substr(0, end);
}

bool CsvReader::is_data(std::string_view row) {
  if (row.find_first_not_of(",; \t\"\x1A") == std::string_view::npos || strip_fillers(row).empty())
    return false;
  if (any_row_) return true;
  if (!(header_ && header_->names_position) && is_title(strip_fillers(row))) {
    if (title_.empty()) title_ = row;
    std::optional<Header> found = header_in(row, coordinates_);
    if (found || !header_ || header_->separator == ' ') {
      header_ = std::move(found);
      return false;
    }
  }
  // Words between blanks were a title after all, if they do not fit the row.
  if (header_ && !header_->names_position && header_->separator == ' ' &&
      cells_of(row, ' ').size() != header_->names.size() && !is_of_lists())
    header_.reset();
  any_row_ = true;
  return true;
}

std::optional<std::string_view> CsvReader::add(std::string_view line) {
  if (!quoted_) {
    row_.clear();
    separators_ = 0;
  }
  row_ += scan(line);
  if (!quoted_) return is_data(row_) ? std::optional<std::string_view>(row_) : std::nullopt;
  row_ += '\n';
  if (row_.size() > kLongestLine) finish();
  return std::nullopt;
}

void CsvReader::finish() const {
  if (quoted_)
    throw UsageError("the quote in {} is not closed", quote(row_.substr(0, row_.find('\n'))));
}

}  // namespace retronim
