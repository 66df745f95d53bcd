#include "solver/lua/guards.hpp"

#include <algorithm>
#include <cstdlib>
#include <utility>
#include <vector>

#include "solver/support/errors.hpp"
#include "solver/support/text.hpp"

namespace retronim::lua {
namespace {

struct Token {
  enum Kind : u8 { Name, Number, Literal, Other } kind;
  std::string text;
  std::string line_breaks;  // before it
};

bool among(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::ranges::find(words, word) != words.end();
}

bool is_digit(char c) { return c >= '0' && c <= '9'; }
bool in_name(char c) {
  return is_digit(c) || c == '_' || ((c | 0x20) >= 'a' && (c | 0x20) <= 'z') ||
         static_cast<u8>(c) > 127;
}

// The length of the [==[ .. ]==] that `text` starts with, or 0.
size_t long_bracket(std::string_view text) {
  const size_t level = text.find_first_not_of('=', 1);
  if (!text.starts_with('[') || level == std::string_view::npos || text[level] != '[') return 0;
  return std::min(text.size(), text.find("]" + std::string(level - 1, '=') + "]") + level + 1);
}

Token read_token(std::string_view text) {
  size_t length = 1;
  const auto token = [&](Token::Kind kind) {
    return Token{kind, std::string(text.substr(0, length))};
  };
  if (is_digit(text[0]) || (text[0] == '.' && text.size() > 1 && is_digit(text[1]))) {
    const char exponent = text.size() > 1 && (text[1] | 0x20) == 'x' ? 'p' : 'e';
    while (length < text.size() &&
           (in_name(text[length]) || text[length] == '.' ||
            (among(text.substr(length, 1), {"+", "-"}) && (text[length - 1] | 0x20) == exponent))) {
      ++length;
    }
    return token(Token::Number);
  }
  if (in_name(text[0])) {
    while (length < text.size() && in_name(text[length])) ++length;
    const std::string_view word = text.substr(0, length);
    if (among(word, {"nil", "true", "false"})) return token(Token::Literal);
    return token(
        among(word, {"and", "break", "do", "else", "elseif", "end", "for", "function", "goto", "if",
                     "in", "local", "not", "or", "repeat", "return", "then", "until", "while"})
            ? Token::Other
            : Token::Name);
  }
  if (text[0] == '"' || text[0] == '\'') {
    while (length < text.size() && text[length] != text[0])
      length += text[length] == '\\' ? 2U : 1U;
    ++length;
    return token(Token::Literal);
  }
  length = long_bracket(text);
  if (length > 0) return token(Token::Literal);
  length = text.starts_with("...")                                          ? 3
           : among(text.substr(0, 2), {"==", "~=", "<=", ">=", "..", "::"}) ? 2
                                                                            : 1;
  return token(length == 3 ? Token::Literal : Token::Other);
}

std::vector<Token> tokens_of(std::string_view text) {
  std::vector<Token> tokens;
  std::string line_breaks;
  while (!text.empty()) {
    size_t blank = text[0] <= ' ' && text[0] >= 0 ? 1 : 0;
    if (text.starts_with("--")) {
      blank = long_bracket(text.substr(2)) + 2;
      if (blank == 2) blank = std::min(text.size(), text.find('\n'));
    }
    line_breaks.append(static_cast<size_t>(std::ranges::count(text.substr(0, blank), '\n')), '\n');
    if (blank == 0) {
      tokens.push_back(read_token(text));
      tokens.back().line_breaks = std::exchange(line_breaks, "");
    }
    text.remove_prefix(blank > 0 ? blank : tokens.back().text.size());
  }
  tokens.push_back({Token::Other, ""});
  return tokens;
}

// Parses expressions, and copies what lies between them.
class Rewriter {
 public:
  explicit Rewriter(std::string_view source) : tokens_(tokens_of(source)) {}

  Guarded run() {
    result_.source = copy_until("");
    return result_;
  }

 private:
  static constexpr int kUnary = 7;

  const std::string& next() const { return tokens_[at_].text; }

  std::string take() {
    const Token& token = tokens_[at_];
    at_ = std::min(at_ + 1, tokens_.size() - 1);
    return token.line_breaks + token.text + " ";
  }

  static int binding(std::string_view operation) {
    if (operation == "^")
      throw UsageError("^ is a power in Lua; write xor(a, b) for XOR, or pow(a, b) for a power");
    if (among(operation, {"or", "and"})) return operation == "or" ? 1 : 2;
    if (among(operation, {"<", ">", "<=", ">=", "==", "~="})) return 3;
    if (among(operation, {"..", "+", "-"})) return operation == ".." ? 4 : 5;
    return among(operation, {"*", "/", "%"}) ? 6 : 0;
  }

  // Copies through the `closer` that matches an opener just taken.
  std::string copy_until(std::string_view closer) {
    std::string out;
    while (next() != closer && !next().empty()) {
      if (tokens_[at_].kind != Token::Other ||
          among(next(), {"(", "{", "-", "#", "not", "function"})) {
        out += expression(0);
        continue;
      }
      const std::string word = next();
      result_.declares |= among(word, {"local", "for", "="});
      out += take();
      if (among(word, {"if", "elseif", "while", "until"})) out += "_test(" + expression(0) + ") ";
      if (among(word, {"if", "do", "["})) out += copy_until(word == "[" ? "]" : "end");
    }
    return out + take();
  }

  // The next token after `at` that is not inside the brackets that open there.
  size_t skip(size_t at) const {
    for (int depth = 0; at + 1 < tokens_.size();) {
      depth += among(tokens_[at].text, {"(", "[", "{"})   ? 1
               : among(tokens_[at].text, {")", "]", "}"}) ? -1
                                                          : 0;
      ++at;
      if (depth <= 0) break;
    }
    return at;
  }

  // Whether the brackets just opened hold that word, outside any inner ones.
  bool group_has(std::string_view word) const {
    for (size_t at = at_, end = skip(at_ - 1); at < end && at + 1 < tokens_.size(); at = skip(at)) {
      if (tokens_[at].text == word) return true;
    }
    return false;
  }

  // Whether the writer of the index just opened knows that there may be no such entry:
  // t[k] or 0, t[k] == nil, t[#t], t[i - 1].
  bool expects_nil() const {
    const size_t after = skip(at_ - 1);
    const auto text = [&](size_t at) -> const std::string& {
      return tokens_[std::min(at, tokens_.size() - 1)].text;
    };
    if (among(text(after), {"=", ","}) && is_assigned(after)) return false;
    const bool one_before = after == at_ + 4 && tokens_[at_].kind == Token::Name &&
                            text(at_ + 1) == "-" && text(at_ + 2) == "1";
    return one_before || group_has("#") || text(after) == "or" ||
           (among(text(after), {"==", "~="}) && text(after + 1) == "nil");
  }

  // Whether an "=" follows, after any more targets.
  bool is_assigned(size_t at) const {
    while (tokens_[at].kind == Token::Name || among(tokens_[at].text, {",", ".", "["})) {
      if (tokens_[at].kind == Token::Name && !among(tokens_[at - 1].text, {",", "."})) return false;
      at = skip(at);
    }
    return tokens_[at].text == "=";
  }

  std::string primary() {
    const Token::Kind kind = tokens_[at_].kind;
    const std::string word = next();
    std::string out = take();
    if (kind == Token::Name) result_.names.insert(word);
    if (kind == Token::Number && (std::strtod(word.c_str(), nullptr) >= 0x1p53 ||
                                  among(lower_case(word).substr(word.size() - 1), {"l", "i"}))) {
      throw UsageError("{} cannot be exact; numbers must be plain, and stay below 2^53", word);
    }
    if (word == "function") {
      result_.declares = true;
      return out + copy_until("end");
    }
    if (word == "(") out += copy_until(")");
    if (word == "{") {
      const bool is_list = next() != "}" && !group_has("=");
      out += copy_until("}");
      if (is_list) out = "_list(" + out + ") ";
    }
    while ((kind == Token::Name || word == "(") && among(next(), {".", ":", "(", "[", "{"})) {
      const std::string suffix = next();
      const std::string opening = take();
      if (suffix == "[" && expects_nil()) {
        const std::string key = copy_until("]");
        out = fmt::format("_peek({},{}{}) ", out, opening.substr(0, opening.size() - 2),
                          key.substr(0, key.size() - 2));
        continue;
      }
      out += opening;
      out += suffix == "("   ? copy_until(")")
             : suffix == "[" ? copy_until("]")
             : suffix == "{" ? copy_until("}")
                             : take();
    }
    return out;
  }

  std::string operand() {
    if (!among(next(), {"not", "-", "#"})) return primary();
    const bool negates = next() == "not";
    const std::string sign = take();
    const std::string inner = expression(kUnary);
    return negates ? sign.substr(0, sign.find('n')) + "_not(" + inner + ") " : sign + inner;
  }

  // Guards each operand of a chain of `and` or of `or` by itself, so that a long one is not deep.
  std::string chain(std::string operand, std::string before) {
    const std::string operation = next();
    std::string out;
    while (next() == operation) {
      // In `condition and x or y`, x is a value and may well be 0.
      out += before == "and" ? operand : "_test(" + operand + ") ";
      out += take();
      operand = expression(binding(operation));
      before = outermost_;
    }
    return out + operand;
  }

  std::string expression(int above) {
    std::string left = operand();
    std::string before;
    while (binding(next()) > above) {
      const std::string operation = next();
      if (among(operation, {"and", "or"})) {
        left = chain(left, std::exchange(before, operation));
        continue;
      }
      const std::string sign = take();
      const std::string right = expression(binding(operation));
      if (binding(operation) == 3 && binding(before) == 3) {
        throw UsageError("comparisons do not chain in Lua; join them with 'and'");
      }
      if (among(operation, {"==", "~="})) {
        left = fmt::format("({}_same(({}),{}({}))) ", operation == "==" ? "" : "not ", left,
                           sign.substr(0, sign.size() - 3), right);
      } else if (operation == "%") {
        left = fmt::format("(_whole({}){}_whole({})) ", left, sign, right);
      } else {
        left = fmt::format(
            fmt::runtime(among(operation, {"+", "-", "*"}) ? "_exact({}{}{}) " : "{}{}{}"), left,
            sign, right);
      }
      before = operation;
    }
    outermost_ = before;
    return left;
  }

  std::vector<Token> tokens_;
  size_t at_ = 0;
  std::string outermost_;  // the operator of the expression just read, if it has one
  Guarded result_;
};

}  // namespace

Guarded add_guards(std::string_view source) { return Rewriter(source).run(); }

bool requires_equal(std::string_view expression, std::string_view name, std::string_view text) {
  std::vector<std::string> terms(1);  // that `and` joins
  int depth = 0;
  for (const Token& token : tokens_of(expression)) {
    depth += among(token.text, {"(", "[", "{"}) - among(token.text, {")", "]", "}"});
    if (depth < 0 || token.text == "function" || (depth == 0 && token.text == "or")) return false;
    if (depth == 0 && token.text == "and") {
      terms.emplace_back();
    } else {
      terms.back() += token.text;
    }
  }
  return std::ranges::any_of(terms, [&](std::string term) {
    std::ranges::replace(term, '"', '\'');
    return among(term, {fmt::format("{}=='{}'", name, text), fmt::format("'{}'=={}", text, name)});
  });
}

bool may_read(std::string_view source, std::string_view table, std::string_view field) {
  const std::vector<Token> tokens = tokens_of(source);
  bool is_handed_on = false;  // as in `local p = params`, or indexed as in params[key]
  bool can_name_it = false;
  int brackets = 0;
  for (size_t i = 0; i + 1 < tokens.size(); ++i) {
    const std::string& text = tokens[i].text;
    if (text == table && tokens[i + 1].text == "." && tokens[i + 2].text == field) return true;
    is_handed_on |= text == table && tokens[i + 1].text != ".";
    brackets += among(text, {"["}) - among(text, {"]"});
    const bool is_string =
        tokens[i].kind == Token::Literal && among(text.substr(0, 1), {"'", "\"", "["});
    // A string may spell the field, or the start of it, as in "take" .. i.
    const std::string_view spelt = std::string_view(text).substr(1, text.size() - 2);
    can_name_it |= among(text, {field, "pairs", "next"}) ||
                   (brackets > 0 && among(text, {"..", "format"})) ||
                   (is_string && (spelt.find(field) != std::string_view::npos ||
                                  (tokens[i + 1].text == ".." && field.starts_with(spelt))));
  }
  return is_handed_on && can_name_it;
}

}  // namespace retronim::lua
