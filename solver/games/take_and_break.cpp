#include "solver/games/take_and_break.hpp"

#include "solver/games/catalogue.hpp"
#include "solver/theory/one_heap.hpp"

namespace retronim {
namespace {

// Nim in which a move may instead split a heap. Its one-heap values have a formula.
class Lasker : public TakeAndBreak {
 public:
  using TakeAndBreak::TakeAndBreak;

  std::vector<u32> plain_values(u64 largest) const override {
    std::vector<u32> values(largest + 1);
    for (u64 heap = 0; heap <= largest; ++heap) values[heap] = static_cast<u32>(lasker_value(heap));
    return values;
  }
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

std::unique_ptr<Game> make_code(std::string_view name, std::string_view code) {
  Code parsed = Code::parse(code);
  std::string shown(name.empty() ? parsed.text() : name);
  if (parsed.text() == "4.[3]")
    return std::make_unique<Lasker>(std::move(shown), std::move(parsed));
  return std::make_unique<TakeAndBreak>(std::move(shown), std::move(parsed));
}

}  // namespace retronim
