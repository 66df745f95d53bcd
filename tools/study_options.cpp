#include "tools/study_options.hpp"

#include <filesystem>

#include "solver/support/errors.hpp"
#include "solver/support/text.hpp"
#include "storage/file.hpp"

namespace retronim {

Column one_column_from(const Arguments& arguments, const Table& table) {
  const auto typed = arguments.text("values");
  if (!typed) return table.columns().grundy ? Column::Grundy : listed(table.columns()).back();
  const Column column = parse_column(*typed, "--values");
  require_column(table, column);
  return column;
}

void require_column(const Table& table, Column column) {
  if (table.columns()[column]) return;
  throw UsageError("{} has no {}; solve it with --values {}", quote(table.path()), name_of(column),
                   name_of(column));
}

std::unique_ptr<Formula> where_from(const Arguments& arguments, const Table& table,
                                    const Job& job) {
  if (!arguments.has("where")) return nullptr;
  return std::make_unique<Formula>(formula_from(arguments, "where"), Formula::Kind::Truth,
                                   table.problem(), table.columns(), job);
}

std::string format_from(const Arguments& arguments, const std::vector<std::string>& formats) {
  const std::string path = lower_case(arguments.text("output").value_or(""));
  const char* suggested =
      arguments.has("json") || path.ends_with(".jsonl") || path.ends_with(".json") ? "jsonl"
      : path.ends_with(".tex")                                                     ? "latex"
                                                                                   : "csv";
  std::string format = lower_case(arguments.text("format").value_or(suggested));
  if (std::ranges::count(formats, format) == 0) {
    throw UsageError("--format: {} is not one of {}{}", quote(format), join(formats, ", "),
                     suggestion(format, formats));
  }
  if (arguments.has("json") && format != "jsonl" && path.empty())
    throw UsageError("--json prints only JSON, so it does not go with --format {}", format);
  return format;
}

std::string derived_output_path(const Arguments& arguments, const std::string& source) {
  const std::string path = arguments.text("output").value();
  if (std::error_code ignored; std::filesystem::equivalent(path, source, ignored))
    throw UsageError("--output: {} is the input itself", quote(path));
  return check_output_path(path, arguments.has("force") || !is_hdf5_file(path));
}

}  // namespace retronim
