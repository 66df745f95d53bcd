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

// Digits with no zeros in front, after a minus sign if it is negative.
std::string plain_integer(std::string_view cell) {
  const bool is_negative = cell.starts_with('-');
  std::string_view digits = cell.substr(is_negative ? 1 : 0);
  if (digits.ends_with(".0")) digits.remove_suffix(2);  // as pandas writes it
  if (digits.empty() || digits.find_first_not_of("0123456789") != std::string_view::npos)
    throw UsageError("{} is no integer", quote(cell));
  digits.remove_prefix(std::min(digits.find_first_not_of('0'), digits.size() - 1));
  return fmt::format("{}{}", is_negative && digits != "0" ? "-" : "", digits);
}

}  // namespace

DataRows::DataRows(const std::string& path, std::vector<std::string> coordinates)
    : path_(path),
      file_(path, O_RDONLY),
      input_(file_.descriptor(), TextDecoder(quote(path))),
      csv_(std::move(coordinates)) {
  row_waits_ = advance();
  if (!row_waits_) throw UsageError("{} has no row of data", quote(path));
}

void DataRows::reject(std::string_view cause) const {
  throw UsageError("{}, line {}: {}", quote(path_), input_.line_number(), cause);
}

bool DataRows::advance() {
  while (true) {
    const auto line = input_.next();
    if (line && row_.empty() && starts_comment(trim(*line))) {
      // "# kayles --max 9, normal play: grundy of heap n"
      const size_t colon = line->find(": ", line->find(" play"));
      if (colon != std::string_view::npos) meaning_ = line->substr(colon + 2);
    }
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

bool DataRows::next(FunctionRef<void(std::string_view)> read) {
  if (!std::exchange(row_waits_, false) && !advance()) return false;
  try {
    read(row_);
  } catch (const UsageError& error) {
    reject(error.what());
  }
  return true;
}

std::optional<Term> read_term(DataRows& rows, const std::optional<Term>& before) {
  std::optional<Term> term;
  rows.next([&](std::string_view row) {
    const Cells cells = cells_of(row, separator_of(row));
    if (cells.size() != 2) throw UsageError("with --term, a row is a number and its term");
    const std::string number = plain_integer(cells[0]);
    if (number.size() > 18) throw UsageError("the number {} is too large", quote(number));
    term = {std::stoll(number), plain_integer(cells[1])};
    if (before && term->number <= before->number)
      throw UsageError("the numbers of the terms must ascend, and {} follows {}", number,
                       before->number);
  });
  return term;
}

DataFile::DataFile(const std::string& path, const Table& table,
                   const std::optional<Columns>& wanted, Numbering numbering)
    : table_(table),
      rows_(path, table.space().coordinates()),
      only_value_(most_telling(table.columns())),
      numbering_(numbering) {
  if (rows_.meaning() == "the chosen heaps" || rows_.meaning().starts_with("the terms of --term"))
    throw UsageError("{} lists {}, and no values of positions; check it with --term and --where",
                     quote(path), one_line(rows_.meaning()));
  for (const Column column : kColumns) {
    if (rows_.meaning().starts_with(fmt::format("{} ", name_of(column)))) only_value_ = column;
  }
  if (wanted) only_value_ = most_telling(*wanted);
  const std::optional<Header>& header = rows_.header();
  if (header && (!header->values.empty() || (header->names_position && !header->unknown.empty()))) {
    take_header(*header);
  } else {
    guess_columns();
  }
  choose_columns(wanted);
}

void DataFile::take_header(const Header& header) {
  const Space& space = table_.space();
  if (!header.names_position && !space.varies_in_length() &&
      header.position.size() != space.coordinates().size())
    throw UsageError("{}: the table needs the columns {}", quote(rows_.path()),
                     join(space.coordinates(), ", "));
  header_ = header;
  most_cells_ = header.names.size();
  if (header.values.empty()) {
    if (header.unknown.size() > 1 || header.unknown[0] < header.position[0])
      throw UsageError("{} has no column named outcome, grundy or remoteness", quote(rows_.path()));
    header_.values = {{header.unknown[0], only_value_}};
    header_.unknown.clear();
  }
  is_sequence_ = heaps_in_box(space) == 1 && most_cells_ == 2 && header.position[0] == 0;
}

// With no header, a row is "n value", or a position and one value, or as `export` writes it.
void DataFile::guess_columns() {
  char& separator = header_.separator = separator_of(rows_.first());
  if (separator == '\t' && cells_of(rows_.first(), ' ').size() == 2) separator = ' ';
  const Cells cells = cells_of(rows_.first(), separator);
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
    rows_.reject(fmt::format("a row needs {} and a value, or a header that names its columns",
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

// Only --values may leave out a column that has values, or that seems to: beside outcomes alone,
// the unknown columns are kept, to be watched for numbers.
void DataFile::choose_columns(const std::optional<Columns>& wanted) {
  for (const auto& [cell, column] : header_.values) {
    if (wanted && !(*wanted)[column]) continue;
    if (std::exchange(columns_[column], true))
      throw UsageError("{} has two columns for {}", quote(rows_.path()), name_of(column));
    if (table_.columns()[column]) continue;
    throw UsageError(
        "{0} has {1}, which the table does not store; solve it with --values {1}, or check only "
        "other --values",
        quote(rows_.path()), name_of(column));
  }
  for (const Column column : kColumns) {
    const bool insisted = wanted && (*wanted)[column] &&
                          (column != Column::Outcome || *wanted == Columns{.outcome = true});
    if (insisted && !columns_[column])
      throw UsageError("--values: {} has no column {}", quote(rows_.path()), name_of(column));
  }
  if (wanted || columns_ != Columns{.outcome = true}) header_.unknown.clear();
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
  const u64 term = position[0] + static_cast<u64>(numbering_.shift);
  if (heaps == 1 || term >= kMaxPositions || (heaps != 2 && term >= table_.space().size())) {
    position = {heaps == 1 ? term : kHuge};
  } else if (heaps == 2) {
    const auto total = static_cast<u64>((std::sqrt(static_cast<double>(8 * term + 1)) - 1) / 2);
    const u64 a = term - total * (total + 1) / 2;
    position = {a, total - a};
    if (numbering_.transposed) std::swap(position[0], position[1]);
  } else {
    table_.space().unrank(term, position);
  }
}

void DataFile::read_row(std::string_view row, Datum& datum) {
  const Cells cells = cells_of(row, header_.separator);
  if (cells.size() > most_cells_)
    throw UsageError("it has {} cells where {} belong", cells.size(), most_cells_);
  const bool ragged = table_.space().varies_in_length();
  datum.position = header_.position_in(cells, ragged);
  if ((is_sequence_ || !ragged) &&
      datum.position.size() != (is_sequence_ ? 1 : table_.space().coordinates().size()))
    throw UsageError("its position has {} entries; are its separators those of the first row?",
                     datum.position.size());
  if (is_sequence_) {
    if (cells.size() < 2 && !rows_.header()) throw UsageError("the term has no value");
    place_term(datum.position);
  }
  for (const size_t cell : header_.unknown) {
    if (cell >= cells.size() || !try_parse_number(cells[cell].substr(0, cells[cell].find('.'))))
      continue;
    throw UsageError(
        "the numbers under {} would not be compared; name them grundy or remoteness, or give "
        "--values outcome",
        quote(header_.names[cell]));
  }
  for (const auto& [cell, column] : header_.values) {
    if (!columns_[column]) continue;
    datum.values[column] = parse_value(cell < cells.size() ? cells[cell] : "", column);
    if (datum.values[column]) filled_[column] = true;
  }
}

bool DataFile::next(Datum& datum) {
  return rows_.next([&](std::string_view row) { read_row(row, datum); });
}

}  // namespace retronim
