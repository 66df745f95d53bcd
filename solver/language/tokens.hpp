// Cuts a text into words, numbers and signs. It knows Lua's, and those that the language adds.
#pragma once

#include <string_view>
#include <vector>

#include "solver/support/integers.hpp"

namespace retronim::language {

struct Token {
  enum class Kind : u8 { Name, Keyword, Number, String, Sign, End };

  Kind kind;
  std::string_view text;
  size_t at;  // from the start of the whole text
};

// The last is End. Anything strange is a Sign, for the parser to refuse. Without `has_comments`,
// a--1 is a + 1, and only a -- before a space stays one sign.
std::vector<Token> tokens_of(std::string_view text, bool has_comments);

bool is_keyword(std::string_view word);

// What to write in place of a sign of another language, or "".
std::string_view hint_for(std::string_view sign);

// Whether the source, in Lua, may read that field of the global `table`.
bool may_read(std::string_view source, std::string_view table, std::string_view field);

inline bool is_among(std::string_view word, std::initializer_list<std::string_view> words) {
  for (const std::string_view each : words) {
    if (each == word) return true;
  }
  return false;
}

}  // namespace retronim::language
