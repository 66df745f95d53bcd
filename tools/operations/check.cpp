#include "tools/operations/check.hpp"

#include <filesystem>

#include "solver/proof/against_table.hpp"
#include "solver/support/errors.hpp"
#include "solver/support/text.hpp"
#include "storage/formats/hdf5_file.hpp"
#include "tools/operations/export/lines.hpp"
#include "tools/operations/json_values.hpp"
#include "tools/operations/text/data_file.hpp"

namespace retronim {
namespace {

CheckResult apply(const CheckRequest::Claim& claim, const Scope& scope, const Job& job) {
  scope.table().require(claim.column);
  const bool of_p = claim.column == Column::Outcome;
  const auto formula =
      scope.compile(fmt::format("--{}", of_p ? "p" : name_of(claim.column)), claim.formula,
                    of_p ? Formula::Kind::Truth : Formula::Kind::Number, {}, claim.up_to);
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

// Both go by ascending numbers, so they are read side by side.
CheckResult against_terms(const std::string& path, const Formula& term, i64 shift,
                          const Scope& scope, const Job& job) {
  struct NoRowsLeft {};
  CheckResult found{{}, false, {"term"}};
  DataRows rows(path, {"n"});
  std::optional<Term> row = read_term(rows, {});
  i64 number = 0;
  try {
    for_each_term(
        {scope.table(), 0, scope.where()}, term, job, [&](Index index, std::optional<i64> value) {
          for (++number; row && row->number + shift <= number; row = read_term(rows, row)) {
            const bool is_compared = value && row->number + shift == number;
            is_compared ? ++found.checked : ++found.skipped;
            if (!is_compared || row->value == std::to_string(*value) ||
                found.mismatches++ >= Findings::kKept)
              continue;
            found.wrong_terms.push_back({number, {}, *value, row->value});
            scope.table().space().unrank(index, found.wrong_terms.back().position);
          }
          if (!row) throw NoRowsLeft();
        });
  } catch (const NoRowsLeft&) {
    return found;
  }
  for (; row; row = read_term(rows, row)) ++found.skipped;
  return found;
}

bool is_data(const std::string& path) {
  std::error_code ignored;
  return !is_hdf5_file(path) && !lower_case(path).ends_with(".h5") &&
         std::filesystem::exists(path, ignored) && !std::filesystem::is_directory(path, ignored);
}

// Nothing if the numbering has no meaning for this file and table.
std::optional<CheckResult> compare(const CheckRequest::Comparison& comparison, Numbering numbering,
                                   const Scope& scope, const Job& job) {
  const auto& [path, values, transposed, term] = comparison;
  if (numbering.transposed && (term || heaps_in_box(scope.table().space()) != 2))
    return std::nullopt;
  if (term) return against_terms(path, *scope.term(*term), numbering.shift, scope, job);
  const bool is_renumbered = numbering.transposed || numbering.shift != 0;
  if (!is_data(path)) {
    if (is_renumbered) return std::nullopt;
    const Solution other = open_table_or_proof(path, job);
    if (const auto* table = std::get_if<std::shared_ptr<const Table>>(&other))
      return against_table(**table, values, scope, job);
    if (scope.where() != nullptr || values.value_or(Columns{true}) != Columns{true})
      throw UsageError(
          "a proof is compared with all the outcomes of a table, so --where and --values do not go "
          "with it");
    const auto& proved = *std::get<std::shared_ptr<const proof::Proof>>(other);
    return CheckResult{compare_with_proof(scope.table(), proved, job), false, {"outcome"}};
  }
  DataFile data(path, scope.table(), values, numbering);
  if (is_renumbered && !data.is_sequence()) return std::nullopt;
  const Findings found = compare_data(
      scope.table(), [&](Datum& datum) { return data.next(datum); }, data.columns(), scope.where(),
      job);
  return CheckResult{found, false, names_in(data.filled()), data.ignored()};
}

CheckResult apply(const CheckRequest::Comparison& comparison, const Scope& scope, const Job& job) {
  if (comparison.term && (comparison.values || is_hdf5_file(comparison.path)))
    throw UsageError("--term goes only with a b-file, and not with --values");
  if (auto found = compare(comparison, {0, comparison.transposed}, scope, job))
    return *std::move(found);
  throw UsageError("--transpose goes only with a b-file of two heaps, and not with --term");
}

// Sources differ on whether a sequence starts at 0 or at 1, and on which way antidiagonals run.
void remark_on_numbering(const CheckRequest::Comparison& comparison, const Scope& scope,
                         const Job& job) {
  constexpr u64 kConvincing = 8;  // terms; fewer may agree by chance when they are moved
  if (std::error_code ignored; !std::filesystem::is_regular_file(comparison.path, ignored)) return;
  for (const auto& [shift, turns] :
       {std::pair{0, true}, {-1, false}, {1, false}, {-1, true}, {1, true}}) {
    std::optional<CheckResult> found;
    try {
      found = compare(comparison, {shift, turns != comparison.transposed}, scope, job);
    } catch (const UsageError&) {
      continue;  // A formula may fail at positions that nobody asked about.
    }
    if (!found || found->mismatches > 0 || found->checked < (shift == 0 ? 1 : kConvincing))
      continue;
    std::string advice = !turns                  ? ""
                         : comparison.transposed ? " without --transpose"
                                                 : " with --transpose";
    if (shift != 0)
      advice += fmt::format(" if their numbers were 1 {}; has it another offset?",
                            shift < 0 ? "less" : "more");
    return job.note(fmt::format("all terms of {} would agree{}", quote(comparison.path), advice));
  }
}

}  // namespace

CheckResult check(const CheckRequest& request, const Job& job) {
  // Rows of data name their own positions, and terms go by the table's order.
  const auto* comparison = std::get_if<CheckRequest::Comparison>(&request.test);
  std::optional<Order> order = Order::Any;
  if (comparison != nullptr && is_data(comparison->path)) order.reset();
  if (comparison != nullptr && comparison->term) order = Order::OfTable;
  const Scope scope(request.table, request.scope, job, order);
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
  if (comparison != nullptr && found.mismatches > 0) remark_on_numbering(*comparison, scope, job);
  return found;
}

void to_json(Json& out, const CheckResult& found) {
  out = object(
      {{"checked", count_json(found.checked)},
       {"mismatches", found.mismatches},
       {"counterexample", found.smallest.empty() ? Json() : Json(found.smallest[0].position)},
       {"skipped", found.skipped}});
  if (!found.wrong_terms.empty()) out["counterexample"] = found.wrong_terms[0].position;
  if (!found.compared.empty()) {
    out["compared"] = found.compared;
    out["ignored"] = found.ignored;
  }
  if (!found.of_p) return;
  out["false_p"] = found.false_p;
  out["false_n"] = found.mismatches - found.false_p;
}

}  // namespace retronim
