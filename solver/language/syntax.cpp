#include "solver/language/syntax.hpp"

#include <algorithm>
#include <cstdlib>

#include "solver/support/errors.hpp"
#include "solver/support/text.hpp"

namespace retronim::language {

void Text::reject(size_t at, std::string_view cause) const {
  const std::string_view before = std::string_view(source).substr(0, at);
  const size_t column = before.size() - before.rfind('\n');
  const auto line = std::ranges::count(before, '\n') + 1;
  if (is_file) throw UsageError("{}: line {}, column {}: {}", subject, line, column, cause);
  throw UsageError("{} {}, {}column {}: {}", subject, quote(source),
                   line > 1 ? fmt::format("line {}, ", line) : "", column, cause);
}

size_t Node::start() const {
  const size_t first = kind == Kind::Choice ? 1 : 0;
  return parts.empty() ? at : std::min(at, parts[first].start());
}

std::optional<double> Node::constant() const {
  const Node& node = bare();
  if (node.kind == Kind::Number) return std::strtod(node.text.c_str(), nullptr);
  const auto negated = node.is(Kind::Unary, "-") ? node.parts[0].constant() : std::nullopt;
  return negated ? std::optional(-*negated) : std::nullopt;
}

std::string Node::callee() const {
  if (kind != Kind::Call) return "";
  const Node& head = parts[0];
  if (head.kind == Kind::Field && head.parts[0].kind == Kind::Name)
    return head.parts[0].text + head.text;
  return head.kind == Kind::Name ? head.text : "";
}

std::vector<const Node*> names_in(const Node& node, bool in_code) {
  if (node.kind == Node::Kind::Name) return {&node};
  std::vector<const Node*> names;
  if (node.kind == Node::Kind::Code && !in_code) return names;
  for (const Node& part : node.parts)
    std::ranges::copy(names_in(part, in_code), std::back_inserter(names));
  for (size_t i = 2; node.kind == Node::Kind::Quantifier && i < node.parts.size(); ++i)
    std::erase_if(names, [&](const Node* name) { return name->text == node.parts[i].text; });
  return names;
}

std::vector<const Node*> conjuncts_of(const Node& condition) {
  if (condition.bare().kind != Node::Kind::And) return {&condition.bare()};
  std::vector<const Node*> all;
  for (const Node& part : condition.bare().parts)
    std::ranges::copy(conjuncts_of(part), std::back_inserter(all));
  return all;
}

}  // namespace retronim::language
