// Options of the commands that read a table or a sweep and make something of it.
#pragma once

#include "storage/table.hpp"
#include "tools/options.hpp"

namespace retronim {

// The one column that --values names, or else the most telling that the table has.
Column one_column_from(const Arguments& arguments, const Table& table);

// Throws a UsageError unless the table has the column.
void require_column(const Table& table, Column column);

// The filter of --where, or null.
std::unique_ptr<Formula> where_from(const Arguments& arguments, const Table& table, const Job& job);

// The value of --format, which must be among `formats`. Without it: jsonl for --json, else the one
// that the name of --output suggests, else csv.
std::string format_from(const Arguments& arguments, const std::vector<std::string>& formats);

// Where --output leads, for what is quickly made again from `source`. It replaces an older file
// unasked, but a table only with --force, and `source` never.
std::string derived_output_path(const Arguments& arguments, const std::string& source);

}  // namespace retronim
