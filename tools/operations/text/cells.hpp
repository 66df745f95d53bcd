// The parts of a line, as people type it and as spreadsheets save it.
#pragma once

#include "solver/spaces/space.hpp"

namespace retronim {

// Without blanks and quotation marks at its ends.
std::string_view strip_fillers(std::string_view text);

// Whole numbers between any separators; `in_file` lets 3.0 pass for 3. Throws a UsageError.
Position parse_entries(std::string_view text, bool in_file);

// In upper or lower case.
bool is_among(std::string_view cell, std::initializer_list<std::string_view> words);

// A title or header does not start as a position does, has more words than numbers, and no word
// that stands for a missing number.
bool is_title(std::string_view line);

// A spreadsheet's #N/A or #REF! starts no comment.
bool starts_comment(std::string_view text);

}  // namespace retronim
