#include <algorithm>

#include <nlohmann/json.hpp>

#include "solver/support/errors.hpp"
#include "solver/support/text.hpp"
#include "tools/command.hpp"
#include "tools/escaping.hpp"
#include "tools/sweep/family.hpp"

namespace retronim {
namespace {

using Json = nlohmann::ordered_json;

// The rows of a sweep: those of its largest plan, then any others of smaller ones.
class Rows {
 public:
  explicit Rows(const std::string& folder) : journals_(folder) {
    for (SweepPlan& plan : recorded_plans(folder))
      families_.push_back(std::make_unique<Family>(std::move(plan), true));
    std::ranges::stable_sort(families_, std::greater(), &Family::combinations);
  }

  void for_each(FunctionRef<void(const Json&)> visit) const {
    std::vector<JobKey> shown;
    for (const auto& family : families_) {
      const size_t earlier = shown.size();
      family->for_each([&](const SweepJob& job) {
        const JobKey row = JobKey::of(join(job.values, "\n") + "\n" + join(job.words, "\n"));
        if (std::ranges::binary_search(std::span(shown).first(earlier), row)) return;
        if (family != families_.back()) shown.push_back(row);
        visit_job(family->plan(), job, visit);
      });
      std::ranges::sort(shown);
    }
  }

 private:
  void visit_job(const SweepPlan& plan, const SweepJob& job,
                 FunctionRef<void(const Json&)> visit) const {
    Json variables = Json::object();
    for (size_t i = 0; i < job.values.size(); ++i) {
      const auto number = integer_value(job.values[i]);
      variables[plan.variables[i].name] = number ? Json(*number) : Json(job.values[i]);
    }
    const std::string text = journals_.record(job.key);
    Json record = text.empty() ? Json::object() : Json::parse(text);
    if (record["results"].empty()) record["results"] = Json::array({nullptr});
    for (Json& result : record["results"]) {
      for (const char* of_the_run : {"seconds", "resumed_positions"}) {
        if (result.is_object()) result.erase(of_the_run);
      }
      visit({{"vars", variables},
             {"status", name_of(journals_.status(job.key))},
             {"result", result},
             {"table", record.value("table", Json())},
             {"error", record.value("error", Json())}});
    }
  }

  Journals journals_;
  std::vector<std::unique_ptr<Family>> families_;
};

// Calls `visit(path, value)` for each value that is no object.
void for_each_cell(const Json& object, const std::string& prefix,
                   FunctionRef<void(const std::string&, const Json&)> visit) {
  for (const auto& [key, value] : object.items()) {
    value.is_object() ? for_each_cell(value, prefix + key + ".", visit)
                      : visit(prefix + key, value);
  }
}

std::vector<std::string> columns_of(const Rows& rows) {
  std::vector<std::string> variables;
  std::vector<std::string> results;
  rows.for_each([&](const Json& row) {
    for_each_cell(row, "", [&](const std::string& path, const Json&) {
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

void print_table(const Rows& rows, bool latex, FunctionRef<void(const std::string&)> print) {
  const std::vector<std::string> columns = columns_of(rows);
  const auto print_row = [&](std::vector<std::string> cells) {
    for (std::string& cell : cells) cell = latex ? latex_text(cell) : csv_cell(cell);
    print(latex ? join(cells, " & ") + " \\\\\n" : join(cells, ",") + "\n");
  };
  if (latex) print("\\begin{tabular}{" + std::string(columns.size(), 'r') + "}\n");
  print_row(columns);
  if (latex) print("\\hline\n");
  rows.for_each([&](const Json& row) {
    std::vector<std::string> cells(columns.size());
    for_each_cell(row, "", [&](const std::string& path, const Json& value) {
      if (value.is_null()) return;
      cells.at(static_cast<size_t>(std::ranges::find(columns, path) - columns.begin())) =
          value.is_string() ? value.get<std::string>() : value.dump();
    });
    print_row(std::move(cells));
  });
  if (latex) print("\\end{tabular}\n");
}

Exit report(const Arguments& arguments, Context& context) {
  const std::vector<std::string> formats = {"csv", "jsonl", "latex"};
  const std::string format = arguments.text("format").value_or(context.json ? "jsonl" : "csv");
  if (std::ranges::count(formats, format) == 0 || (context.json && format != "jsonl")) {
    throw UsageError("--format: {} is not one of {}{}", quote(format),
                     context.json ? "jsonl, as --json needs" : join(formats, ", "),
                     suggestion(format, formats));
  }
  const Rows rows(arguments.operand("the sweep's folder"));
  std::string pending;
  const auto print = [&](const std::string& text) {
    pending += text;
    if (pending.size() > 1U << 16) context.print(std::exchange(pending, ""));
  };
  if (format == "jsonl") {
    rows.for_each([&](const Json& row) { print(row.dump() + "\n"); });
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
          .options = {{"format", "FORMAT", "csv (the default), jsonl or latex"}},
          .examples = {"pairs", "pairs --format latex"},
          .run = report,
          .computes = false};
}

}  // namespace retronim
