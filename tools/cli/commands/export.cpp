#include "tools/cli/options.hpp"

namespace retronim {
namespace {

Exit run_export(const Arguments& arguments, Session& session) {
  Job& job = session.context.job;
  const Format format =
      format_from(arguments, {"csv", "jsonl", "bfile", "latex", "walnut", "mona"});
  if (format == Format::BFile) column_from(arguments, "values");  // refuses a list
  const ExportRequest request{arguments.operand("the table"), format,
                              scope_from(arguments, session), arguments.number("from"),
                              columns_from(arguments),        arguments.number("row-length"),
                              arguments.has("list-heaps"),    output_from(arguments),
                              arguments.text("term"),         arguments.has("transpose")};
  if (arguments.has("output")) {  // so that a signal leaves no part of the file behind
    session.catch_signals();
    job.should_stop = session.context.checkpoints.interrupted;
  }
  export_table(request, job, [&](std::string_view text) { session.print(text); });
  return Exit::Done;
}

}  // namespace

Command export_command() {
  return {
      .name = "export",
      .operands = "FILE",
      .summary = "write a table as CSV, JSON Lines, an OEIS b-file or LaTeX",
      .details =
          "Writes the positions in the table's order. LaTeX has rows of values for one heap, "
          "a grid for two, and otherwise a list. A quotient is written as LaTeX. A proof is "
          "written for the provers Walnut and "
          "MONA.",
      .options = {{"format", "csv|jsonl|bfile|latex|walnut|mona",
                   "default: as the name of FILE suggests, or csv"},
                  {"where", "FORMULA",
                   "only where this is true; it may use outcome, grundy and remoteness"},
                  kLineOption,
                  kWithOption,
                  {"from", "N", "start a table of one heap at heap N"},
                  {"values", "V[,V..]",
                   "the values to write beside the outcome; a b-file or a grid shows just one"},
                  {"row-length", "N",
                   "in LaTeX, N values side by side (default: what fits a page)"},
                  {"term", "FORMULA",
                   "in a b-file, let the terms be its values at the positions that --where keeps"},
                  {"transpose", "", "in a b-file of two heaps, let 1,0 come before 0,1"},
                  {"list-heaps", "", "in a b-file, let the terms be the heaps that --where keeps"},
                  {"output", "FILE", "write to FILE, and not to standard output", 'o'},
                  kForceOption},
      .examples = {"nim.h5 --where \"outcome == 'P' and c < 4\" -o p-positions.csv",
                   "sub.h5 --format latex --where 'a < 8 and b < 12'",
                   "sub.h5 --line n,n+3 --format bfile",
                   "sub.h5 --format bfile --where 'grundy == 0 and a < b' --term b",
                   "officers.h5 --format bfile --from 1 -o officers.txt"},
      .run = run_export};
}

}  // namespace retronim
