#include "solver/theory/theory.hpp"

#include "solver/support/format.hpp"
#include "solver/support/text.hpp"
#include "solver/theory/disguise.hpp"
#include "solver/theory/moore_rule.hpp"
#include "solver/theory/nim_strategy.hpp"
#include "solver/theory/one_heap.hpp"
#include "solver/theory/wythoff_pairs.hpp"
#include "solver/theory/xor_rule.hpp"

namespace retronim {
namespace {

class NimTheory : public Theory {
  std::unique_ptr<Theorem> theorem(const Problem& problem) const override {
    return nim_theorem(problem.play);
  }

  std::optional<Explained> answer(const Question& question) const override {
    const Position& heaps = question.position;
    const NimStrategy strategy(heaps, question.play, question.beside);
    Explained result{strategy.answer(heaps, true), strategy.explanation()};
    for (size_t i = 0; i < heaps.size(); ++i) {
      if (strategy.target(i) >= heaps[i]) continue;
      result.answer.winning_moves.emplace_back(heaps)[i] = strategy.target(i);
    }
    return result;
  }
};

class HeapTheory : public Theory {
  std::unique_ptr<Theorem> theorem(const Problem& problem) const override {
    const HeapRules& rules = *problem.game->heap_rules();
    if (problem.play == Play::Misere && !rules.is_subtraction()) return nullptr;
    // A table with parts rests on their XOR, so only a formula can check it.
    if (problem.has_parts())
      return formula_of(rules) ? formula_theorem(formula_of(rules)) : nullptr;

    // One heap is no sum. Its check is a second, plain solution, which a long run leaves to
    // `verify`.
    constexpr u64 kLongJob = u64{1} << 27;
    const SpaceRequest request = problem.space->request();
    const u64 largest = request.total ? *request.total : std::ranges::max(request.max);
    if (problem.space->size() == largest + 1 && plain_cost(rules, largest) > kLongJob)
      return nullptr;
    return heap_sum_theorem(problem.play, largest,
                            [&rules, largest] { return plain_values(rules, largest); });
  }
};

class WythoffTheory : public Theory {
  std::unique_ptr<Theorem> theorem(const Problem& problem) const override {
    return wythoff_theorem(problem.play);
  }

  // Each row, column and diagonal holds just one P-position.
  std::optional<Explained> answer(const Question& question) const override {
    const u64 x = question.position[0];
    const u64 y = question.position[1];
    const u64 difference = std::max(x, y) - std::min(x, y);
    const u64 smaller = wythoff_smaller(difference, question.play);
    const u64 for_x = wythoff_partner(x, question.play);
    const u64 for_y = wythoff_partner(y, question.play);
    Explained result{{question.position, for_x == y ? Outcome::P : Outcome::N}};
    std::vector<Position>& moves = result.answer.winning_moves;
    if (for_x < y) moves.push_back({x, for_x});
    if (for_y < x) moves.push_back({for_y, y});
    if (const u64 take = saturating_sub(std::min(x, y), smaller); take > 0)
      moves.push_back({x - take, y - take});
    result.explanation = fmt::format(
        "The mover loses just when the smaller heap is floor(n phi), where n is the difference{}.\n"
        "  difference {} goes with a smaller heap of {}\n  heap {} goes with {}\n  heap {} goes "
        "with {}\n",
        question.play == Play::Misere ? ";\nbut in misere play 0,1 and 2,2 replace 0,0 and 1,2"
                                      : "",
        difference, smaller, x, for_x, y, for_y);
    return result;
  }
};

class MooreTheory : public Theory {
 public:
  MooreTheory(const Game& game, u64 most_lowered) : game_(game), most_(most_lowered) {}

  std::unique_ptr<Theorem> theorem(const Problem& problem) const override {
    return problem.play == Play::Normal ? moore_theorem(most_) : nullptr;
  }

  std::optional<Explained> answer(const Question& question) const override {
    if (question.play == Play::Misere) return std::nullopt;
    const Position& heaps = question.position;
    const auto rule = moore_theorem(most_);
    Explained result{{heaps, rule->value(heaps) == 0 ? Outcome::P : Outcome::N},
                     moore_explanation(heaps, most_)};
    if (result.answer.outcome == Outcome::P) return result;
    std::vector<Position>& moves = result.answer.winning_moves;
    u64 most_options = heaps.size() <= kMaxHeaps ? 1 : kHuge;
    for (const u64 heap : heaps) most_options = saturating_mul(most_options, heap + 1);
    if (most_options > u64{1} << 24) {
      moves.push_back(moore_winning_move(heaps, most_));
      result.answer.more_winning_moves = true;
      return result;
    }
    game_.options({}, heaps, [&](PositionView option) {
      if (rule->value(option) == 0) moves.emplace_back(option.begin(), option.end());
    });
    return result;
  }

 private:
  const Game& game_;
  u64 most_;
};

}  // namespace

std::unique_ptr<Theory> theory_of(const Game& game) {
  const std::string name = game.rule_file() == nullptr ? game.name() : "";
  if (name == "nim") return std::make_unique<NimTheory>();
  if (name == "wythoff") return std::make_unique<WythoffTheory>();
  if (name.starts_with("moore:"))
    return std::make_unique<MooreTheory>(game, try_parse_number(name.substr(6)).value());
  if (name == "poker") return poker_theory();
  if (name.starts_with("northcott")) return northcott_theory(name != "northcott");
  if (name == "pocket" || name == "silver-dollar") return coins_theory(name == "pocket");
  if (game.heap_rules() != nullptr) return std::make_unique<HeapTheory>();
  return std::make_unique<Theory>();
}

}  // namespace retronim
