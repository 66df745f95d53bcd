// A table as lines of text, one for each position, streamed.
#pragma once

#include "solver/study/scan.hpp"
#include "tools/operations/request.hpp"

namespace retronim {

// What is to be written.
struct Excerpt {
  const Table& table;
  Index first = 0;
  const Formula* where = nullptr;
};

// Calls `visit(block, i)` for each position of the excerpt, in order.
void for_each_kept(const Excerpt& excerpt, const Job& job,
                   FunctionRef<void(const Block&, u64)> visit);

// Calls `visit(index, value)` for each position of the excerpt, in order, with the value of `term`
// there. That is -1 for nil, as in a b-file, and nothing if a look-up falls outside.
void for_each_term(const Excerpt& excerpt, const Formula& term, const Job& job,
                   FunctionRef<void(Index, std::optional<i64>)> visit);

// Of the coordinates and then the values, each different.
std::vector<std::string> column_names(const Space& space, const Columns& columns, const Job& job);

void write_csv(const Excerpt& excerpt, const Columns& columns, const Job& job, TextSink sink);
void write_json_lines(const Excerpt& excerpt, const Columns& columns, const Job& job,
                      TextSink sink);

// The format of the OEIS: "n value". For two heaps n counts along the antidiagonals, and there can
// be no filter; otherwise n is the index, and must have no gaps. A missing value is -1.
void write_b_file(const Excerpt& excerpt, Column column, bool transposed, const Job& job,
                  TextSink sink);

// A b-file of the values of `term`, numbered from 1. Its heading calls them `name`.
void write_b_file_of_terms(const Excerpt& excerpt, const Formula& term, std::string_view name,
                           const Job& job, TextSink sink);

}  // namespace retronim
