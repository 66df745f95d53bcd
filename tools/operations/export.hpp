// A table, a quotient or a proof as text.
#pragma once

#include "tools/operations/scope.hpp"

namespace retronim {

enum class Format : u8 { Csv, JsonLines, BFile, Latex, Walnut, Mona };

struct ExportRequest {
  std::string source;  // the path of the file
  Format format = Format::Csv;
  ScopeRequest scope;
  std::optional<u64> from;        // the first heap
  std::optional<Columns> values;  // for a b-file, the most telling of them
  std::optional<u64> row_length;  // in LaTeX
  bool list_heaps = false;        // the terms of a b-file are the heaps themselves
  Output output;
  std::optional<std::string> term;  // a formula for the terms of a b-file
  bool transposed = false;          // its antidiagonals run the other way
};

// The text goes to the output, or if there is none to `sink`.
void export_table(const ExportRequest& request, const Job& job, TextSink sink);

}  // namespace retronim
