#include "solver/language/to_lua.hpp"

#include <algorithm>
#include <span>

#include "solver/language/quantifier_loops.hpp"
#include "solver/language/tokens.hpp"
#include "solver/support/format.hpp"

namespace retronim::language {
namespace {

constexpr size_t kLongestLua = size_t{1} << 24;

class LuaWriter {
 public:
  using Kind = Node::Kind;

  explicit LuaWriter(const Text& text) : text_(text) {}

  // Parts must be written in the order in which they will stand.
  std::string write(const Node& node) {
    std::string lua = spell(node);
    if (lua.size() > kLongestLua) text_.reject(node.at, "its quantifiers are nested too deeply");
    return lua;
  }

 private:
  std::string spell(const Node& node) {
    const std::vector<Node>& parts = node.parts;
    switch (node.kind) {
      case Kind::Number:
      case Kind::Word: return on_its_line(node, node.text);
      case Kind::Name: return on_its_line(node, lua_name(node.text));
      case Kind::Brackets: return fill("(@)", parts);
      case Kind::Unary:
        return fill(node.text == "not" ? "(not _truth(@))" : node.text + " @", parts);
      case Kind::Binary:
      case Kind::Comparison: return fill(pattern_of(node.text), parts);
      case Kind::And:
      case Kind::Or: return connective(node);
      case Kind::Choice: return "_unwrap(" + choices(node) + ")";
      case Kind::Quantifier: return quantifier(node);
      case Kind::Call: {
        const std::string head = write(parts[0]);
        return head + "(" + listed(std::span(parts).subspan(1), ", ") + ")";
      }
      case Kind::Index: return fill(node.text == "?" ? "_peek(@, @)" : "@[ @ ]", parts);
      case Kind::Field: return write(parts[0]) + node.text;
      case Kind::List: {
        const bool is_plain =
            !parts.empty() && std::ranges::count(parts, Kind::Code, &Node::kind) == 0;
        return fmt::format("{}({{{}}})", is_plain ? "_list" : "", listed(parts, ", "));
      }
      case Kind::Code: return listed(parts, " ");
      default: return tested(parts[0]);
    }
  }

  static std::string pattern_of(const std::string& sign) {
    if (is_among(sign, {"+", "-", "*"})) return "_exact(@ " + sign + " @)";
    if (sign == "%") return "(_whole(@) % _whole(@))";
    if (sign == "//") return "_quotient(@, @)";
    if (sign == "==" || sign == "~=") return sign == "==" ? "_same(@, (@))" : "(not _same(@, (@)))";
    return "@ " + sign + " @";
  }

  std::string on_its_line(const Node& leaf, const std::string& lua) {
    if (leaf.at < read_) return lua;
    const auto skipped = std::string_view(text_.source).substr(read_, leaf.at - read_);
    read_ = std::min(text_.source.size(), leaf.at + leaf.text.size());
    return std::string(static_cast<size_t>(std::ranges::count(skipped, '\n')), '\n') + lua;
  }

  // Puts a part in the place of each @.
  std::string fill(std::string_view pattern, std::span<const Node> parts) {
    std::string lua;
    auto part = parts.begin();
    for (const char c : pattern) c == '@' ? lua += write(*part++) : lua += c;
    return lua;
  }

  std::string listed(std::span<const Node> parts, std::string_view separator) {
    std::string lua;
    for (const Node& part : parts) lua.append(lua.empty() ? "" : separator).append(write(part));
    return lua;
  }

  std::string tested(const Node& node) {
    return node.kind == Kind::Comparison ? write(node) : "_test(" + write(node) + ")";
  }

  // Some operands of `or` are values, and may well be 0: the x of `c and x or y`, of `x or 0`, and
  // of `t[k] or -1`.
  std::string connective(const Node& node) {
    const std::optional<double> otherwise = node.parts.back().constant();
    const auto is_value = [&](const Node& part) {
      const bool may_be_nil = part.kind == Kind::Index || part.kind == Kind::Field ||
                              part.is(Kind::Name, "grundy") || part.is(Kind::Name, "remoteness");
      return part.kind == Kind::And || otherwise == 0.0 || (otherwise && may_be_nil);
    };
    const bool is_or = node.kind == Kind::Or;
    std::string lua;
    for (const Node& part : std::span(node.parts).first(node.parts.size() - 1))
      lua += (is_or && is_value(part.bare()) ? write(part) : tested(part)) +
             (is_or ? " or " : " and ");
    return lua + write(node.parts.back());
  }

  std::string condition(const Node& node) { return "_truth(" + write(node) + ")"; }

  // Wrapped, since `c and x or y` would lose an x that is nil or false.
  std::string choices(const Node& node) {
    if (node.kind != Kind::Choice) return "_wrap(" + write(node) + ")";
    std::string lua = condition(node.parts[0]);
    lua += " and _wrap(" + write(node.parts[1]) + ") or ";
    return lua + choices(node.parts[2]);
  }

  std::string quantifier(const Node& node) {
    std::string lua = "(function() ";
    std::string ends;
    const auto lua_of = [&](const Node& part) {
      return "(" + LuaWriter(text_, kHuge).write(part) + ")";
    };
    for (const auto& [name, lows, highs, filters] : loops_of(node, text_, lua_of)) {
      if (name != nullptr) {
        lua += "local _low, _high = 0, math.huge ";
        for (const std::string& low : lows) lua += "_low = math.max(_low, math.ceil(" + low + ")) ";
        for (const std::string& high : highs)
          lua += "if _low <= _high then _high = math.min(_high, " + high + ") end ";
        lua += "for " + lua_name(name->text) + " = _low, _high do ";
        ends += "end ";
      }
      for (const Node* filter : filters) {
        lua += "if " + condition(*filter) + " then ";
        ends += "end ";
      }
    }
    const bool is_any = node.text == "any";
    return lua + fmt::format("if {}{} then return {} end {}return {} end)()", is_any ? "" : "not ",
                             condition(node.parts[0]), is_any, ends, !is_any);
  }

  LuaWriter(const Text& text, size_t read) : text_(text), read_(read) {}

  const Text& text_;
  size_t read_ = 0;  // the line breaks before this offset have been written
};

}  // namespace

std::string to_lua(const Node& root, const Text& text) {
  const std::string lua = LuaWriter(text).write(root);
  return root.kind == Node::Kind::Code && text.is_file ? lua : "return (" + lua + ")";
}

std::string lua_name(const std::string& name) { return is_keyword(name) ? "_" + name : name; }

}  // namespace retronim::language
