// Users' text inside other languages, where it must stay text.
#pragma once

#include <string>

#include "solver/support/shell.hpp"

namespace retronim {

// One line of valid UTF-8.
std::string printable(std::string_view text);

// A text that a spreadsheet would take for a formula gets an apostrophe in front.
std::string csv_cell(std::string_view text);

std::string latex_text(std::string_view text);

// With its quotation marks.
std::string gnuplot_text(std::string_view text);

}  // namespace retronim
