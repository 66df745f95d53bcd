// Rewrites a formula so that the habits of C and Python cannot give a silently wrong verdict.
//
//   a ^ b            refused: it is a power in Lua
//   a % 2 and ..     refused when a 0 is tested, since 0 is true in Lua
//   not a == b       refused: Lua reads it as (not a) == b
//   a == b == c      refused, as is any comparison of a number with something else
//   a / 2 == b       refused when a fraction is compared
//   a * b * c % 7    refused when a result passes 2^53
//
// The checks that depend on values are calls of _test, _not, _same, _whole and _exact.
#pragma once

#include <set>
#include <string>

namespace retronim::lua {

struct Guarded {
  std::string source;           // with the same line numbers
  std::set<std::string> names;  // all that it mentions, fields aside
  bool declares = false;        // some of them may be its own variables
};

// The source must be valid Lua. Throws a UsageError without a subject.
Guarded add_guards(std::string_view source);

}  // namespace retronim::lua
