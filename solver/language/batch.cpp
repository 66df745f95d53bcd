#include "solver/language/batch.hpp"

namespace retronim::language {
namespace {

double largest_step_of(const Program& program, double input) {
  std::vector<double> sizes;
  for (const Step& step : program.steps) {
    const double left = step.has_operands() ? sizes[step.left] : 0;
    const double right = step.has_operands() ? sizes[step.right] : 0;
    double size = std::max(left, right);
    switch (step.op) {
      case Op::Number: size = std::abs(static_cast<double>(step.number)); break;
      case Op::Variable: size = input; break;
      case Op::Add:
      case Op::Subtract: size = left + right; break;
      case Op::Times: size = left * right; break;
      case Op::Modulo: size = right; break;
      case Op::Xor:
      case Op::BitAnd:
      case Op::BitOr: size = std::exp2(std::ilogb(std::max(1.0, size)) + 1) - 0.5; break;
      case Op::FloorPhi: size = 2 * left; break;
      case Op::Power: size = std::pow(std::max(1.0, left), right); break;
      default: size = step.op >= Op::AtLeast && step.op <= Op::Not ? 1 : size;
    }
    if (size >= 0x1p53) return size;
    sizes.push_back(size);
  }
  return std::max(input, std::ranges::max(sizes));
}

}  // namespace

double Batch::largest_step(unsigned bits) {
  if (largest_steps[bits] == 0) largest_steps[bits] = largest_step_of(program, std::exp2(bits) - 1);
  return largest_steps[bits];
}

Batch::Batch(const Program& steps_to_run, size_t variables)
    : inputs(variables), program(steps_to_run) {
  const std::vector<Step>& steps = program.steps;
  size_t column_count = variables + 2;
  std::vector<size_t> last_use(steps.size());
  for (size_t i = 0; i < steps.size(); ++i) {
    if (steps[i].has_operands())
      last_use[steps[i].left] = last_use[steps[i].right] = last_use[steps[i].test] = i;
  }
  last_use[program.results[0]] = last_use[program.doubt] = steps.size();
  std::vector<u32> idle;
  for (size_t i = 0; i < steps.size(); ++i) {
    if (idle.empty()) idle.push_back(static_cast<u32>(column_count++));
    columns.push_back(idle.back());
    idle.pop_back();
    for (const u32 operand : {steps[i].left, steps[i].right, steps[i].test}) {
      if (!steps[i].has_operands() || last_use[operand] != i) continue;
      last_use[operand] = 0;
      idle.push_back(columns[operand]);
    }
  }
  memory.resize(column_count);
}

}  // namespace retronim::language
