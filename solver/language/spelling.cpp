#include "solver/language/spelling.hpp"

namespace retronim::language {

std::vector<u32> Spellings::of(const Program& program, std::span<const size_t> places) {
  constexpr std::array kInAnyGrouping = {Op::Add, Op::Times, Op::Min,    Op::Max,  Op::And,
                                         Op::Or,  Op::Xor,   Op::BitAnd, Op::BitOr};
  std::vector<std::vector<i64>> operands;  // of each step; those of a + b + c are all three
  std::vector<u32> numbers;
  for (const Step& step : program.steps) {
    const bool regroups = std::ranges::count(kInAnyGrouping, step.op) > 0;
    std::vector<i64> key;
    for (const u32 operand : {step.left, step.right}) {
      if (regroups && program.steps[operand].op == step.op) {
        key.insert(key.end(), operands[operand].begin(), operands[operand].end());
      } else if (step.has_operands()) {
        key.push_back(numbers[operand]);
      }
    }
    if (regroups || step.op == Op::Equal) std::ranges::sort(key);
    operands.push_back(key);
    const auto variable = static_cast<size_t>(step.number);
    key.push_back(step.op == Op::Choose    ? i64{numbers[step.test]}
                  : step.op == Op::Unknown ? std::ssize(numbers_)  // which is like nothing else
                  : step.op == Op::Variable && variable < places.size()
                      ? static_cast<i64>(places[variable])
                      : step.number);
    key.push_back(static_cast<i64>(step.op));
    numbers.push_back(numbers_.try_emplace(key, static_cast<u32>(numbers_.size())).first->second);
  }
  std::vector<u32> results;
  for (const u32 result : program.results) results.push_back(numbers[result]);
  return results;
}

}  // namespace retronim::language
