// Tables that several ranks write.
#include <gtest/gtest.h>

#include "ranks.hpp"
#include "storage/table_writer.hpp"

namespace retronim {
namespace {

struct Writing {
  Problem problem;
  Columns columns;
  std::string path;

  // One rank is interrupted after that many steps.
  std::string on(u64 ranks, unsigned threads, u64 interrupted_rank = 0, u64 steps = kHuge) {
    return on_ranks(ranks, threads, [&](Exchange& exchange) {
      std::atomic<u64> done = 0;
      Job job;
      job.progress = [&](u64, u64) { ++done; };
      CheckpointPolicy policy;
      policy.interrupted = [&] { return exchange.rank() == interrupted_rank && done >= steps; };
      Tabulation tabulation(problem, columns, kHuge, &choose_engine, exchange);
      const Summary found = write_table(tabulation, {path, true}, job, &policy);
      if (!exchange.leads()) return;
      summary = found;
      resumed = tabulation.resumed_positions();
    });
  }

  Summary summary;
  u64 resumed = 0;
};

// Chunks and digest blocks straddle the subdomains in all of these, and some get wider on the way.
TEST(Followers, WriteTheBytesOfOneProcess) {
  const ScratchFolder folder;
  Random random(1);
  for (const auto& [problem, columns] :
       {std::pair{make_problem("nim", {.max = {300, 30, 69}}, Play::Misere), kEverything},
        {make_problem("nim", {.max = {3, 700, 600}}), kGrundy},
        {make_problem("nim", {.max = {200, 2, 900}}), kRemoteness},
        {make_problem("wythoff", {.max = {2000, 1500}}), kOutcomes},
        {make_problem("wythoff", {.max = {900, 700}}), kGrundy},
        {make_problem("circular:2", {.heaps = 6, .max = {10}}), kOutcomes},
        {make_problem("moore:2", {.max = {60, 70, 80}}), kGrundy},
        {make_problem("kayles", {.total = 46}), kOutcomes},
        {make_problem("lasker", {.total = 40}), kEverything}}) {
    Writing alone{problem, columns, folder / "alone.h5"};
    ASSERT_EQ(alone.on(1, 2), "");
    for (const u64 ranks : {2U, 5U}) {
      Writing shared{problem, columns, folder / "shared.h5"};
      EXPECT_EQ(shared.on(ranks, random.pick({1U, 3U})), "");
      EXPECT_EQ(shared.summary.theory, alone.summary.theory);
      EXPECT_TRUE(read_file(shared.path) == read_file(alone.path)) << problem.description();
    }
  }
}

TEST(Followers, AreSavedWhicheverIsInterruptedAndGoOnAsAnyNumber) {
  const ScratchFolder folder;
  const Problem problem = make_problem("nim", {.max = {400, 50, 90}});
  Writing alone{problem, kGrundy, folder / "alone.h5"};
  ASSERT_EQ(alone.on(1, 2), "");

  Writing shared{problem, kGrundy, folder / "shared.h5"};
  for (const auto& [ranks, interrupted] : {std::pair{3U, 0U}, {4U, 2U}, {1U, 0U}, {2U, 1U}}) {
    EXPECT_NE(shared.on(ranks, 1, interrupted, 1).find("the same command continues"),
              std::string::npos);
    EXPECT_FALSE(std::filesystem::exists(shared.path));
  }
  EXPECT_EQ(shared.on(3, 2), "");
  EXPECT_GT(shared.resumed, problem.space->size() / 4);
  EXPECT_EQ(shared.summary.theory.checked, problem.space->size());
  EXPECT_TRUE(read_file(shared.path) == read_file(alone.path));
}

TEST(Followers, MustHaveTheSameJob) {
  const std::string complaint = on_ranks(3, 1, [](Exchange& exchange) {
    const Problem problem =
        make_problem(exchange.rank() == 2 ? "sub:1,2" : "sub:1,3", {.max = {9, 99}});
    Tabulation tabulation(problem, kGrundy, kHuge, &choose_engine, exchange);
    write_table(tabulation, {}, Job());
  });
  EXPECT_TRUE(complaint.starts_with("rank 2 has other options")) << complaint;
}

}  // namespace
}  // namespace retronim
