// Published values for a table's positions: a b-file of the OEIS, or a CSV with export's columns.
#pragma once

#include "solver/study/conjecture.hpp"
#include "storage/io/file.hpp"
#include "tools/operations/text/csv.hpp"
#include "tools/operations/text/text_input.hpp"

namespace retronim {

// What it cannot read is a UsageError that names the line.
class DataFile {
 public:
  // Reads as far as the first row. `wanted` chooses among the values.
  DataFile(const std::string& path, const Table& table, const std::optional<Columns>& wanted);

  const Columns& columns() const { return columns_; }

  // Those for which some row so far had a value.
  const Columns& filled() const { return filled_; }

  // The names of the columns that hold neither the position nor one of filled().
  std::vector<std::string> ignored() const;

  // Whether its rows are the terms of a sequence, whose numbers `shift` changes.
  bool is_sequence() const { return is_sequence_; }
  void shift(i64 by) { shift_ = by; }

  // Returns false at the end.
  bool next(Datum& datum);

 private:
  bool next_row();
  void read_comment(std::string_view comment);
  void take_header(const Header& header);
  void guess_columns();
  void choose_columns(const std::optional<Columns>& wanted);
  void read_row(Datum& datum);
  void place_term(Position& position);
  [[noreturn]] void reject(std::string_view cause) const;

  std::string path_;
  const Table& table_;
  File file_;
  LineReader input_;
  CsvReader csv_;
  std::string_view row_;
  bool row_waits_ = false;

  Header header_;  // the file's own, or what its first row suggests
  size_t most_cells_ = 0;
  Column only_value_;  // if a row has just one, and no name for it
  Columns columns_;
  Columns filled_;

  bool is_sequence_ = false;
  i64 shift_ = 0;
  std::optional<u64> last_term_;
};

}  // namespace retronim
