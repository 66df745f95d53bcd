// Help for people, made from the definitions of the commands.
#pragma once

#include "tools/command.hpp"

namespace retronim {

inline constexpr std::string_view kPurpose =
    "retronim solves Nim and its variants exhaustively, checks the theory, and keeps the results "
    "in HDF5 tables.";

std::string usage_line(const Command& command);
std::string example_line(const Command& command, std::string_view example);
std::string option_label(const Option& option);

std::string program_help();
std::string command_help(const Command& command);

// `label`, then `text` folded to the width of a terminal and indented to column `indent`.
std::string labelled_paragraph(std::string_view label, size_t indent, std::string_view text);

}  // namespace retronim
