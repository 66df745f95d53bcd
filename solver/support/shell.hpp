// Users' text inside a command line, where it must stay text.
#pragma once

#include <span>
#include <string>

namespace retronim {

std::string shell_word(std::string_view text);
std::string shell_line(std::span<const std::string> words);

}  // namespace retronim
