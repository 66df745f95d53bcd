#include "solver/study/table_line.hpp"

#include "solver/analysis/list_answer.hpp"
#include "solver/moves/statement.hpp"
#include "solver/study/table_cursor.hpp"
#include "solver/support/errors.hpp"
#include "solver/support/text.hpp"

namespace retronim {
namespace {

class LineTable final : public MemoryTable {
 public:
  LineTable(std::shared_ptr<const Table> table, Line line, std::span<const Value> values)
      : MemoryTable(problem_for(*table, values), summary_for(*table, values),
                    [&](Column column, Index, u64, Values& out) { fill(column, values, out); }),
        table_(std::move(table)),
        line_(std::move(line)) {}

  std::string name() const override { return table_->name(); }
  std::string description() const override {
    return fmt::format("{}, along {}", table_->description(), line_.text());
  }

  const Table& whole() const override { return *table_; }
  Position in_whole(PositionView n) const override {
    Position position;
    line_.place(n[0], position);
    if (table_->problem().game->list_rules() == nullptr) return position;
    return representative(table_->problem(), position);
  }

 private:
  static Problem problem_for(const Table& table, std::span<const Value> values) {
    Problem problem = table.problem();
    problem.space =
        std::make_shared<Box>(Position{values.size() - 1}, std::vector<std::string>{"n"});
    return problem;
  }

  static Summary summary_for(const Table& table, std::span<const Value> values) {
    Summary summary{.positions = values.size(), .columns = table.summary().columns};
    for (const Value& value : values) {
      summary.p_positions += value.outcome == Outcome::P ? 1U : 0U;
      summary.draws += value.outcome == Outcome::Draw ? 1U : 0U;
      summary.infinite += table.columns().grundy && value.grundy == kMissing ? 1U : 0U;
    }
    return summary;
  }

  static void fill(Column column, std::span<const Value> values, Values& out) {
    with_type_of_width(column == Column::Outcome ? 8 : 32, [&]<class T>(T) {
      std::ranges::transform(values, out.reset_as<T>(values.size()),
                             [&](const Value& value) { return static_cast<T>(value[column]); });
    });
  }

  std::shared_ptr<const Table> table_;
  Line line_;
};

}  // namespace

Line::Line(std::string_view typed) {
  std::string_view list = trim(typed);
  const bool bracketed =
      list.starts_with('(') && list.ends_with(')') && list.find(')') > list.find(',');
  if (bracketed) list = list.substr(1, list.size() - 2);
  text_ = one_line(list);
  const std::array<std::string, 1> names = {"n"};
  for (const std::string_view entry : split(list, ',')) {
    const auto term = moves::Statement::move({"--line", std::string(entry)}, names);
    if (std::ranges::any_of(term.program().steps,
                            [](const auto& step) { return step.op > language::Op::Times; }) ||
        !term.names().empty() || term.program().steps[term.test()].number == 0)
      throw UsageError("--line: {} is not like 4, n or 2*n+1", quote(entry));
    std::array<i64, moves::kFirstName + moves::kMostNames> variables{};
    term.evaluate(variables.data(), &first_.emplace_back());
    variables[0] = 1;
    term.evaluate(variables.data(), &step_.emplace_back());
    step_.back() -= first_.back();
  }
  if (changing_entries() == 0)
    throw UsageError("--line: no entry of {} changes with n, as one of 4,n does", quote(text_));
}

u64 Line::changing_entries() const {
  return entries() - static_cast<u64>(std::ranges::count(step_, 0));
}

bool Line::place(u64 n, Position& position) const {
  position.resize(entries());
  for (size_t i = 0; i < entries(); ++i) {
    i64 entry = 0;
    if (__builtin_mul_overflow(n, step_[i], &entry) ||
        __builtin_add_overflow(entry, first_[i], &entry) || entry < 0)
      return false;
    position[i] = static_cast<u64>(entry);
  }
  return true;
}

Position Line::bounds(u64 n) const {
  Position max;
  for (size_t i = 0; i < entries(); ++i) {
    max.push_back(saturating_add(static_cast<u64>(std::max<i64>(first_[i], 0)),
                                 saturating_mul(n, static_cast<u64>(std::max<i64>(step_[i], 0)))));
  }
  return max;
}

std::shared_ptr<const Table> along(std::shared_ptr<const Table> table, const Line& line,
                                   const Job& job) {
  const Space& space = table->space();
  if (!space.varies_in_length() && line.entries() != space.coordinates().size()) {
    throw UsageError("--line: {} needs one entry for each of {}", quote(line.text()),
                     join(space.coordinates(), ", "));
  }
  std::vector<Value> values;
  TableCursor cursor(*table, job);
  for (Position position; line.place(values.size(), position);) {
    const auto value = cursor.find(position);
    if (!value) break;
    if (values.size() == values.capacity())
      job.reserve(with_program(4 * sizeof(Value) * values.size()), "the line");
    values.push_back(*value);
  }
  if (values.empty()) {
    throw UsageError(
        "--line: at n = 0, {} is no position of the table; start it further on, as n+1 does",
        quote(line.text()));
  }
  return std::make_shared<LineTable>(std::move(table), line, values);
}

}  // namespace retronim
