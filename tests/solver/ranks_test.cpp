// The exchange, and the engines on several ranks. Tests of faces, declared moves and sums also run
// their random games on ranks.
#include "ranks.hpp"

#include <gtest/gtest.h>

#include "solver/ranks/subdomains.hpp"
#include "solver/ranks/transfer.hpp"
#include "solver/support/bits.hpp"

namespace retronim {
namespace {

Words random_words(Random& random, u64 count) {
  Words words;
  const auto longest_run = random.pick<u64>({1, 3, 200});
  while (words.size() < count) {
    const u64 word =
        random.pick({u64{0}, kAllBits, random.between(0, kHuge - 1), random.between(0, kHuge - 1)});
    words.resize(std::min(count, words.size() + random.between(1, longest_run)), word);
  }
  return words;
}

TEST(Messages, ComeBackFromTheWireAsTheyWere) {
  Random random(1);
  for (int round = 0; round < 300; ++round) {
    Words words = random_words(random, random.pick<u64>({0, 1, 63, 64, 65, 128, 1000}));
    if (round % 10 == 0) std::iota(words.begin(), words.end(), 1);
    EXPECT_EQ(expand(squeeze(words, 0)), words);
  }
  EXPECT_EQ(squeeze(Words(6400, kAllBits), 0).size(), 102U);
}

TEST(Messages, BitsLandAnywhereAndLeaveTheirNeighbours) {
  Random random(2);
  for (int round = 0; round < 500; ++round) {
    Words from = random_words(random, 8);
    Words to = random_words(random, 8);
    Words expected = to;
    const auto unit = random.pick<u64>({1, 8});
    const BitRange source{from.data(), unit * random.between(0, 30), random.between(0, 250)};
    const BitRange target{to.data(), unit * random.between(0, 30), source.size};
    for (u64 i = 0; i < source.size; ++i) {
      expected[(target.first + i) / 64] &= ~(u64{1} << (target.first + i) % 64);
      if (test_bit(from.data(), source.first + i)) set_bit(expected.data(), target.first + i);
    }
    copy_bits(source, target);
    EXPECT_EQ(to, expected);
  }
}

TEST(Ranks, ShareArraysOfSeveralMessages) {
  Random random(3);
  Words whole = random_words(random, 150'000);
  const std::vector<Index> cuts = {0, 77, 77, 5'000'003, 64 * whole.size()};
  const auto work = [&](Exchange& exchange) {
    Words own(whole.size(), 0);
    const IndexRange solved{cuts[exchange.rank()], cuts[exchange.rank() + 1]};
    const u64 size = solved.end - solved.first;
    copy_bits({whole.data(), solved.first, size}, {own.data(), solved.first, size});
    share_solved(exchange, {solved}, [&](IndexRange bits, BitRanges& ranges) {
      ranges.push_back({own.data(), bits.first, bits.end - bits.first});
    });
    EXPECT_TRUE(own == whole);
  };
  EXPECT_EQ(on_ranks(4, 2, work), "");
}

TEST(Ranks, OneThatFailsEndsThoseThatWait) {
  const auto work = [](Exchange& exchange) {
    if (exchange.rank() == 2) throw FileError("no room");
    if (exchange.rank() == 0) exchange.receive(1, Topic::Common);
    for (;;) exchange.send(2, Topic::Border, {});  // paced, so this waits too
  };
  EXPECT_EQ(on_ranks(4, 1, work), "no room");
}

TEST(Ranks, SubdomainsHoldEveryPositionOnce) {
  for (const Position& shape : {Position{3, 200}, {2, 5, 7}, {4, 1, 3}, {9}}) {
    for (const u64 ranks : {1U, 2U, 3U, 9U}) {
      const Subdomains subdomains(shape, ranks);
      std::vector<int> held(std::accumulate(shape.begin(), shape.end(), u64{1}, std::multiplies()));
      for (u64 rank = 0; rank < ranks; ++rank) {
        EXPECT_LE(subdomains.share(rank).size(), subdomains.largest_share());
        subdomains.share(rank).for_each_run(0, held.size(), [&](Index first, u64 count) {
          for (Index index = first; index < first + count; ++index)
            held[index] += subdomains.holder(index) == rank ? 1 : 2;
        });
      }
      EXPECT_EQ(held, std::vector(held.size(), 1));
    }
  }
}

// The bytes that an engine plans for, or why there is none.
std::string plan_on_ranks(const Problem& problem, const Columns& columns, u64 ranks, u64& memory) {
  return on_ranks(ranks, 1, [&](Exchange& exchange) {
    const Task task{
        .ending = problem.play, .columns = columns, .overlap = 1U << 19, .exchange = &exchange};
    const u64 planned = choose_engine(problem, task)->memory();
    const std::vector<u64> all = exchange.from_each(planned);
    EXPECT_EQ(all, std::vector(ranks, planned));
    if (exchange.leads()) memory = planned;
  });
}

TEST(Ranks, DivideTheMemoryOfALargeBox) {
  for (const auto& [problem, columns] :
       {std::pair{make_problem("nim", {.heaps = 3, .max = {4000}}), kGrundy},
        {make_problem("wythoff", {.max = {200'000}}), kGrundy},
        {make_problem("circular:2", {.heaps = 7, .max = {25}}), kOutcomes}}) {
    u64 alone = 0;
    u64 shared = 0;
    EXPECT_EQ(plan_on_ranks(problem, columns, 1, alone), "");
    EXPECT_EQ(plan_on_ranks(problem, columns, 4, shared), "");
    EXPECT_LT(shared, alone * 4 / 10) << problem.description();
  }
}

TEST(Ranks, RefuseWhatIsNotDividedWithTheReason) {
  const auto refusal = [](std::string_view game, const SpaceRequest& space) {
    u64 memory = 0;
    return plan_on_ranks(make_problem(game, space), kOutcomes, 2, memory);
  };
  EXPECT_NE(refusal("poker", {.heaps = 2, .total = 5}).find("cycles"), std::string::npos);
  EXPECT_NE(refusal("kayles", {.max = {99}}).find("one heap"), std::string::npos);
  EXPECT_NE(refusal("nim", {.max = {0, 99}}).find("one heap"), std::string::npos);
  EXPECT_NE(refusal("nim", {.heaps = 3, .max = {9}, .sorted = true}).find("whole boxes"),
            std::string::npos);
}

}  // namespace
}  // namespace retronim
