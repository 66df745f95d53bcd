// Batch::run. Its plain loops are left to the compiler, which vectorises them for each target.
#include "solver/language/batch.hpp"

#include <bit>
#include <utility>
#include "solver/support/vector_targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "solver/language/batch_kernel.cpp"
#include <hwy/foreach_target.h>  // compiles this file once for each instruction set
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace retronim::language::HWY_NAMESPACE {

// `rows` is a multiple of 64, and saying so spares the loop for a rest.
template <class T, Op kOp>
void compute_rows(size_t rows, const T* left, const T* right, const T* test, T* HWY_RESTRICT out) {
  for (size_t i = 0; i < rows / 64 * 64; ++i) out[i] = compute(kOp, left[i], right[i], test[i]);
}

template <class T, size_t... kOps>
constexpr auto loops_for(std::index_sequence<kOps...> /*all*/) {
  return std::array{&compute_rows<T, static_cast<Op>(kOps)>...};
}

template <class T>
void run_as(Batch& batch, size_t rows, std::span<const Arrangement> arrangements) {
  static constexpr auto kLoops =
      loops_for<T>(std::make_index_sequence<static_cast<size_t>(Op::Power) + 1>());
  T* const memory = reinterpret_cast<T*>(batch.memory.data());
  const size_t variables = batch.inputs.size();
  const size_t padded = round_up(rows, 64);
  for (size_t i = 0; i < variables; ++i) {
    T* HWY_RESTRICT narrow = memory + i * kBatchSize;
    const i64* wide = batch.inputs[i].data();
    for (size_t row = 0; row < rows; ++row) narrow[row] = static_cast<T>(wide[row]);
    std::fill(narrow + rows, narrow + padded, 0);
  }
  T* HWY_RESTRICT found = memory + variables * kBatchSize;
  T* HWY_RESTRICT doubted = found + kBatchSize;
  std::fill_n(found, padded, 0);
  std::fill_n(doubted, padded, 0);
  const Program& program = batch.program;
  std::vector<const T*> values(program.steps.size());
  for (const Arrangement& order : arrangements) {
    for (size_t i = 0; i < values.size(); ++i) {
      const Step& step = program.steps[i];
      T* out = memory + batch.columns[i] * kBatchSize;
      if (step.has_operands()) {
        kLoops[static_cast<size_t>(step.op)](padded, values[step.left], values[step.right],
                                             values[step.test], out);
      } else if (const auto variable = static_cast<size_t>(step.number); step.op == Op::Variable) {
        out = memory + (variable < order.size() ? order[variable] : variable) * kBatchSize;
      } else {
        for (size_t row = 0; row < padded; ++row) out[row] = static_cast<T>(step.number);
      }
      values[i] = out;
    }
    const T* result = values[program.results[0]];
    const T* doubt = values[program.doubt];
    for (size_t row = 0; row < padded; ++row) {
      found[row] |= static_cast<T>(result[row] & (doubt[row] - 1));
      doubted[row] |= doubt[row];
    }
  }
  i64* HWY_RESTRICT results = batch.results.data();
  i64* HWY_RESTRICT doubts = batch.doubts.data();
  for (size_t row = 0; row < padded; ++row) {
    results[row] = found[row];  // NOLINT(bugprone-signed-char-misuse): it is a number
    doubts[row] = (doubted[row] != 0) & (found[row] == 0);
  }
}

void run_batch(Batch& batch, size_t rows, std::span<const Arrangement> arrangements) {
  u64 all = 1;
  for (const BatchColumn& input : batch.inputs) {
    for (size_t row = 0; row < rows; ++row) all |= static_cast<u64>(input[row] ^ input[row] >> 63);
  }
  const double largest = batch.largest_step(static_cast<unsigned>(std::bit_width(all)));
  if (largest < 0x1p7) return run_as<std::int8_t>(batch, rows, arrangements);
  if (largest < 0x1p15) return run_as<std::int16_t>(batch, rows, arrangements);
  if (largest < 0x1p31) return run_as<std::int32_t>(batch, rows, arrangements);
  if (largest < 0x1p53) return run_as<i64>(batch, rows, arrangements);
  batch.doubts.fill(1);
}

}  // namespace retronim::language::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace retronim::language {

HWY_EXPORT(run_batch);

void Batch::run(size_t rows, std::span<const Arrangement> arrangements) {
  HWY_DYNAMIC_DISPATCH(run_batch)(*this, rows, arrangements);
}

}  // namespace retronim::language
#endif
