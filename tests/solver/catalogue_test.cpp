// What must hold for every game of the catalogue, on every kind of space that it has.
#include "solver/games/catalogue.hpp"

#include <set>

#include <gtest/gtest.h>

#include "helpers.hpp"
#include "solver/analysis/analysis.hpp"
#include "solver/engines/choose.hpp"
#include "solver/engines/reference.hpp"
#include "solver/support/errors.hpp"
#include "solver/support/parallel.hpp"
#include "solver/support/text.hpp"
#include "solver/theory/theory.hpp"

namespace retronim {
namespace {

// Each game is tried on all of these that it accepts.
std::vector<SpaceRequest> small_spaces() {
  std::vector<SpaceRequest> spaces = {{.total = 0},
                                      {.total = 13},
                                      {.heaps = 1, .max = {40}},
                                      {.max = {9, 14}},
                                      {.max = {3, 0, 4, 2}},
                                      {.squares = 0},
                                      {.squares = 9},
                                      {.squares = 15, .coins = 3}};
  for (const bool sorted : {false, true}) {
    spaces.push_back({.heaps = 2, .max = {20}, .sorted = sorted});
    spaces.push_back({.heaps = 4, .max = {4}, .sorted = sorted});
    spaces.push_back({.heaps = 3, .total = 7, .sorted = sorted});
    spaces.push_back({.heaps = 3, .squares = 5, .sorted = sorted});
  }
  return spaces;
}

std::vector<std::string> game_names() {
  std::vector<std::string> names = {"0.123",
                                    "0.[3]",
                                    "0.3[03]",
                                    "0.2[12]",
                                    "{2+}!.0",
                                    "0.*=3",
                                    "moore:3",
                                    "exact:3",
                                    "circular:3",
                                    "exact:1",
                                    "moves:(2,0,1,0)*,(0,1,0,0),(0,0,0,1)*"};
  for (const CatalogueEntry& entry : catalogue()) {
    std::erase(names.emplace_back(split(entry.example, ' ')[0]), '\'');
  }
  return names;
}

class EveryGame : public testing::TestWithParam<std::string> {
 protected:
  static void for_each_space(FunctionRef<void(const Problem&)> test) {
    int accepted = 0;
    for (const SpaceRequest& request : small_spaces()) {
      Problem problem;
      if (!error_of([&] { problem = make_problem(GetParam(), request); }).empty()) continue;
      if (problem.has_parts()) continue;  // its moves leave it
      SCOPED_TRACE(request.options());
      test(problem);
      ++accepted;
    }
    EXPECT_GE(accepted, 2);
  }

  static void for_each_problem(FunctionRef<void(const Problem&, const std::vector<Value>&)> test) {
    for_each_space([&](Problem problem) {
      for (const Play play : {Play::Normal, Play::Misere}) {
        SCOPED_TRACE(name_of(problem.play = play));
        test(problem, solve_plainly(problem));
      }
    });
  }
};

std::vector<Index> sorted(std::vector<Index> indices) {
  std::ranges::sort(indices);
  return indices;
}

TEST_P(EveryGame, RankingAndUnrankingAreInverse) {
  for_each_space([](const Problem& problem) {
    const Space& space = *problem.space;
    EXPECT_EQ(parse_game(problem.game->name())->space(space.request())->size(), space.size());
    Position unranked;
    space.for_each(0, space.size(), [&](Index index, PositionView stepped) {
      space.unrank(index, unranked);
      ASSERT_EQ(format_position(stepped), format_position(unranked));
      ASSERT_EQ(space.objection(stepped), "");
      ASSERT_EQ(space.rank(stepped), index);
    });
  });
}

TEST_P(EveryGame, TheQuickGraphHasTheOptionsAndTheirUnmoves) {
  for_each_space([](const Problem& problem) {
    const Space& space = *problem.space;
    if (space.as<Sums>() != nullptr) return;  // only the sums engine takes those
    const Graph plain(*problem.game, space);
    const auto fast = graph_of(*problem.game, space);
    std::vector<std::vector<Index>> parents(space.size());
    std::vector<Index> expected;
    std::vector<Index> found;
    space.for_each(0, space.size(), [&](Index index, PositionView position) {
      plain.options(index, position, expected);
      fast->options(index, position, found);
      ASSERT_EQ(sorted(found), expected) << format_position(position);
      ASSERT_EQ(fast->count_options(index, position, found), expected.size());
      for (const Index child : expected) parents[child].push_back(index);
    });
    if (!has_cycles(problem)) return;
    space.for_each(0, space.size(), [&](Index index, PositionView position) {
      fast->parents(index, position, found);
      ASSERT_EQ(sorted(found), parents[index]) << format_position(position);
    });
  });
}

TEST_P(EveryGame, SortedAgreesWithUnsorted) {
  for_each_problem([](const Problem& problem, const std::vector<Value>& values) {
    SpaceRequest request = problem.space->request();
    if (!std::exchange(request.sorted, false)) return;
    const std::shared_ptr<const Space> whole = problem.game->space(request);
    const std::vector<Value> all = solve_plainly({problem.game, whole, problem.play});
    whole->for_each(0, whole->size(), [&](Index index, PositionView position) {
      ASSERT_EQ(all[index], values[problem.space->rank(position)]) << format_position(position);
    });
  });
}

TEST_P(EveryGame, EveryOfferEqualsTheReference) {
  for_each_problem([](const Problem& problem, const std::vector<Value>& expected) {
    for (const Columns& columns : {kOutcomes, kRemoteness, kEverything}) {
      if (columns.grundy && has_cycles(problem)) continue;
      const Task task{problem.play, columns};
      with_threads(columns.remoteness ? 8 : 1, [&] {
        const Choice choice(problem, task);
        for (const Forecast& offer : choice.forecasts()) {
          const auto make = [&] { return choice.take(offer.engine); };
          EXPECT_EQ(make()->name(), offer.engine);
          EXPECT_GT(offer.seconds, 0) << offer.engine;
          EXPECT_EQ(first_difference(make, task, expected, offer.engine != "reference"), "")
              << offer.engine;
        }
      });
    }
  });
}

TEST_P(EveryGame, TheoremEqualsTheReference) {
  for_each_problem([](const Problem& problem, const std::vector<Value>& values) {
    const auto theorem = theorem_for(problem);
    if (!theorem) return;
    theorem->prepare();
    // With cycles, Grundy values come only when they are asked for.
    const std::vector<Value> graded =
        theorem->gives_grundy() ? solve_plainly(problem, kGrundy) : values;
    problem.space->for_each(0, values.size(), [&](Index index, PositionView position) {
      const u64 predicted = theorem->value(position);
      ASSERT_EQ(values[index].outcome, predicted == 0 ? Outcome::P : Outcome::N);
      ASSERT_TRUE(!theorem->gives_grundy() || graded[index].grundy == predicted)
          << format_position(position);
    });
  });
}

TEST_P(EveryGame, AnalysisEqualsTheReference) {
  for_each_problem([](const Problem& problem, const std::vector<Value>& values) {
    const Space& space = *problem.space;
    const SpaceRequest request = space.request();
    Random random(values.size());
    for (int round = 0; round < 40; ++round) {
      Question question{{}, problem.play, request.heaps ? request.squares : std::nullopt};
      const Index index = random.between(0, values.size() - 1);
      space.unrank(index, question.position);
      std::optional<Columns> wanted;
      if (round % 8 == 0) wanted = kRemoteness;
      if (round % 4 == 1 && !has_cycles(problem)) wanted = kGrundy;
      const Answer answer = analyze(problem.game, question, wanted, Job()).answer;
      ASSERT_EQ(answer.outcome, values[index].outcome) << format_position(question.position);
      // A value may be absent only if it was not insisted on, or if the position has none.
      for (const auto& [column, given] :
           {std::pair{Column::Grundy, answer.grundy}, {Column::Remoteness, answer.remoteness}}) {
        if (!given && !(wanted && (*wanted)[column])) continue;
        EXPECT_EQ(given.value_or(kMissing), values[index][column]) << name_of(column);
      }

      std::set<Position> wins;
      problem.game->options(request, question.position, [&](PositionView emitted) {
        Position option(emitted.begin(), emitted.end());
        problem.game->tidy(option);
        if (values[space.rank(option)].outcome == Outcome::P) wins.insert(option);
      });
      ASSERT_EQ(std::set(answer.winning_moves.begin(), answer.winning_moves.end()), wins)
          << format_position(question.position);
    }
  });
}

INSTANTIATE_TEST_SUITE_P(Catalogue, EveryGame, testing::ValuesIn(game_names()));

}  // namespace
}  // namespace retronim
