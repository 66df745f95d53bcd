#include <utility>

#include "solver/support/text.hpp"
#include "tools/command.hpp"
#include "tools/escaping.hpp"
#include "tools/latex_table.hpp"
#include "tools/study_options.hpp"
#include "tools/sweep/rows.hpp"

namespace retronim {
namespace {

std::vector<std::string> columns_of(const SweepRows& rows) {
  std::vector<std::string> variables;
  std::vector<std::string> results;
  rows.for_each([&](const SweepRow& row) {
    row.for_each_cell([&](const std::string& path, const std::string&) {
      std::vector<std::string>& list = path.starts_with("vars.") ? variables : results;
      if (path.find('.') != std::string::npos && std::ranges::find(list, path) == list.end())
        list.push_back(path);
    });
  });
  variables.emplace_back("status");
  variables.insert(variables.end(), results.begin(), results.end());
  variables.insert(variables.end(), {"table", "error"});
  return variables;
}

void print_table(const SweepRows& rows, bool latex, FunctionRef<void(const std::string&)> print) {
  const std::vector<std::string> columns = columns_of(rows);
  const auto escaped = [&](std::vector<std::string> cells) {
    for (std::string& cell : cells) cell = latex ? latex_text(cell) : csv_cell(cell);
    return cells;
  };
  LatexTable table(escaped(columns), false);
  if (!latex) print(join(escaped(columns), ",") + "\n");
  rows.for_each([&](const SweepRow& row) {
    std::vector<std::string> cells(columns.size());
    row.for_each_cell([&](const std::string& path, const std::string& text) {
      const auto column = std::ranges::find(columns, path);
      if (column != columns.end()) cells[static_cast<size_t>(column - columns.begin())] = text;
    });
    cells = escaped(std::move(cells));
    print(latex ? table.row(cells) : join(cells, ",") + "\n");
  });
  if (latex) print(table.end());
}

Exit report(const Arguments& arguments, Context& context) {
  const std::string format = format_from(arguments, {"csv", "jsonl", "latex"});
  const SweepRows rows(arguments.operand("the sweep's folder"));
  std::string pending;
  const auto print = [&](const std::string& text) {
    pending += text;
    if (pending.size() > 1U << 16) context.print(std::exchange(pending, ""));
  };
  if (format == "jsonl") {
    rows.for_each([&](const SweepRow& row) { print(row.json() + "\n"); });
  } else {
    print_table(rows, format == "latex", print);
  }
  context.print(pending);
  return Exit::Done;
}

}  // namespace

Command report_command() {
  return {.name = "report",
          .operands = "DIR",
          .summary = "print the results of a sweep as a table",
          .details =
              "Prints one row for each object that a job printed, in the order of the variables. "
              "It works while "
              "the sweep runs, and marks the jobs that are not done yet as missing.",
          .options = {{"format", "csv|jsonl|latex", "default: csv"}},
          .examples = {"pairs", "pairs --format latex"},
          .run = report,
          .computes = false};
}

}  // namespace retronim
