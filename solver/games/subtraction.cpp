// Nim and the subtraction games: a move takes an allowed amount from one heap.
#include "solver/games/amounts.hpp"
#include "solver/games/catalogue.hpp"
#include "solver/games/heap_game.hpp"
#include "solver/theory/nim_strategy.hpp"
#include "solver/theory/one_heap.hpp"
#include "solver/theory/xor_rule.hpp"

namespace retronim {
namespace {

class Subtraction : public HeapGame {
 public:
  Subtraction(std::string name, Amounts amounts)
      : name_(std::move(name)), amounts_(std::move(amounts)), small_(amounts_.up_to(kSmallHeap)) {}

  std::string name() const override { return name_; }

  void heap_options(u64 heap, PartsSink emit) const override {
    const auto take = [&](const std::vector<Interval>& amounts) {
      for (const Interval& range : amounts) {
        if (range.low > heap) break;
        for (u64 amount = range.low; amount <= std::min(range.high, heap); ++amount) {
          const u64 left = heap - amount;
          emit(Parts(&left, left == 0 ? 0 : 1));
        }
      }
    };
    heap <= kSmallHeap ? take(small_) : take(amounts_.up_to(heap));
  }

  std::optional<std::vector<Progression>> subtractions(u64 limit) const override {
    std::vector<Progression> runs;
    for (const Interval& range : amounts_.up_to(limit))
      runs.push_back({range.low, 1, range.size()});
    return runs;
  }

  Reach reach() const override {
    const auto largest = amounts_.largest_listed();
    if (!largest) return {};
    return {amounts_.is_complement() ? Reach::AllBeyond : Reach::Finite, *largest};
  }

  bool may_take(u64 amount) const override {
    const std::vector<Interval> allowed = amounts_.up_to(amount);
    return !allowed.empty() && allowed.back().high == amount;
  }

  std::vector<u32> plain_values(u64 largest) const override {
    return plain_subtraction_values(amounts_.up_to(largest), largest);
  }

 private:
  static constexpr u64 kSmallHeap = 1U << 14;

  u64 plain_cost(u64 largest) const override {
    return saturating_mul(largest, amounts_.up_to(largest).size() + 8);
  }

  std::string name_;
  Amounts amounts_;
  std::vector<Interval> small_;  // listed once, for the heaps that are asked about most
};

class Nim : public Subtraction {
 public:
  Nim() : Subtraction("nim", Amounts::all()) {}

  std::unique_ptr<Theorem> theorem(const Space& /*space*/, Play play) const override {
    return nim_theorem(play);
  }

  std::optional<Explained> answer_by_theorem(const Question& question) const override {
    const Position& heaps = question.position;
    const NimStrategy strategy(heaps, question.play);
    Explained result{strategy.answer(heaps, true), strategy.explanation()};
    for (size_t i = 0; i < heaps.size(); ++i) {
      if (strategy.target(i) >= heaps[i]) continue;
      result.answer.winning_moves.emplace_back(heaps)[i] = strategy.target(i);
    }
    return result;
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
