#include "random_rules.hpp"

#include "solver/games/rule_file.hpp"
#include "solver/support/text.hpp"

namespace retronim {

std::string move_on(Random& random, u64 heaps, u64 x, u64 y, const MoveKind& kind) {
  const auto& [first, second, rest] = kind;
  Texts target = letter_names(heaps);
  target[x] = first;
  target[y] = second;
  std::string move = fmt::format("{} for {}", join(target, ", "), rest);
  const auto letter = [](char from, u64 offset) {
    return static_cast<char>(from + static_cast<char>(offset));
  };
  std::ranges::replace(move, 'X', letter('a', x));
  std::ranges::replace(move, 'Y', letter('a', y));
  std::ranges::replace(move, 'N', letter('0', random.between(1, 3)));
  std::ranges::replace(move, 'M', letter('0', random.between(1, 3)));
  return move;
}

std::string rules_with(u64 heaps, const Texts& moves, std::string_view keys) {
  return fmt::format("return {{ coordinates = {{'{}'}}, {} moves = {{'{}'}} }}",
                     join(letter_names(heaps), "','"), keys, join(moves, "','"));
}

Problem problem_with(const std::string& rules, const SpaceRequest& request, Ending ending) {
  return problem_on(make_rule_game({.name = "r.lua", .source = rules, .is_stored = true}), request,
                    ending);
}

}  // namespace retronim
