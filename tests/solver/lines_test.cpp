#include "solver/engines/lines/lines.hpp"

#include <gtest/gtest.h>

#include "helpers.hpp"
#include "solver/engines/reference.hpp"
#include "solver/support/errors.hpp"
#include "solver/support/text.hpp"

namespace retronim {
namespace {

class AnyLines : public Game {
 public:
  explicit AnyLines(std::vector<LineMove> moves) : moves_(std::move(moves)) {}

  std::string name() const override {
    std::string text;
    for (const LineMove& move : moves_) {
      text += fmt::format("({})+{}x({}) ", join(move.first), move.count, join(move.step));
    }
    return text;
  }

  std::unique_ptr<Space> space(const SpaceRequest& request) const override {
    return std::make_unique<Box>(request.max);
  }

  void options(const SpaceRequest& /*space*/, PositionView position,
               PositionSink emit) const override {
    emit_line_options(moves_, position, emit);
  }

  SpaceRequest space_around(const Question& /*question*/) const override { return {}; }

  std::optional<std::vector<LineMove>> line_moves(const Box& /*box*/) const override {
    return moves_;
  }

 private:
  std::vector<LineMove> moves_;
};

// Bounds of 0, and on either side of a word, a vector and a tile, with few positions in all.
std::vector<u64> odd_bounds(Random& random, u64 heaps, u64 most_positions) {
  for (;;) {
    std::vector<u64> max(heaps);
    for (u64& bound : max) {
      bound = random.coin() || heaps > 3 ? random.between(0, heaps > 5 ? 2 : 9)
                                         : random.pick<u64>({15, 16, 31, 32, 62, 63, 64, 65, 127,
                                                             128, 129, 191, 255, 256, 300, 513});
    }
    if (Box(max).size() <= most_positions) return max;
  }
}

LineMove random_move(Random& random, u64 heaps) {
  std::vector<u64> step(heaps);
  step[random.between(0, heaps - 1)] = random.pick<u64>({1, 1, 1, 2, 3, 64, 70});
  if (random.coin()) step[random.between(0, heaps - 1)] += random.pick<u64>({1, 1, 2});
  LineMove move{step, step, random.pick<u64>({1, 3, kHuge, kHuge})};
  const auto multiple = random.pick<u64>({1, 1, 2, 5});
  for (u64& entry : move.first) entry *= multiple;
  const auto stride = random.pick<u64>({1, 1, 1, 2, 3});
  for (u64& entry : move.step) entry *= stride;
  return move;
}

std::string random_subtraction_game(Random& random) {
  std::vector<u64> amounts(random.between(1, 4));
  for (u64& amount : amounts) amount = random.between(1, random.pick<u64>({6, 70, 200}));
  return random.pick<std::string>({"nim", "nim", "sub:" + join(amounts), "allbut:" + join(amounts),
                                   fmt::format("sub:{}..{}", amounts[0], amounts[0] + 80),
                                   "sub:squares", "sub:primes"});
}

void expect_reference_values(const Game& game, const std::vector<u64>& max, Random& random) {
  const Box box(max);
  const Play play = random.play();
  const std::vector<Value> expected = solve_plainly(game, box, play);
  const auto moves = game.line_moves(box).value();
  for (const Columns& columns : {kOutcomes, random.pick({kGrundy, kRemoteness}), kEverything}) {
    const Task task{play, columns, kHuge, random.pick<u64>({0, 100})};
    const auto make = [&] {
      const LinesTuning tuning{random.pick<u64>({0, 1, 700}), random.pick<u64>({0, 1, 300})};
      return make_lines_engine(box, moves, task, tuning);
    };
    EXPECT_EQ(first_difference(make, task, expected, random.coin()), "")
        << game.name() << " --max " << join(max) << " " << name_of(play);
  }
}

TEST(Lines, EqualsTheReferenceOnRandomVectorsAndRays) {
  on_every_machine([](u64 seed) {
    Random random(seed);
    for (int round = 0; round < 25; ++round) {
      const auto heaps = random.pick<u64>({1, 2, 2, 2, 3, 3, 4, 7});
      std::vector<LineMove> moves(random.between(1, 4));
      for (LineMove& move : moves) move = random_move(random, heaps);
      expect_reference_values(AnyLines(moves), odd_bounds(random, heaps, 9000), random);
    }
  });
}

TEST(Lines, EqualsTheReferenceOnSubtractionGames) {
  on_every_machine([](u64 seed) {
    Random random(seed);
    for (int round = 0; round < 15; ++round) {
      const auto max = odd_bounds(random, random.pick<u64>({1, 2, 2, 3, 3, 5}), 6000);
      const Problem problem = make_problem(random_subtraction_game(random), {.max = max});
      expect_reference_values(*problem.game, max, random);
    }
  });
}

TEST(Lines, EqualsTheReferenceOnWythoff) {
  on_every_machine([](u64 seed) {
    Random random(seed);
    const std::vector<u64> max = {random.between(17, 70), random.between(120, 135)};
    expect_reference_values(*make_problem("wythoff", {.max = max}).game, max, random);
  });
}

TEST(Lines, EqualsTheReferenceWhereSetsAreLongAndHeapsMany) {
  Random random(1);
  const std::vector<u64> sixteen = {1, 0, 1, 2, 0, 1, 1, 0, 1, 1, 0, 1, 1, 0, 1, 2};
  for (const auto& max : {std::vector<u64>{4400}, {1, 4200}, {4200, 1}, sixteen}) {
    for (const char* game : {"nim", "allbut:2,3"}) {
      expect_reference_values(*make_problem(game, {.max = max}).game, max, random);
    }
  }
}

TEST(Lines, RemotenessPassesSixteenBits) {
  Random random(2);
  expect_reference_values(*make_problem("sub:1", {.max = {1}}).game, {70'000, 1}, random);
}

TEST(Lines, ThinsItsSlabsToFitTheMemoryLimit) {
  const Problem problem = make_problem("nim", {.heaps = 3, .max = {1023}});
  const auto memory = [&](u64 limit) {
    return choose_engine(*problem.game, *problem.space, {Play::Normal, kGrundy, limit})->memory();
  };
  EXPECT_LT(memory(memory(kHuge) - 1), memory(kHuge));
}

}  // namespace
}  // namespace retronim
