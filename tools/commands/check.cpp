#include "solver/support/text.hpp"
#include "storage/conjecture.hpp"
#include "tools/command.hpp"
#include "tools/display.hpp"
#include "tools/study_options.hpp"

namespace retronim {
namespace {

std::string value_text(Column column, double value) {
  if (column == Column::Outcome) return std::string(name_of(static_cast<Outcome>(value)));
  return fmt::format("{} {}", name_of(column),
                     value == Formula::kNone || value == kMissing
                         ? "none"
                         : std::to_string(static_cast<i64>(value)));
}

void print(const Findings& found, std::string_view source, bool by_formula, Context& context) {
  if (context.json) {
    std::optional<Position> first;
    if (!found.smallest.empty()) first = found.smallest[0].position;
    return context.print(JsonObject()
                             .add("checked", found.checked)
                             .add("mismatches", found.mismatches)
                             .add("counterexample", first)
                             .line());
  }
  if (found.mismatches == 0)
    return context.print(
        fmt::format("All {} positions agree with {}.\n", format_count(found.checked), source));
  std::string text =
      fmt::format("{} of {} positions disagree with {}. The smallest:\n",
                  format_count(found.mismatches), format_count(found.checked), source);
  for (const auto& [position, column, stored, claimed] : found.smallest) {
    const bool not_p = by_formula && column == Column::Outcome && claimed == 0;
    text += fmt::format("  {}: the table has {}, {} {}\n", format_position(position),
                        value_text(column, stored), source,
                        not_p ? "not P" : value_text(column, claimed));
  }
  context.print(text);
}

Exit check(const Arguments& arguments, Context& context) {
  constexpr std::array<std::string_view, 4> kTests = {"p", "grundy", "remoteness", "against"};
  const auto given = [&](std::string_view option) { return arguments.has(option); };
  if (std::ranges::count_if(kTests, given) != 1)
    throw UsageError("give one of --p, --grundy, --remoteness and --against");
  if (given("values") && !given("against")) throw UsageError("--values goes only with --against");
  const Table table(arguments.operand("the table"));
  const auto where = where_from(arguments, table, context.job);

  Findings found;
  if (const auto path = arguments.text("against")) {
    const Table other(*path);
    Columns columns = given("values") ? parse_columns(*arguments.text("values")) : table.columns();
    for (const Column column : listed(columns)) {
      if (!given("values")) {
        columns[column] = other.columns()[column];
        continue;
      }
      require_column(table, column);
      require_column(other, column);
    }
    found = compare_tables(table, other, columns, where.get(), context.job);
    if (found.checked == 0 && !where) throw UsageError("the two tables share no position");
    print(found, *path, false, context);
  } else {
    const auto test = static_cast<size_t>(std::ranges::find_if(kTests, given) - kTests.begin());
    const Column column = kColumns.at(test);
    require_column(table, column);
    const Formula formula(formula_from(arguments, kTests.at(test)),
                          test == 0 ? Formula::Kind::Truth : Formula::Kind::Number, table.problem(),
                          {}, context.job);
    found = test_formula(table, column, formula, where.get(), context.job);
    print(found, "the formula", true, context);
  }
  if (found.checked == 0) context.note("--where leaves no position, so nothing was tested");
  return found.mismatches == 0 ? Exit::Done : Exit::CheckFailed;
}

}  // namespace

Command check_command() {
  return {
      .name = "check",
      .operands = "FILE",
      .summary = "test a conjecture on every position of a table",
      .details =
          "Counts the positions that disagree, and shows the smallest. A formula is a Lua "
          "expression "
          "over the coordinates (a, b, ..), pos and total, with xor(..), isqrt(n), floor_phi(n), "
          "pow(a, b) and G(n). @FILE stands for Lua code that returns the value.",
      .options = {{"p", "FORMULA", "is true just at the P-positions"},
                  {"grundy", "FORMULA", "gives the Grundy values"},
                  {"remoteness", "FORMULA", "gives the remoteness, or nil for a draw"},
                  {"against", "OTHER",
                   "compare with another table, on the positions that both have"},
                  {"values", "V[,V..]",
                   "with --against, compare only these (default: all that both store)"},
                  {"where", "FORMULA",
                   "test only where this is true; it may use outcome, grundy and remoteness"}},
      .examples = {"nim.h5 --p 'xor(a, b, c) == 0'",
                   "nim.h5 --grundy 'a + b' --where 'c == 0 and a * b == 0'"},
      .run = check};
}

}  // namespace retronim
