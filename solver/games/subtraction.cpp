// Nim and the subtraction games: a move takes an allowed amount from one heap.
#include "solver/games/amounts.hpp"
#include "solver/games/catalogue.hpp"
#include "solver/theory/one_heap.hpp"
#include "solver/theory/xor_rule.hpp"

namespace retronim {
namespace {

class Subtraction : public Game {
 public:
  Subtraction(std::string name, Amounts amounts)
      : name_(std::move(name)), amounts_(std::move(amounts)) {}

  std::string name() const override { return name_; }

  std::unique_ptr<Space> space(const SpaceRequest& request) const override {
    request.allow_only({"--heaps", "--max"}, name_);
    return std::make_unique<Box>(requested_bounds(request, std::nullopt, name_));
  }

  void options(const Space& /*space*/, PositionView position, PositionSink emit) const override {
    Position option(position.begin(), position.end());
    for (size_t i = 0; i < position.size(); ++i) {
      for (const Interval& range : amounts_.up_to(position[i])) {
        for (u64 amount = range.low; amount <= range.high; ++amount) {
          option[i] = position[i] - amount;
          emit(option);
        }
      }
      option[i] = position[i];
    }
  }

  std::optional<std::vector<LineMove>> line_moves(const Box& box) const override {
    std::vector<LineMove> moves;
    for (size_t i = 0; i < box.heaps(); ++i) {
      for (const Interval& range : amounts_.up_to(box.max()[i])) {
        LineMove move{Position(box.heaps()), Position(box.heaps()), range.size()};
        move.first[i] = range.low;
        move.step[i] = 1;
        moves.push_back(std::move(move));
      }
    }
    return moves;
  }

  std::unique_ptr<Theorem> theorem(const Space& space, Play play) const override {
    const u64 largest = std::ranges::max(space.request().max);
    std::vector<Interval> amounts = amounts_.up_to(largest);
    // One heap is no sum. Its check is a second, plain solution, which a long run leaves to
    // `verify`.
    constexpr u64 kLongRun = u64{1} << 27;
    if (space.size() == largest + 1 && saturating_mul(largest, amounts.size() + 8) > kLongRun) {
      return nullptr;
    }
    return heap_sum_theorem(play, largest, [amounts = std::move(amounts), largest] {
      return plain_subtraction_values(amounts, largest);
    });
  }

 private:
  std::string name_;
  Amounts amounts_;
};

class Nim : public Subtraction {
 public:
  Nim() : Subtraction("nim", Amounts::all()) {}

  std::unique_ptr<Theorem> theorem(const Space& /*space*/, Play play) const override {
    return nim_theorem(play);
  }
};

}  // namespace

std::unique_ptr<Game> make_nim(std::string_view /*argument*/) { return std::make_unique<Nim>(); }

std::unique_ptr<Game> make_subtraction(std::string_view argument) {
  const Amounts amounts = Amounts::parse(argument, "sub");
  return std::make_unique<Subtraction>("sub:" + amounts.list(), amounts);
}

std::unique_ptr<Game> make_all_but(std::string_view argument) {
  const Amounts amounts = Amounts::parse(argument, "allbut");
  return std::make_unique<Subtraction>("allbut:" + amounts.list(), amounts.complement());
}

}  // namespace retronim
