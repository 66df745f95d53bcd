#include "solver/language/tokens.hpp"

#include <algorithm>
#include <array>

namespace retronim::language {
namespace {

constexpr auto kHints = std::to_array<std::pair<std::string_view, std::string_view>>(
    {{"=", "write == to compare"},
     {"&&", "write 'and'"},
     {"||", "write 'or'"},
     {"!", "write 'not'"},
     {"?", "write X if CONDITION else Y"},
     {"^", "write xor(a, b) for XOR, or pow(a, b) for a power"},
     {"**", "write pow(a, b)"},
     {"&", "write band(a, b), or 'and'"},
     {"|", "write bor(a, b), or 'or'"},
     {"~", "write xor(a, b), or 'not'"},
     {"<<", "write a * pow(2, n)"},
     {">>", "write a // pow(2, n)"},
     {"--", "a comment belongs in a file, outside any quotes"},
     {"--[", "a long comment belongs in a file, and must be closed"},
     {"in", "a name ranges over 0, 1, 2, ..; bound it after 'if'"},
     {"for", "it comes once, before 'if'"},
     {"else", "here X if CONDITION else Y needs brackets"},
     {"\u2212", "write the plain -"},
     {"\u2013", "write the plain -"},
     {"\u2264", "write <="},
     {"\u2265", "write >="},
     {"\u2260", "write !="},
     {"\u2295", "write xor(a, b)"},
     {"\u00A0", "it is a no-break space"}});

bool is_digit(char c) { return c >= '0' && c <= '9'; }
bool is_foreign(char c) { return static_cast<u8>(c) > 127; }
bool is_letter(char c) { return c == '_' || ((c | 0x20) >= 'a' && (c | 0x20) <= 'z'); }

// The length of the sign with a hint that the text starts with, if that is not ASCII. Else 0.
size_t foreign_sign(std::string_view text) {
  for (const auto& [sign, hint] : kHints) {
    if (is_foreign(sign[0]) && text.starts_with(sign)) return sign.size();
  }
  return 0;
}

// The length of the [==[ .. ]==] that the text starts with, or 0; npos if it is never closed.
size_t long_bracket(std::string_view text) {
  if (!text.starts_with('[')) return 0;
  const size_t level = text.find_first_not_of('=', 1);
  if (level == std::string_view::npos || text[level] != '[') return 0;
  const size_t closer = text.find("]" + std::string(level - 1, '=') + "]");
  return closer == std::string_view::npos ? closer : closer + level + 1;
}

size_t blank_length(std::string_view text, bool has_comments) {
  if (!has_comments || !text.starts_with("--"))
    return std::string_view(" \t\r\n\f\v").find(text[0]) != std::string_view::npos ? 1 : 0;
  const size_t bracket = long_bracket(text.substr(2));
  if (bracket == std::string_view::npos) return 0;
  return bracket > 0 ? bracket + 2 : std::min(text.size(), text.find_first_of("\r\n"));
}

std::pair<Token::Kind, size_t> first_token(std::string_view text) {
  size_t length = 1;
  const auto is_in_word = [&](size_t i) {
    return i < text.size() && (is_letter(text[i]) || is_digit(text[i]) ||
                               (is_foreign(text[i]) && foreign_sign(text.substr(i)) == 0));
  };
  if (is_digit(text[0]) || (text[0] == '.' && text.size() > 1 && is_digit(text[1]))) {
    const char exponent = text.size() > 1 && (text[1] | 0x20) == 'x' ? 'p' : 'e';
    while (is_in_word(length) || text.substr(length, 1) == "." ||
           (is_among(text.substr(length, 1), {"+", "-"}) && (text[length - 1] | 0x20) == exponent))
      ++length;
    return {Token::Kind::Number, length};
  }
  if (is_in_word(0)) {
    while (is_in_word(length)) ++length;
    return {is_keyword(text.substr(0, length)) ? Token::Kind::Keyword : Token::Kind::Name, length};
  }
  if (text[0] == '"' || text[0] == '\'') {
    while (length < text.size() && text[length] != text[0])
      length += text[length] == '\\' ? 2U : 1U;
    if (length < text.size()) return {Token::Kind::String, length + 1};
    return {Token::Kind::Sign, 1};
  }
  if (const size_t bracket = long_bracket(text))
    return {Token::Kind::String, std::min(bracket, text.size())};
  if (text.starts_with("--[")) return {Token::Kind::Sign, 3};
  if (text.starts_with("...")) return {Token::Kind::Sign, 3};
  const bool is_pair = text.starts_with("-- ") ||
                       is_among(text.substr(0, 2), {"==", "~=", "!=", "<=", ">=", "//", "..",
                                                    "::", "&&", "||", "**", "<<", ">>"});
  return {Token::Kind::Sign, is_pair ? 2 : std::max<size_t>(1, foreign_sign(text))};
}

// "give,take" has the word take, and not tak.
bool has_word(std::string_view text, std::string_view word) {
  const auto is_break = [&](size_t i) {
    return i >= text.size() || !(is_letter(text[i]) || is_digit(text[i]));
  };
  for (size_t at = text.find(word); at != std::string_view::npos; at = text.find(word, at + 1)) {
    if ((at == 0 || is_break(at - 1)) && is_break(at + word.size())) return true;
  }
  return false;
}

}  // namespace

bool is_keyword(std::string_view word) {
  return is_among(word, {"and", "break",    "do",     "else", "elseif", "end",   "false",
                         "for", "function", "if",     "in",   "local",  "nil",   "not",
                         "or",  "repeat",   "return", "then", "true",   "until", "while"});
}

std::vector<Token> tokens_of(std::string_view text, bool has_comments) {
  std::vector<Token> tokens;
  for (size_t at = 0; at < text.size();) {
    if (const size_t blank = blank_length(text.substr(at), has_comments)) {
      at += blank;
      continue;
    }
    const auto [kind, length] = first_token(text.substr(at));
    tokens.push_back({kind, text.substr(at, length), at});
    at += length;
  }
  tokens.push_back(
      {Token::Kind::End, "", tokens.empty() ? 0 : tokens.back().at + tokens.back().text.size()});
  return tokens;
}

std::string_view hint_for(std::string_view sign) {
  for (const auto& [known, hint] : kHints) {
    if (known == sign) return hint;
  }
  return "";
}

bool may_read(std::string_view source, std::string_view table, std::string_view field) {
  const std::vector<Token> tokens = tokens_of(source, true);
  bool is_handed_on = false;  // as in `local p = params`, or indexed as in params[key]
  bool can_name_it = false;
  int brackets = 0;
  for (size_t i = 0; i + 1 < tokens.size(); ++i) {
    const std::string_view text = tokens[i].text;
    if (text == table && tokens[i + 1].text == "." && tokens[i + 2].text == field) return true;
    is_handed_on |= text == table && tokens[i + 1].text != ".";
    brackets += is_among(text, {"["}) - is_among(text, {"]"});
    // A string may spell the field, or the start of it, as in "take" .. i.
    const std::string_view spelt = text.substr(1, text.size() - 2);
    can_name_it |=
        is_among(text, {field, "pairs", "next"}) ||
        (brackets > 0 && is_among(text, {"..", "format"})) ||
        (tokens[i].kind == Token::Kind::String &&
         (has_word(spelt, field) || (tokens[i + 1].text == ".." && field.starts_with(spelt))));
  }
  return is_handed_on && can_name_it;
}

}  // namespace retronim::language
