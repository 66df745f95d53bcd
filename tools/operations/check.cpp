#include "tools/operations/check.hpp"

#include <filesystem>

#include "solver/support/errors.hpp"
#include "solver/support/text.hpp"
#include "storage/formats/hdf5_file.hpp"
#include "tools/operations/json_values.hpp"
#include "tools/operations/text/data_file.hpp"

namespace retronim {
namespace {

CheckResult apply(const CheckRequest::Claim& claim, const Scope& scope, const Job& job) {
  scope.table().require(claim.column);
  const bool of_p = claim.column == Column::Outcome;
  const auto formula =
      scope.compile(fmt::format("--{}", of_p ? "p" : name_of(claim.column)), claim.formula,
                    of_p ? Formula::Kind::Truth : Formula::Kind::Number, {});
  return {test_formula(scope.table(), claim.column, *formula, scope.where(), job), of_p};
}

CheckResult apply(const CheckRequest::Property& property, const Scope& scope, const Job& job) {
  const auto formula =
      scope.compile("--holds", property.formula, Formula::Kind::Truth, scope.table().columns());
  return {test_property(scope.table(), *formula, scope.where(), job)};
}

std::vector<std::string> names_in(const Columns& columns) {
  std::vector<std::string> names;
  for (const Column column : listed(columns)) names.emplace_back(name_of(column));
  return names;
}

CheckResult against_table(const Table& other, const std::optional<Columns>& values,
                          const Scope& scope, const Job& job) {
  const Table& table = scope.table();
  Columns columns;
  Columns ignored;
  for (const Column column : kColumns) {
    columns[column] =
        values ? (*values)[column] : table.columns()[column] && other.columns()[column];
    ignored[column] = !columns[column] && (table.columns()[column] || other.columns()[column]);
    if (!columns[column]) continue;
    table.require(column);
    other.require(column);
  }
  const Findings found = compare_tables(table, other, columns, scope.where(), job);
  if (found.checked == 0 && scope.where() == nullptr)
    throw UsageError("the two tables share no position");
  return {found, false, names_in(columns), names_in(ignored)};
}

// Sources differ on whether a sequence starts at 0 or at 1.
void remark_on_offset(const CheckRequest::Comparison& comparison, const Table& table,
                      const Job& job) {
  if (std::error_code ignored; !std::filesystem::is_regular_file(comparison.path, ignored)) return;
  for (const i64 shift : {-1, 1}) {
    DataFile data(comparison.path, table, comparison.values);
    data.shift(shift);
    const Findings found = compare_data(
        table, [&](Datum& datum) { return data.next(datum); }, data.columns(), nullptr, job);
    if (found.mismatches > 0 || found.checked < 8) continue;
    job.note(fmt::format(
        "all terms of {} would agree if their numbers were 1 {}; has it another offset?",
        quote(comparison.path), shift < 0 ? "less" : "more"));
  }
}

CheckResult apply(const CheckRequest::Comparison& comparison, const Scope& scope, const Job& job) {
  const std::string& path = comparison.path;
  std::error_code ignored;
  if (is_hdf5_file(path) || lower_case(path).ends_with(".h5") ||
      !std::filesystem::exists(path, ignored) || std::filesystem::is_directory(path, ignored))
    return against_table(*open_table(path, job), comparison.values, scope, job);
  DataFile data(path, scope.table(), comparison.values);
  const Findings found = compare_data(
      scope.table(), [&](Datum& datum) { return data.next(datum); }, data.columns(), scope.where(),
      job);
  if (found.mismatches > 0 && data.is_sequence()) remark_on_offset(comparison, scope.table(), job);
  return {found, false, names_in(data.filled()), data.ignored()};
}

}  // namespace

CheckResult check(const CheckRequest& request, const Job& job) {
  const Scope scope(request.table, request.scope, job);
  CheckResult found =
      std::visit([&](const auto& test) { return apply(test, scope, job); }, request.test);
  if (scope.where() != nullptr) found.skipped += scope.where()->skipped();
  if (found.checked == 0 && found.skipped > 0)
    throw UsageError(
        "nothing was tested, since all {} positions lead outside the table, or have no value",
        format_count(found.skipped));
  if (found.checked == 0)
    throw UsageError("nothing was tested, since {} no position",
                     scope.where() != nullptr ? "--where keeps" : "the table has");
  return found;
}

void to_json(Json& out, const CheckResult& found) {
  out = object(
      {{"checked", found.checked},
       {"mismatches", found.mismatches},
       {"counterexample", found.smallest.empty() ? Json() : Json(found.smallest[0].position)},
       {"skipped", found.skipped}});
  if (!found.compared.empty()) {
    out["compared"] = found.compared;
    out["ignored"] = found.ignored;
  }
  if (!found.of_p) return;
  out["false_p"] = found.false_p;
  out["false_n"] = found.mismatches - found.false_p;
}

}  // namespace retronim
