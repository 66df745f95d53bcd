#include <gtest/gtest.h>

#include "helpers.hpp"
#include "solver/engines/reference.hpp"
#include "solver/theory/xor_rule.hpp"
#include "storage/table_query.hpp"
#include "storage/tabulation.hpp"
#include "storage/verification.hpp"

namespace retronim {
namespace {

Summary write_table(const Problem& problem, const Columns& columns, const std::string& path,
                    u64 memory = kHuge) {
  return Tabulation(problem, columns, memory).run(Job(), Destination{path, true});
}

TEST(Table, HasTheSameBytesOnAnyThreadsVectorsAndMemory) {
  const ScratchFolder folder;
  // The first chunks of this box hold bytes, and the later ones need more.
  const Problem problem = make_problem("nim", {.max = {300, 30, 69}}, Play::Misere);
  for (const Columns& columns : {kOutcomes, kEverything}) {
    write_table(problem, columns, folder / "first.h5");
    on_every_machine([&](u64 seed) {
      write_table(problem, columns, folder / "again.h5", seed % 2 == 0 ? kHuge : 0);
      EXPECT_TRUE(read_file(folder / "again.h5") == read_file(folder / "first.h5"));
    });
  }
}

TEST(Table, StoresValuesNoWiderThanTheyNeed) {
  const ScratchFolder folder;
  for (const auto& [max, width] : {std::pair{255U, 8U}, {256U, 16U}, {65'536U, 32U}}) {
    write_table(make_problem("nim", {.max = {1, max}}), kGrundy, folder / "t.h5");
    EXPECT_EQ(Table(folder / "t.h5").width(Column::Grundy), width);
  }
}

// Nim, held against the theorem for the other convention.
class MislabelledNim : public Game {
 public:
  std::string name() const override { return "nim"; }
  std::unique_ptr<Space> space(const SpaceRequest& /*request*/) const override { return nullptr; }
  void options(const SpaceRequest& /*space*/, PositionView /*from*/,
               PositionSink /*emit*/) const override {}

  SpaceRequest space_around(const Question& /*question*/) const override { return {}; }

  std::optional<std::vector<LineMove>> line_moves(const Box& /*box*/) const override {
    return std::vector{LineMove::ray({1, 0}), LineMove::ray({0, 1})};
  }

  std::unique_ptr<Theorem> theorem(const Space& /*space*/, Play /*play*/) const override {
    return nim_theorem(Play::Misere);
  }
};

TEST(Table, RecordsAFailedCheck) {
  const ScratchFolder folder;
  Problem problem = make_problem("nim", {.max = {9, 9}});
  problem.game = std::make_shared<MislabelledNim>();
  write_table(problem, kGrundy, folder / "t.h5");
  const Verdict verdict = Table(folder / "t.h5").summary().theory;
  EXPECT_EQ(verdict.status(), "failed");
  EXPECT_EQ(verdict.mismatches, 4U);
  EXPECT_EQ(verdict.first_mismatch, "0,0");
}

TEST(Verification, BothMethodsNameAValueThatIsWrongButWellStored) {
  const ScratchFolder folder;
  Problem problem = make_problem("nim", {.max = {9, 9}});
  write_table(problem, kEverything, folder / "right.h5");

  class Impostor : public MislabelledNim {
    std::optional<std::vector<LineMove>> line_moves(const Box& /*box*/) const override {
      return std::vector{LineMove::ray({1, 0}), LineMove::ray({0, 1}), LineMove::single({9, 9})};
    }
  };
  problem.game = std::make_shared<Impostor>();
  write_table(problem, kEverything, folder / "wrong.h5");

  for (const VerifyMethod method : {VerifyMethod::Plain, VerifyMethod::Resolve}) {
    EXPECT_TRUE(verify_table(Table(folder / "right.h5"), method, Job()).ok());
    const Verification result = verify_table(Table(folder / "wrong.h5"), method, Job());
    EXPECT_TRUE(result.faults.empty());
    EXPECT_EQ(result.options.mismatches, 1U);
    EXPECT_EQ(result.options.first_mismatch, 99U);
    EXPECT_EQ(result.found.theory.first_mismatch, "9,9");
  }
}

TEST(TableQuery, FindsEveryWinningMoveQuickestFirst) {
  const ScratchFolder folder;
  for (const char* game : {"wythoff", "allbut:1,2", "sub:2..6"}) {
    const Problem problem = make_problem(game, {.max = {13, 17}}, Play::Misere);
    const Space& space = *problem.space;
    write_table(problem, kEverything, folder / "t.h5");
    const Table table(folder / "t.h5");
    const std::vector<Value> values = solve_plainly(*problem.game, space, problem.play);
    std::vector<Position> positions(space.size());
    for (Index i = 0; i < space.size(); ++i) space.unrank(i, positions[i]);

    for (const u64 memory : {u64{0}, kHuge}) {  // from the file, and from memory
      for (const Answer& answer : TableQuery(table, memory).answer(positions)) {
        std::vector<std::pair<u32, Position>> wins;
        problem.game->options(space.request(), answer.position, [&](PositionView option) {
          const Value& value = values[space.rank(option)];
          if (value.outcome != Outcome::P) return;
          wins.emplace_back(value.remoteness, Position(option.begin(), option.end()));
        });
        std::ranges::sort(wins);
        ASSERT_EQ(answer.winning_moves.size(), wins.size());
        for (size_t i = 0; i < wins.size(); ++i) EXPECT_EQ(answer.winning_moves[i], wins[i].second);
        EXPECT_EQ(answer.grundy, values[space.rank(answer.position)].grundy);
      }
    }
  }
}

}  // namespace
}  // namespace retronim
