#include "solver/support/errors.hpp"
#include "storage/file.hpp"
#include "tools/command.hpp"
#include "tools/export/latex.hpp"
#include "tools/study_options.hpp"

namespace retronim {
namespace {

constexpr u64 kLongestRow = 200;

void check_options(const Arguments& arguments, const Table& table, std::string_view format) {
  const u64 heaps = heaps_in_box(table.space());
  if (const auto first = arguments.number("from")) {
    if (heaps != 1) throw UsageError("--from goes only with a table of one heap; use --where");
    if (*first >= table.space().size())
      throw UsageError("--from: {} is above the bound {}", *first, table.space().size() - 1);
  }
  if (arguments.has("list-heaps") && (heaps != 1 || format != "bfile" || arguments.has("values")))
    throw UsageError("--list-heaps goes only with a b-file of one heap, and not with --values");
  if (const auto length = arguments.number("row-length")) {
    if (format != "latex" || heaps < 1 || heaps > 2)
      throw UsageError("--row-length goes only with LaTeX of one or two heaps");
    if (*length < 1 || *length > kLongestRow)
      throw UsageError("--row-length: give from 1 to {}, not {}", kLongestRow, *length);
  }
}

void write(const Arguments& arguments, const Excerpt& excerpt, std::string_view format,
           const Job& job, TextSink print) {
  const Table& table = excerpt.table;
  if (arguments.has("list-heaps")) return write_b_file_of_heaps(excerpt, job, print);
  if (format == "bfile")
    return write_b_file(excerpt, one_column_from(arguments, table), job, print);

  const auto values = arguments.text("values");
  const Columns columns = values ? parse_columns(*values) : table.columns();
  for (const Column column : listed(columns)) require_column(table, column);
  if (format == "csv") return write_csv(excerpt, columns, job, print);
  if (format == "jsonl") return write_json_lines(excerpt, columns, job, print);
  write_latex(excerpt, columns.grundy ? Column::Grundy : listed(columns).back(), columns,
              arguments.number("row-length"), job, print);
}

Exit export_table(const Arguments& arguments, Context& context) {
  const std::string format = format_from(arguments, {"csv", "jsonl", "bfile", "latex"});
  const Table table(arguments.operand("the table"));
  check_options(arguments, table, format);
  const auto where = where_from(arguments, table, context.job);
  const Excerpt excerpt{table, arguments.number("from").value_or(0), where.get()};
  if (!arguments.has("output")) {
    write(arguments, excerpt, format, context.job, context.print);
    return Exit::Done;
  }
  // So that a signal leaves no part of the file behind.
  context.catch_signals();
  context.job.should_stop = context.checkpoints.interrupted;
  NewFile file(derived_output_path(arguments, table.path()));
  write(arguments, excerpt, format, context.job, [&](std::string_view text) { file.append(text); });
  file.publish();
  return Exit::Done;
}

}  // namespace

Command export_command() {
  return {.name = "export",
          .operands = "FILE",
          .summary = "write a table as CSV, JSON Lines, an OEIS b-file or LaTeX",
          .details =
              "Writes the positions in the table's order. LaTeX has rows of values for one heap, "
              "a grid for two, and otherwise a list.",
          .options =
              {{"format", "csv|jsonl|bfile|latex", "default: as the name of FILE suggests, or csv"},
               {"where", "FORMULA",
                "only where this is true; it may use outcome, grundy and remoteness"},
               {"from", "N", "start a table of one heap at heap N"},
               {"values", "V[,V..]",
                "the values to write beside the outcome; a b-file or a grid shows just one"},
               {"row-length", "N", "in LaTeX, N values side by side (default: what fits a page)"},
               {"list-heaps", "", "in a b-file, let the terms be the heaps that --where keeps"},
               {"output", "FILE", "write to FILE, and not to standard output", 'o'},
               kForceOption},
          .examples = {"nim.h5 --where \"outcome == 'P' and c < 4\" -o p-positions.csv",
                       "sub.h5 --format latex --where 'a < 8 and b < 12'",
                       "officers.h5 --format bfile --from 1 -o officers.txt"},
          .run = export_table};
}

}  // namespace retronim
