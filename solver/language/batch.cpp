#include "solver/language/batch.hpp"

#include <bit>
#include <numeric>

#include "solver/language/batch_kernel.hpp"

namespace retronim::language {
namespace {

// How far from 0 any step can get, if no variable passes `input`.
double largest_step(const Program& program, double input) {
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

Batch::Batch(const Program& program, size_t variables)
    : inputs(variables), program_(program), column_count_(variables + 2) {
  const std::vector<Step>& steps = program.steps;
  std::vector<size_t> last_use(steps.size());
  for (size_t i = 0; i < steps.size(); ++i) {
    if (steps[i].has_operands())
      last_use[steps[i].left] = last_use[steps[i].right] = last_use[steps[i].test] = i;
  }
  last_use[program.results[0]] = last_use[program.doubt] = steps.size();
  std::vector<u32> idle;
  for (size_t i = 0; i < steps.size(); ++i) {
    if (idle.empty()) idle.push_back(static_cast<u32>(column_count_++));
    columns_.push_back(idle.back());
    idle.pop_back();
    for (const u32 operand : {steps[i].left, steps[i].right, steps[i].test}) {
      if (!steps[i].has_operands() || last_use[operand] != i) continue;
      last_use[operand] = 0;
      idle.push_back(columns_[operand]);
    }
  }
  memory_.resize(column_count_);
}

void Batch::run(size_t rows, std::span<const Arrangement> arrangements) {
  u64 all = 1;
  for (const BatchColumn& input : inputs) {
    for (size_t row = 0; row < rows; ++row) all |= static_cast<u64>(input[row] ^ input[row] >> 63);
  }
  const auto bits = static_cast<int>(std::bit_width(all));
  double& largest = largest_[static_cast<size_t>(bits)];
  if (largest == 0) largest = largest_step(program_, std::exp2(bits) - 1);
  if (largest < 0x1p7) return run_as<std::int8_t>(rows, arrangements);
  if (largest < 0x1p15) return run_as<std::int16_t>(rows, arrangements);
  if (largest < 0x1p31) return run_as<std::int32_t>(rows, arrangements);
  if (largest < 0x1p53) return run_as<i64>(rows, arrangements);
  doubts.fill(1);
}

template <class T>
void Batch::run_as(size_t rows, std::span<const Arrangement> arrangements) {
  const auto column = [&](size_t i) {
    return reinterpret_cast<T*>(memory_.data()) + i * kBatchSize;
  };
  const size_t padded = round_up(rows, 64);
  for (size_t i = 0; i < inputs.size(); ++i) {
    T* __restrict narrow = column(i);
    const i64* wide = inputs[i].data();
    for (size_t row = 0; row < rows; ++row) narrow[row] = static_cast<T>(wide[row]);
    std::fill(narrow + rows, narrow + padded, 0);
  }
  T* __restrict found = column(inputs.size());
  T* __restrict doubted = column(inputs.size() + 1);
  std::fill_n(found, 2 * kBatchSize, 0);
  std::vector<const T*> values(program_.steps.size());
  for (const Arrangement& order : arrangements) {
    for (size_t i = 0; i < values.size(); ++i) {
      const Step& step = program_.steps[i];
      const auto variable = static_cast<size_t>(step.number);
      T* out = column(columns_[i]);
      values[i] = step.op != Op::Variable
                      ? out
                      : column(variable < order.size() ? order[variable] : variable);
      if (step.has_operands()) {
        compute_column(step.op, sizeof(T), padded,
                       {values[step.left], values[step.right], values[step.test]}, out);
      } else if (step.op != Op::Variable) {
        std::fill_n(out, padded, static_cast<T>(step.number));
      }
    }
    const T* result = values[program_.results[0]];
    const T* doubt = values[program_.doubt];
    for (size_t row = 0; row < padded; ++row) {
      found[row] |= static_cast<T>(result[row] & (doubt[row] - 1));
      doubted[row] |= doubt[row];
    }
  }
  for (size_t row = 0; row < rows; ++row) {
    results[row] = found[row];  // NOLINT(bugprone-signed-char-misuse): it is a number
    doubts[row] = doubted[row] != 0 && found[row] == 0 ? 1 : 0;
  }
}

}  // namespace retronim::language
