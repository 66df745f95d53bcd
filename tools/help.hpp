// Help for people, made from the definitions of the commands.
#pragma once

#include "tools/command.hpp"

namespace retronim {

std::string program_help();
std::string command_help(const Command& command);

// `label`, then `text` folded to the width of a terminal and indented to column `indent`.
std::string labelled_paragraph(std::string_view label, size_t indent, std::string_view text);

}  // namespace retronim
