// Writes a tree as Lua, so guarded that the habits of C and Python give no silently wrong verdict.
//
//   a % 2 and ..     _test(a % 2) and ..                     a 0 is refused, since it is true in
//   Lua a / 2 == b       _same(a / 2, b)                         a fraction is refused a * b
//   _exact(a * b)                           so is a result past 2^53
//   ({0, 1})[a]      (_list({0, 1}))[a]                      and any entry before the first
//
// The guards are in lua/guards.lua. Each part keeps the number of its line.
#pragma once

#include "solver/language/syntax.hpp"

namespace retronim::language {

// Statements that return the value. Throws a UsageError if nothing bounds a quantifier's name.
std::string to_lua(const Node& root, const Text& text);

// A variable's name in that Lua.
std::string lua_name(const std::string& name);

}  // namespace retronim::language
