#include "tools/operations/text/data_file.hpp"

#include <fcntl.h>

#include <cmath>

#include "solver/support/errors.hpp"
#include "solver/support/text.hpp"
#include "tools/operations/text/cells.hpp"

namespace retronim {
namespace {

// Nothing for a cell that was left blank.
std::optional<u32> parse_value(std::string_view cell, Column column) {
  if (column == Column::Outcome) {
    if (is_among(cell, {"n", "0"})) return static_cast<u32>(Outcome::N);
    if (is_among(cell, {"p", "1"})) return static_cast<u32>(Outcome::P);
    if (is_among(cell, {"d", "2"})) return static_cast<u32>(Outcome::Draw);
    throw UsageError("{} is no outcome: P, N or D, or else 1, 0 or 2", quote(cell));
  }
  if (cell.empty() || cell[0] < '0' || cell[0] > '9') {
    if (is_among(cell, {"", "na", "nan", "<na>", "null"})) return std::nullopt;
    if (is_among(cell, {"-1", "-1.0", "inf", "\u221E"})) return kMissing;
  }
  Position numbers;
  try {
    numbers = parse_entries(cell, true);
  } catch (const UsageError&) {
    numbers.clear();
  }
  if (numbers.size() == 1 && numbers[0] < kMissing) return static_cast<u32>(numbers[0]);
  throw UsageError("{} is no value of {}", quote(cell), name_of(column));
}

}  // namespace

DataFile::DataFile(const std::string& path, const Table& table,
                   const std::optional<Columns>& wanted)
    : path_(path),
      table_(table),
      file_(path, O_RDONLY),
      input_(file_.descriptor(), TextDecoder(quote(path))),
      csv_(table.space().coordinates()),
      only_value_(most_telling(table.columns())) {
  row_waits_ = next_row();
  if (!row_waits_) throw UsageError("{} has no row of data", quote(path));
  if (wanted) only_value_ = most_telling(*wanted);
  const std::optional<Header>& header = csv_.header();
  if (header && (!header->values.empty() || (header->names_position && !header->unknown.empty()))) {
    take_header(*header);
  } else {
    guess_columns();
  }
  choose_columns(wanted);
}

void DataFile::reject(std::string_view cause) const {
  throw UsageError("{}, line {}: {}", quote(path_), input_.line_number(), cause);
}

bool DataFile::next_row() {
  while (true) {
    const auto line = input_.next();
    if (line && most_cells_ == 0 && starts_comment(trim(*line))) read_comment(*line);
    if (line && !csv_.is_inside_quotes() && strip_fillers(*line).starts_with('{'))
      reject("this is neither a b-file, a CSV nor a table");
    try {
      if (!line) return csv_.finish(), false;
      if (const auto row = csv_.add(*line)) return row_ = *row, true;
    } catch (const UsageError& error) {
      reject(error.what());
    }
  }
}

// The b-files that `export` writes say what their terms are.
void DataFile::read_comment(std::string_view comment) {
  if (comment.find(" play") == std::string_view::npos) return;
  const std::string_view terms = comment.substr(std::min(comment.rfind(": "), comment.size()));
  if (terms.starts_with(": the chosen heaps")) reject("its terms are heaps, and not their values");
  for (const Column column : kColumns) {
    if (terms.starts_with(fmt::format(": {} ", name_of(column)))) only_value_ = column;
  }
}

void DataFile::take_header(const Header& header) {
  const Space& space = table_.space();
  if (!header.names_position && !space.varies_in_length() &&
      header.position.size() != space.coordinates().size())
    throw UsageError("{}: the table needs the columns {}", quote(path_),
                     join(space.coordinates(), ", "));
  header_ = header;
  most_cells_ = header.names.size();
  if (header.values.empty()) {
    if (header.unknown.size() > 1 || header.unknown[0] < header.position[0])
      throw UsageError("{} has no column named outcome, grundy or remoteness", quote(path_));
    header_.values = {{header.unknown[0], only_value_}};
    header_.unknown.clear();
  }
  is_sequence_ = heaps_in_box(space) == 1 && most_cells_ == 2 && header.position[0] == 0;
}

// With no header, a row is "n value", or a position and one value, or as `export` writes it.
void DataFile::guess_columns() {
  char& separator = header_.separator = separator_of(row_);
  if (separator == '\t' && cells_of(row_, ' ').size() == 2) separator = ' ';
  const Cells cells = cells_of(row_, separator);
  const size_t letter =
      static_cast<size_t>(std::ranges::find_if(cells,
                                               [](auto cell) {
                                                 return is_among(cell, {"p", "n", "d"});
                                               }) -
                          cells.begin());
  const size_t entries = table_.space().coordinates().size();
  is_sequence_ =
      cells.size() == 2 && letter == 2 && (separator == ' ' || heaps_in_box(table_.space()) == 1);
  const size_t first_value = is_sequence_ ? 1 : entries;
  if (letter == cells.size() ? cells.size() != first_value + 1 : letter != first_value) {
    reject(fmt::format("a row needs {} and a value, or a header that names its columns",
                       join(table_.space().coordinates(), ", ")));
  }
  const std::vector<Column> values =
      letter < cells.size() ? listed(table_.columns()) : std::vector{only_value_};
  for (size_t i = 0; i < cells.size(); ++i) {
    header_.names.push_back(fmt::format("column {}", i + 1));
    if (i < first_value) {
      header_.position.push_back(i);
    } else if (i - first_value < values.size()) {
      header_.values.emplace_back(i, values[i - first_value]);
    } else {
      header_.unknown.push_back(i);
    }
  }
  most_cells_ = letter < cells.size() ? kHuge : cells.size();
}

// Only --values may leave out a column that has values, or that seems to.
void DataFile::choose_columns(const std::optional<Columns>& wanted) {
  for (const auto& [cell, column] : header_.values) {
    if (wanted && !(*wanted)[column]) continue;
    if (std::exchange(columns_[column], true))
      throw UsageError("{} has two columns for {}", quote(path_), name_of(column));
    if (table_.columns()[column]) continue;
    throw UsageError(
        "{0} has {1}, which the table does not store; solve it with --values {1}, or check only "
        "other --values",
        quote(path_), name_of(column));
  }
  for (const Column column : kColumns) {
    const bool insisted = wanted && (*wanted)[column] &&
                          (column != Column::Outcome || *wanted == Columns{.outcome = true});
    if (insisted && !columns_[column])
      throw UsageError("--values: {} has no column {}", quote(path_), name_of(column));
  }
  if (wanted || columns_ != Columns{.outcome = true}) return;
  const Cells cells = cells_of(row_, header_.separator);
  for (const size_t cell : header_.unknown) {
    if (cell >= cells.size() || !try_parse_number(cells[cell].substr(0, cells[cell].find('.'))))
      continue;
    throw UsageError(
        "{}: the numbers under {} would not be compared; name them grundy or remoteness, or give "
        "--values outcome",
        quote(path_), quote(header_.names[cell]));
  }
}

std::vector<std::string> DataFile::ignored() const {
  std::vector<std::string> names;
  for (size_t i = 0; i < header_.names.size(); ++i) {
    const auto is_compared = [&](const auto& value) {
      return value.first == i && filled_[value.second];
    };
    if (std::ranges::count(header_.position, i) > 0 ||
        std::ranges::any_of(header_.values, is_compared))
      continue;
    names.push_back(header_.names[i].empty() ? fmt::format("column {}", i + 1) : header_.names[i]);
  }
  return names;
}

// As `export` numbers them: two heaps by antidiagonals, and any other space by its index.
void DataFile::place_term(Position& position) {
  const u64 heaps = heaps_in_box(table_.space());
  if (heaps != 1 && last_term_ && position[0] != *last_term_ + 1)
    throw UsageError("the terms of a b-file are numbered without gaps, and {} follows {}",
                     position[0], *last_term_);
  last_term_ = position[0];
  const u64 term = position[0] + static_cast<u64>(shift_);
  if (heaps == 1 || term >= kMaxPositions || (heaps != 2 && term >= table_.space().size())) {
    position = {heaps == 1 ? term : kHuge};
  } else if (heaps == 2) {
    const auto total = static_cast<u64>((std::sqrt(static_cast<double>(8 * term + 1)) - 1) / 2);
    const u64 a = term - total * (total + 1) / 2;
    position = {a, total - a};
  } else {
    table_.space().unrank(term, position);
  }
}

void DataFile::read_row(Datum& datum) {
  const Cells cells = cells_of(row_, header_.separator);
  if (cells.size() > most_cells_)
    throw UsageError("it has {} cells where {} belong", cells.size(), most_cells_);
  const bool ragged = table_.space().varies_in_length();
  datum.position = header_.position_in(cells, ragged);
  if ((is_sequence_ || !ragged) &&
      datum.position.size() != (is_sequence_ ? 1 : table_.space().coordinates().size()))
    throw UsageError("its position has {} entries; are its separators those of the first row?",
                     datum.position.size());
  if (is_sequence_) {
    if (cells.size() < 2 && !csv_.header()) throw UsageError("the term has no value");
    place_term(datum.position);
  }
  for (const auto& [cell, column] : header_.values) {
    if (!columns_[column]) continue;
    datum.values[column] = parse_value(cell < cells.size() ? cells[cell] : "", column);
    if (datum.values[column]) filled_[column] = true;
  }
}

bool DataFile::next(Datum& datum) {
  if (!std::exchange(row_waits_, false) && !next_row()) return false;
  try {
    read_row(datum);
  } catch (const UsageError& error) {
    reject(error.what());
  }
  return true;
}

}  // namespace retronim
