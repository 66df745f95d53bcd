// The rows of a list or a spreadsheet, and what its header says of them.
#pragma once

#include "solver/spaces/space.hpp"
#include "solver/values/values.hpp"

namespace retronim {

using Cells = std::vector<std::string_view>;

// A tab, semicolon, bar or comma, or else ' ', which stands for any blanks.
char separator_of(std::string_view row);

// Without quotes, and without the empty cells at the end.
Cells cells_of(std::string_view row, char separator);

struct Header {
  char separator = ' ';
  std::vector<std::string> names;
  std::vector<size_t> position;  // its cells: those named for it, or else all that are unknown
  bool names_position = false;
  std::vector<std::pair<size_t, Column>> values;  // by any usual name, such as nim-value
  std::vector<size_t> unknown;                    // the rest, except for row numbers and the like

  // In a `ragged` file, a short position leaves cells empty.
  Position position_in(const Cells& cells, bool ragged) const;
};

// Passes over blank lines, comments from '#' on, and titles and a header before the first row.
// A quoted cell may go over several lines. What it cannot read is a UsageError.
class CsvReader {
 public:
  explicit CsvReader(std::vector<std::string> coordinates) : coordinates_(std::move(coordinates)) {}

  // The row of data that ends with this line, if any. It is valid until the next call.
  std::optional<std::string_view> add(std::string_view line);

  // At the end of the text, no quote may be open.
  void finish() const;

  // All lines from now on are data.
  void end_titles() { any_row_ = true; }

  bool is_inside_quotes() const { return quoted_; }
  bool is_of_lists() const { return coordinates_.size() == 1 && coordinates_[0] == "position"; }

  // Final once there has been a row.
  const std::optional<Header>& header() const { return header_; }

  // The first line of words, if no row has followed it, and it is no header.
  std::string_view lone_title() const { return any_row_ || header_ ? std::string_view() : title_; }

 private:
  std::string_view scan(std::string_view line);
  bool is_data(std::string_view row);

  std::vector<std::string> coordinates_;
  std::optional<Header> header_;
  std::string title_;
  bool any_row_ = false;

  std::string row_;
  size_t separators_ = 0;  // in it so far
  bool quoted_ = false;
};

}  // namespace retronim
