// Turns the names of any(..) and all(..) into nested loops, by solving the bounds for each name.
//
//   for i, j if 1 <= i < j and 2 * j <= a        for j = 0, a / 2 do
//                                                  for i = 1, j do
//                                                    if 1 <= i and i < j and 2 * j <= a then
//
// A loop may try too much, since the bounds as they were typed have the last word.
#pragma once

#include "solver/language/syntax.hpp"
#include "solver/support/function_ref.hpp"

namespace retronim::language {

struct QuantifierLoop {
  const Node* name;               // null for what comes before all loops
  std::vector<std::string> lows;  // in Lua
  std::vector<std::string> highs;
  std::vector<const Node*> filters;  // the conditions that can be tested once this name is set
};

// From the outermost. Throws a UsageError if nothing bounds some name.
std::vector<QuantifierLoop> loops_of(const Node& quantifier, const Text& text,
                                     FunctionRef<std::string(const Node&)> lua_of);

}  // namespace retronim::language
