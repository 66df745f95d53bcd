#include "solver/games/take_and_break.hpp"

#include "solver/games/catalogue.hpp"
#include "solver/theory/one_heap.hpp"

namespace retronim {
namespace {

// Nim in which a move may instead split a heap. Its one-heap values have a formula.
class Lasker : public TakeAndBreak {
 public:
  using TakeAndBreak::TakeAndBreak;

  std::optional<u64> formula_value(u64 heap) const override { return lasker_value(heap); }
};

}  // namespace

// A code of 0s and 3s is a subtraction game.
std::optional<std::vector<Progression>> TakeAndBreak::subtractions(u64 limit) const {
  std::vector<Progression> runs;
  for (u64 amount = 0; amount < code_.digits().size(); ++amount) {
    if (code_[amount].allows_nothing()) continue;
    if (code_[amount] != Digit::from_bits(3)) return std::nullopt;
    if (amount > limit) continue;
    const u64 step = amount < code_.head() ? 0 : code_.cycle();
    runs.push_back(step == 0 ? Progression{amount}
                             : Progression{amount, step, (limit - amount) / step + 1});
  }
  return runs;
}

Reach TakeAndBreak::reach() const {
  if (code_.cycle() == 0) return {Reach::Finite, code_.head() - 1};
  const auto is_zero = [](const Digit& digit) { return digit.allows_nothing(); };
  if (!subtractions(0) ||
      std::ranges::any_of(std::span(code_.digits()).last(code_.cycle()), is_zero))
    return {};
  u64 excluded = code_.head() - 1;
  while (!is_zero(code_[excluded])) --excluded;
  return {Reach::AllBeyond, excluded};
}

std::unique_ptr<Game> make_code(std::string_view name, std::string_view code) {
  Code parsed = Code::parse(code);
  std::string shown(name.empty() ? parsed.text() : name);
  if (parsed.text() == "4.[3]")
    return std::make_unique<Lasker>(std::move(shown), std::move(parsed));
  return std::make_unique<TakeAndBreak>(std::move(shown), std::move(parsed));
}

}  // namespace retronim
