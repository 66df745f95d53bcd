// Random rule files, with moves of the kinds that papers have.
#pragma once

#include "helpers.hpp"

namespace retronim {

using Texts = std::vector<std::string>;

// Two entries of a target, and what follows `for`. X and Y stand for two of the heaps, N and M for
// small numbers, and the rest of the target stays.
using MoveKind = std::array<const char*, 3>;

std::string move_on(Random& random, u64 heaps, u64 x, u64 y, const MoveKind& kind);

// On a, b, and so on.
std::string rules_with(u64 heaps, const Texts& moves, std::string_view keys = "");

Problem problem_with(const std::string& rules, const SpaceRequest& request, Ending ending = {});

}  // namespace retronim
