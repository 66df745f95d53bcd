// The operations as a front other than the command line would use them.
#include <thread>

#include <gtest/gtest.h>

#include "helpers.hpp"
#include "solver/games/rule_file.hpp"
#include "solver/support/errors.hpp"
#include "solver/support/stopwatch.hpp"
#include "tools/operations/check.hpp"
#include "tools/operations/genus.hpp"
#include "tools/operations/query.hpp"
#include "tools/operations/solve.hpp"

namespace retronim {
namespace {

constexpr const char* kNim = R"lua(return { coordinates = {"a", "b"}, moves = function(emit, a, b)
  while params.stuck and a == 2 do end
  for x = 0, a - 1 do emit(x, b) end
  for x = 0, b - 1 do emit(a, x) end end })lua";

TEST(Operations, SeveralThreadsShareOneRuleFile) {
  const ScratchFolder folder;
  const std::shared_ptr<const Game> game = make_rule_game({"nim.lua", kNim});
  const auto work = [&](u64 max, unsigned threads) {
    with_threads(threads, [&] {
      const std::string path = folder / std::to_string(max);
      const SolveResult result =
          solve({.game = game, .space = {.max = {max}}, .output = {path}}, {});
      EXPECT_EQ(result.summary.p_positions, max + 1);
      const Findings found =
          check({open_table(path, Job()), CheckRequest::Claim{Column::Grundy, "xor(a, b)"}}, Job());
      EXPECT_EQ(found.checked, (max + 1) * (max + 1));
      EXPECT_EQ(found.mismatches, 0U);
    });
  };
  std::vector<std::jthread> callers;
  for (unsigned i = 0; i < 6; ++i) callers.emplace_back(work, 60 + i, i % 3 + 1);
}

TEST(Operations, AnEndlessRuleIsStoppedAndTheProcessLives) {
  const ScratchFolder folder;
  const Stopwatch stopwatch;
  const std::shared_ptr<const Game> game = make_rule_game(
      {"nim.lua", kNim, {{"stuck", "true"}}, [&] { return stopwatch.seconds() > 0.1; }});
  EXPECT_THROW(solve({.game = game, .space = {.max = {3}}, .output = {folder / "t.h5"}}, {}),
               Stopped);
  EXPECT_TRUE(std::filesystem::is_empty(folder.root()));
}

TEST(Operations, AnAnswerKeepsItsLargestNumbersInJson) {
  const Answer answer{{3, kHuge}, Outcome::N, 12, 0, {{3, 1}, {}}, true};
  EXPECT_EQ(json_line([&](Json& out) { to_json(out, answer); }),
            R"({"position":[3,18446744073709551615],"outcome":"N","grundy":12,"remoteness":0,)"
            R"("winning_moves":[[3,1],[]],"loopy":null,"more_winning_moves":true})"
            "\n");
}

}  // namespace
}  // namespace retronim
