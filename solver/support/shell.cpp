#include "solver/support/shell.hpp"

#include <vector>

#include "solver/support/text.hpp"

namespace retronim {

std::string shell_word(std::string_view text) {
  const bool plain = lower_case(text).find_first_not_of(
                         "abcdefghijklmnopqrstuvwxyz0123456789_-+=%/.,:@") == std::string::npos;
  if (plain && !text.empty()) return std::string(text);
  std::string out = "'";
  for (const char c : text) out += c == '\'' ? "'\\''" : std::string(1, c);
  return out + "'";
}

std::string shell_line(std::span<const std::string> words) {
  std::vector<std::string> quoted;
  for (const std::string& word : words) quoted.push_back(shell_word(word));
  return join(quoted, " ");
}

}  // namespace retronim
