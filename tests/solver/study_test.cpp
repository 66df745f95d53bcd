// Studying values that lie in memory. The tests of the program do the same with files.
#include <gtest/gtest.h>

#include <random>

#include "helpers.hpp"
#include "solver/engines/reference.hpp"
#include "solver/study/conjecture.hpp"
#include "solver/study/sample.hpp"
#include "solver/study/statistics.hpp"
#include "solver/study/table_cursor.hpp"
#include "solver/study/table_query.hpp"
#include "solver/study/tabulation.hpp"
#include "solver/study/verification.hpp"
#include "solver/values/kernels.hpp"

namespace retronim {
namespace {

MemoryTable table_of(const Problem& problem, const Columns& columns,
                     const std::vector<Value>& values) {
  const ValueReader read = [&](Column column, Index first, u64 count, Values& out) {
    if (column == Column::Outcome) {
      for (u64 i = 0; i < count; ++i) out.reset_as<u8>(count)[i] = u8(values[first + i].outcome);
      return;
    }
    for (u64 i = 0; i < count; ++i) out.reset_as<u32>(count)[i] = values[first + i][column];
  };
  Survey survey(*problem.space, columns, ChunkLayout::choose(problem.space->shape(), columns),
                nullptr);
  survey.add(values.size(), read, Job(), Survey::kNoSink);
  return {problem, survey.summary(), read};
}

TEST(Verification, BothMethodsNameAValueThatIsWrongButWellStored) {
  for (const Problem& problem :
       {make_problem("nim", {.max = {9, 9}}), make_problem("kayles", {.max = {99}})}) {
    std::vector<Value> values = solve_plainly(problem);
    for (const VerifyMethod method : {VerifyMethod::Plain, VerifyMethod::Resolve}) {
      EXPECT_TRUE(verify_table(table_of(problem, kGrundy, values), method, Job()).ok());
      values.back().grundy += 16;
      const Verification result = verify_table(table_of(problem, kGrundy, values), method, Job());
      values.back().grundy -= 16;
      EXPECT_FALSE(result.damaged);
      EXPECT_EQ(result.options.mismatches, 1U);
      EXPECT_EQ(result.options.first_mismatch, 99U);
    }
  }
}

// Its engine is told of a move that the game does not have.
TEST(Verification, ThePlainMethodDoesNotBelieveTheStructure) {
  const auto take_one = [](PositionView position, PositionSink emit) {
    if (position[0] > 0) emit(std::array{position[0] - 1});
  };
  const Structure one_or_two = stating({LineMove::single({1}), LineMove::single({2})});
  const Problem problem = box_problem("liar", one_or_two, take_one, {20}, Play::Normal);
  const MemoryTable table =
      table_of(problem, kGrundy, solve_plainly(make_problem("sub:1,2", {.max = {20}})));
  EXPECT_FALSE(verify_table(table, VerifyMethod::Resolve, Job()).ok());  // by its sample
  EXPECT_EQ(verify_table(table, VerifyMethod::Plain, Job()).options.first_mismatch, 2U);
}

TEST(Verification, TheSampleFindsAFaultThatTheEngineRepeats) {
  const Problem problem = make_problem("sub:1,2", {.max = {99'999}});
  EXPECT_EQ(check_sample(table_of(problem, kGrundy, solve_plainly(problem)), Job()).mismatches, 0U);
  const Tally tally = check_sample(
      table_of(problem, kGrundy, solve_plainly(make_problem("sub:1", {.max = {99'999}}))), Job());
  EXPECT_EQ(tally.checked, 1000U);
  EXPECT_GT(tally.mismatches, 400U);
}

TEST(Study, ChecksAndCounts) {
  const Problem problem = make_problem("nim", {.max = {7, 7}});
  const MemoryTable table = table_of(problem, kGrundy, solve_plainly(problem));
  const Formula formula({"--p", "a == b and a < 6"}, Formula::Kind::Truth, problem, {}, Job());
  const Findings found = test_formula(table, Column::Outcome, formula, nullptr, Job());
  EXPECT_EQ(found.checked, 64U);
  EXPECT_EQ(found.mismatches, 2U);
  EXPECT_EQ(gather_statistics(table, Job()).values.grundy.entries()[5].count, 8U);
}

// Random values in many small chunks, which end within a page. It counts how often it is read.
class CountingTable : public Table {
 public:
  CountingTable(const SpaceRequest& space, PerColumn<unsigned> widths)
      : problem_(make_problem("nim", space)),
        widths_(widths),
        layout_(layout_of(problem_.space->shape())) {
    for (const Column column : kColumns)
      summary_.columns[column].digest = widths[column] > 0 ? "stored" : "";
  }

  u32 value(Column column, Index index) const {
    if (widths_[column] == 0) return kMissing;
    const unsigned bits =
        column == Column::Outcome ? std::min(widths_[column], 2U) : widths_[column];
    return static_cast<u32>((index * index + u64(column)) * 0x2545'F491'4F6C'DD1D >> (64 - bits));
  }

  std::string name() const override { return "counting"; }
  const Problem& problem() const override { return problem_; }
  const Summary& summary() const override { return summary_; }
  const ChunkLayout& layout() const override { return layout_; }
  unsigned width(Column column) const override { return widths_[column]; }

  void read(Column column, Index first, u64 count, Values& out) const override {
    if (column == Column::Outcome) ++reads;
    Values wide;
    for (u64 i = 0; i < count; ++i) wide.reset_as<u32>(count)[i] = value(column, first + i);
    convert(wide, 0, count, width(column), out);
  }

  mutable std::atomic<u64> reads = 0;

 private:
  static ChunkLayout layout_of(const std::vector<u64>& shape) {
    return ChunkLayout::from_dimensions(shape, {7, shape[1]})
        .value_or(ChunkLayout::choose(shape, {}));
  }

  Problem problem_;
  PerColumn<unsigned> widths_;
  Summary summary_;
  ChunkLayout layout_;
};

TEST(TableCursor, ReadsAChunkAFewTimesInAnyOrderAndAnyMemory) {
  for (const auto& widths : {PerColumn<unsigned>{1, 0, 0}, {1, 16, 0}, {8, 8, 32}, {1, 0, 8}}) {
    const CountingTable table({.max = {300, 332}}, widths);
    ASSERT_EQ(table.layout().chunks(), 43U);
    with_threads(3, [&] {
      const auto cache = std::make_shared<ChunkCache>(table, 0, Job());
      parallel_for(3, [&](u64 seed) {
        TableCursor cursor(cache);
        std::mt19937_64 random(seed);
        for (u64 i = 0; i < 20'000; ++i) {
          const Index index = table.space().size() - 1 - (i % 99 == 0 ? 0 : random() % 100'233);
          const Value found = cursor.at(index).value_or(Value{Outcome::NotAPosition});
          ASSERT_EQ(found[Column::Outcome], table.value(Column::Outcome, index));
          if (found.outcome == Outcome::NotAPosition) continue;
          ASSERT_EQ(found.grundy, table.value(Column::Grundy, index));
          ASSERT_EQ(found.remoteness, table.value(Column::Remoteness, index));
        }
      });
    });
    EXPECT_LE(table.reads, 5 * table.layout().chunks());
  }
}

TEST(TableQuery, FindsEveryWinningMoveQuickestFirst) {
  for (const char* game : {"wythoff", "allbut:1,2", "sub:2..6"}) {
    const Problem problem = make_problem(game, {.max = {13, 17}}, Play::Misere);
    const Space& space = *problem.space;
    const std::vector<Value> values = solve_plainly(problem);
    const MemoryTable table = table_of(problem, kEverything, values);
    std::vector<Position> positions(space.size());
    for (Index i = 0; i < space.size(); ++i) space.unrank(i, positions[i]);

    for (const u64 memory : {u64{0}, kHuge}) {  // by look-ups, and with the outcomes loaded
      for (const Answer& answer : TableQuery(table, Job{memory}).answer(positions)) {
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
