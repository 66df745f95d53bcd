// The recogniser reads what moves mean, however they are spelled. So does the check of `symmetric`.
#include "solver/games/shape.hpp"

#include <set>

#include <gtest/gtest.h>

#include "helpers.hpp"
#include "solver/engines/reference.hpp"
#include "solver/games/catalogue.hpp"
#include "solver/games/rule_file.hpp"
#include "solver/support/job.hpp"
#include "solver/support/text.hpp"

namespace retronim {
namespace {

// A move on three heaps, as "A - k; B; C; for k if k >= 1".
using MoveText = std::string;
using MoveTexts = std::vector<MoveText>;

struct SpelledGame {
  const char* built_in;
  std::vector<MoveTexts> spellings;
};

const std::vector<SpelledGame> kTwins = {
    {"nim",
     {{"A - k; B; C; for k if k >= 1"},
      {"x; B; C; for x if x < A"},
      {"A - 1 - j - k; B; C; for j, k"},
      {"x; B; C; for x if x < A // 2", "x; B; C; for x if A // 2 <= x < A"},
      {"A - 1; B; C;", "A - k; B; C; for k if 2 <= k <= A"},
      {"A - 2 * k; B; C; for k if k > 0", "x; B; C; for x if x < A and (A - x) % 2 == 1"}}},
    {"sub:1..3",
     {{"A - k; B; C; for k if 1 <= k <= 3"},
      {"A - k; B; C; for k if 1 <= k <= min(A, 3)"},
      {"A - 1; B; C; if A > 0", "x; B; C; for x if x == A - 2 or x == A - 3"}}},
    {"0.[03]", {{"A - k; B; C; for k if k > 0 and k % 2 == 0"}, {"A - 2 * k - 2; B; C; for k"}}},
    {"allbut:2", {{"A - k; B; C; for k if k != 0 and k != 2"}}},
    {"moore:2",
     {{"A - j; B - k; C; for j, k if j + k >= 1"},
      {"x; y; C; for x, y if x <= A and y <= B and x + y < A + B"},
      {"x; y; C; for x, y if x < A and y < B", "x; B; C; for x if x < A"},
      {"A - j; B - k; C; for j, k if max(j, k) > 0"},
      {"A - j; B - k; C; for j, k if j >= k and j > 0"},
      {"A - i; B - j; C - k; for i, j, k if i + j + k > 0 and min(i, j, k) == 0"},
      {"A - i; B - j; C - k; for i, j, k if 1 <= min(i, 1) + min(j, 1) + min(k, 1) <= 2"}}},
    {"exact:2",
     {{"A - j; B - k; C; for j, k if min(j, k) >= 1"}, {"A - 1 - j; y; C; for j, y if y < B"}}},
    {"slow:2",
     {{"A - 1; B - 1; C;"},
      {"A - 1; B - 1; C; if min(A, B) > 0"},
      {"A - i; B - j; C - k; for i, j, k if max(i, j, k) <= 1 and i + j + k == 2"}}},
    {"moves:(1,1,0)*,(1,0,1)*,(0,1,1)*",
     {{"A - k; B - k; C; for k if 1 <= k <= min(A, B)"},
      {"x; y; C; for x, y if x < A and A - x == B - y"}}},
};

// With the heap A at `places[0]`, and so on.
std::string placed(std::string text, std::span<const size_t> places) {
  for (char& letter : text) {
    if (letter >= 'A' && letter <= 'C')
      letter = static_cast<char>('a' + places[static_cast<size_t>(letter - 'A')]);
  }
  const auto parts = split(text, ';');
  if (parts.size() == 1) return text;
  std::vector<std::string> target(3);
  for (size_t i = 0; i < 3; ++i) target[places[i]] = parts[i];
  return fmt::format("'{}{}',", join(target, ","), parts[3]);
}

// The moves in each of the six orders of the heaps. Each order asks anew for its spelling.
std::string in_every_order(FunctionRef<MoveTexts()> spelling) {
  std::string text;
  std::array<size_t, 3> places = {0, 1, 2};
  do {
    for (const MoveText& move : spelling()) text += placed(move, places);
  } while (std::ranges::next_permutation(places).found);
  return text;
}

Problem declared(const std::string& moves, const SpaceRequest& request,
                 const std::string& keys = "") {
  const std::shared_ptr<const Game> game = make_rule_game(
      {.name = "r.lua",
       .source = fmt::format(
           "return {{ coordinates = {{'a', 'b', 'c'}}, symmetric = true, {} moves = {{ {} }} }}",
           keys, moves),
       .is_stored = true});
  return {game, game->space(request)};
}

std::string summary_of(const Shape& shape) {
  return fmt::format(
      "lines {}, local rules {}, faces {}, amounts {}, counts {} {}, obstacle '{}'",
      shape.lines.has_value(), shape.lines && shape.lines->local_rules,
      shape.faces ? shape.faces->size() : 0,
      shape.parts ? join(std::vector{shape.parts->most_options, shape.parts->lines}) : "none",
      shape.counts_stepped, shape.counts_lowered, shape.obstacle);
}

// A check that tries positions says so first, if they are as many as these.
bool is_symmetric_by_its_text(const std::string& moves, const std::string& keys = "") {
  const Problem problem = declared(moves, {.max = {999}, .sorted = true}, keys);
  struct TriesPositions {};
  Job job;
  job.note = [](std::string_view) { throw TriesPositions(); };
  try {
    problem.game->structure().check_space(*problem.space, job);
    return true;
  } catch (const TriesPositions&) {
    return false;
  }
}

void expect_solved_rightly(const Problem& problem, Random& random) {
  const Task task{problem.play, random.pick({kOutcomes, kGrundy, kEverything})};
  EXPECT_EQ(first_difference([&] { return choose_engine(problem, task); }, task,
                             solve_plainly(problem, task.columns), random.coin()),
            "");
}

TEST(Shape, EverySpellingHasThatOfItsTwin) {
  for (const auto& [name, spellings] : kTwins) {
    for (const MoveTexts& spelling : spellings) {
      const std::string moves = in_every_order([&] { return spelling; });
      SCOPED_TRACE(spelling[0]);
      for (const bool sorted : {false, true}) {
        const SpaceRequest request{.heaps = 3, .max = {9}, .sorted = sorted};
        EXPECT_EQ(summary_of(shape_of(declared(moves, request), kHuge)),
                  summary_of(shape_of(make_problem(name, request), kHuge)));
      }
      EXPECT_TRUE(is_symmetric_by_its_text(moves));
    }
  }
}

TEST(Shape, FacesNeedNoMoreLinesThanByHand) {
  for (u64 heaps = 2; heaps <= 9; ++heaps) {
    for (u64 count = 2; count <= heaps; ++count) {
      for (const char* family : {"moore", "exact", "circular"}) {
        const auto game = parse_game(fmt::format("{}:{}", family, count));
        EXPECT_LE(shape_of(*game, Position(heaps, 1), false).faces.value().size(), heaps * count);
      }
    }
  }
}

TEST(Shape, TheObstacleIsTheOddMove) {
  const auto obstacle = [](const char* moves) {
    return shape_of(declared(moves, {.max = {9}}), kHuge).obstacle;
  };
  EXPECT_EQ(obstacle("'x, y, c for x, y if x < a and y < b', 'a, x, x for x if x < min(b, c)'"),
            "the move 'a, x, x for x if x < min(b, c)' is no vector or ray");
  EXPECT_EQ(obstacle("'x, y, c for x, y if x < a and y < b', 'a, b, c - 2'"),
            "the move 'x, y, c for x, y if x < a and y < b' is no vector or ray, and the move "
            "'a, b, c - 2' does not take all amounts");
  EXPECT_EQ(obstacle("'a - 1, b, c', 'a - 2, b + 1, c'"),
            "the move 'a - 2, b + 1, c' does not just lower coordinates");
}

TEST(Symmetry, IsSeenInConditionsAndSortedTargets) {
  const std::string nim = in_every_order([] { return kTwins[0].spellings[0]; });
  for (const char* condition :
       {"a % 5 == 1 and b % 5 == 1 and c % 5 == 1", "a % 3 != 0 or b % 3 != 0 or c % 3 > 0",
        "a == b and b == c", "(a + b + c) % 4 == 3", "max(a, b, c) - min(a, b, c) <= 1",
        "a % 2 == b % 2 and b % 2 == c % 2", "a // 3 + b // 3 + c // 3 == 2",
        "a % 2 == 1 and (b + 1) % 2 == 0 and c % 2 != 0", "(a % 3 + b % 3 + c % 3) % 2 == 1"})
    EXPECT_TRUE(is_symmetric_by_its_text(nim, fmt::format("lost = '{}',", condition))) << condition;
  EXPECT_TRUE(is_symmetric_by_its_text("'min(a, b, c), max(a, b, c) - 1, 0'"));
  EXPECT_FALSE(is_symmetric_by_its_text(nim, "lost = 'a % 5 == 1 and b % 5 == 1',"));
}

// Each is near to a move of some twin, so that a recogniser that is too eager would take it for
// that.
MoveText odd_move(Random& random) {
  return random.pick<MoveText>(
      {"A - j; B - k; C; for j, k if j > k", "A - j; B - k; C; for j, k if j + k >= 2",
       "A - j; B - k; C; for j, k if 1 <= j + k <= 3", "A - 2 * j; B - k; C; for j, k if j > 0",
       "x; y; C; for x, y if 0 < x < A and y < B", "x; y; C; for x, y if x < A and y < B and C > 0",
       "A - k; B; C; for k if 1 <= k <= B", "x; B; C; for x if A // 2 <= x < A",
       "A - k; B; C; for k if k >= 1 and A % 3 == 1", "A - 1; B - 1; C; if A != B",
       "A - A % 3; B; C; if A % 3 > 0", "A - 1; B - 1; C - 1;", "A - 2; B - 1; C;",
       "x; y; z; for x, y, z if x < A and y < B and z < C", "B; A - 2; C;"});
}

std::string odd_condition(Random& random) {
  return random.pick<std::string>({"A % 3 == 1 and B % 3 == 1", "A == B + 2", "(A + B) % 4 == 3",
                                   "A // 2 == B", "A > 2 * B + C + 1", "A % 2 + B % 3 == 3"});
}

// It is symmetric unless `slips`, which leaves out some orders of the heaps.
Problem random_symmetric(Random& random, bool slips) {
  const auto slipping = [&](const MoveTexts& moves) {
    return slips && random.between(0, 5) == 0 ? MoveTexts() : moves;
  };
  std::string moves;
  for (u64 count = random.between(1, 2); count > 0; --count) {
    const SpelledGame& twin = kTwins[random.between(0, kTwins.size() - 1)];
    const MoveTexts odd = {odd_move(random)};
    const MoveTexts& spelling =
        random.coin() ? odd : twin.spellings[random.between(0, twin.spellings.size() - 1)];
    moves += in_every_order([&] { return slipping(spelling); });
  }
  std::string keys;
  if (random.between(0, 2) == 0) {
    const std::string clause = "(" + odd_condition(random) + ") or ";
    const std::string some = in_every_order([&] { return slipping({clause}); }) + "0 > 0";
    keys = fmt::format(fmt::runtime(random.pick(
                           {"lost = '{}',", "won = '{}',", "valid = '{} or a + b + c < 5',"})),
                       some);
  }
  Problem problem =
      declared(moves + "'a, b, c if 0 > 0'", {.max = {random.between(0, 7)}, .sorted = true}, keys);
  problem.play = random.play();
  return problem;
}

TEST(Shape, RandomSortedGamesEqualTheReference) {
  Random random(1);
  std::set<std::string> found;
  for (int round = 0; round < 120; ++round) {
    Problem problem = random_symmetric(random, false);
    SCOPED_TRACE(problem.description() + "\n" + problem.game->identity());
    problem.game->structure().check_space(*problem.space, Job());
    const Shape shape = shape_of(problem, kHuge);
    found.insert(shape.parts                ? "parts"
                 : shape.counts_lowered > 0 ? "faces"
                 : shape.counts_stepped > 0 ? "steps"
                 : shape.obstacle.empty()   ? "lines"
                                            : "other");
    expect_solved_rightly(problem, random);
    problem.space = problem.game->space(
        {.max = {random.between(0, 6), random.between(0, 6), problem.space->request().max[0]}});
    // A move that exchanges heaps may leave this box.
    if (const Shape whole = shape_of(problem, kHuge); whole.lines || whole.faces)
      expect_solved_rightly(problem, random);
  }
  EXPECT_EQ(found.size(), 5U);
}

bool is_symmetric_at_each_position(const Problem& problem) {
  const SpaceRequest request = problem.space->request();
  const auto nature_of = [&](PositionView position) {
    std::set<Index> options;
    if (problem.game->includes(position)) {
      problem.game->options(request, position, [&](PositionView option) {
        options.insert(problem.space->rank(option));
      });
    }
    return std::pair(problem.game->status(position), options);
  };
  bool is_so = true;
  problem.space->for_each(0, problem.space->size(), [&](Index, PositionView ascending) {
    for (Position other(ascending.begin(), ascending.end());
         is_so && std::ranges::next_permutation(other).found;)
      is_so = nature_of(other) == nature_of(ascending);
  });
  return is_so;
}

TEST(Symmetry, IsRefusedJustWhereItFails) {
  Random random(2);
  int refused = 0;
  for (int round = 0; round < 120; ++round) {
    const Problem problem = random_symmetric(random, true);
    const std::string error =
        error_of([&] { problem.game->structure().check_space(*problem.space, Job()); });
    EXPECT_EQ(error.empty(), is_symmetric_at_each_position(problem)) << problem.game->identity();
    refused += error.empty() ? 0 : 1;
    if (error.empty()) expect_solved_rightly(problem, random);
  }
  EXPECT_GE(refused, 20);
  EXPECT_LE(refused, 100);
}

}  // namespace
}  // namespace retronim
