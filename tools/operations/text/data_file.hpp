// Published values for a table's positions: a b-file of the OEIS, or a CSV with export's columns.
#pragma once

#include "solver/study/conjecture.hpp"
#include "storage/io/file.hpp"
#include "tools/operations/text/csv.hpp"
#include "tools/operations/text/text_input.hpp"

namespace retronim {

// The rows of a file. What it cannot read is a UsageError that names the line.
class DataRows {
 public:
  // Reads as far as the first row.
  DataRows(const std::string& path, std::vector<std::string> coordinates);

  const std::string& path() const { return path_; }
  const std::optional<Header>& header() const { return csv_.header(); }

  // What a b-file of `export` says of its terms: "grundy of heap n". Empty for any other file.
  const std::string& meaning() const { return meaning_; }

  // The row that next() gives next, while that has not been called.
  std::string_view first() const { return row_; }

  // Shows `read` the next row, or returns false at the end.
  bool next(FunctionRef<void(std::string_view)> read);

  [[noreturn]] void reject(std::string_view cause) const;

 private:
  bool advance();

  std::string path_;
  File file_;
  LineReader input_;
  CsvReader csv_;
  std::string meaning_;
  std::string_view row_;
  bool row_waits_ = false;
};

// How the numbers of a b-file's terms are to be understood.
struct Numbering {
  i64 shift = 0;            // is added to each
  bool transposed = false;  // antidiagonals run as in 2,0 then 1,1 then 0,2
};

// The values that a file gives to positions.
class DataFile {
 public:
  // `wanted` chooses among the values.
  DataFile(const std::string& path, const Table& table, const std::optional<Columns>& wanted,
           Numbering numbering = {});

  const Columns& columns() const { return columns_; }

  // Those for which some row so far had a value.
  const Columns& filled() const { return filled_; }

  // The names of the columns that hold neither the position nor one of filled().
  std::vector<std::string> ignored() const;

  // Whether its rows are the terms of a sequence, so that the numbering counts.
  bool is_sequence() const { return is_sequence_; }

  // Returns false at the end.
  bool next(Datum& datum);

 private:
  void take_header(const Header& header);
  void guess_columns();
  void choose_columns(const std::optional<Columns>& wanted);
  void read_row(std::string_view row, Datum& datum);
  void place_term(Position& position);

  const Table& table_;
  DataRows rows_;

  Header header_;  // the file's own, or what its first row suggests
  size_t most_cells_ = 0;
  Column only_value_;  // if a row has just one, and no name for it
  Columns columns_;
  Columns filled_;

  bool is_sequence_ = false;
  Numbering numbering_;
  std::optional<u64> last_term_;
};

// A row of a b-file that lists any integers.
struct Term {
  i64 number;
  std::string value;  // as plain digits, since the OEIS has terms of any length
};

// Nothing at the end. The numbers must ascend from that of the term `before`, if there is one.
std::optional<Term> read_term(DataRows& rows, const std::optional<Term>& before);

}  // namespace retronim
