// A table as LaTeX: rows of values for one heap, a grid for two, and otherwise a list.
#pragma once

#include "tools/export/lines.hpp"

namespace retronim {

// A grid shows `column`, with `row_length` values side by side. A list shows `columns`.
void write_latex(const Excerpt& excerpt, Column column, const Columns& columns,
                 std::optional<u64> row_length, const Job& job, TextSink print);

}  // namespace retronim
