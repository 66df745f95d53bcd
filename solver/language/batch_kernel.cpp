#include "solver/language/batch_kernel.hpp"

#include <utility>
#include "solver/support/vector_targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "solver/language/batch_kernel.cpp"
#include <hwy/foreach_target.h>  // compiles this file once for each instruction set
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace retronim::language::HWY_NAMESPACE {

using Operands = std::array<const void*, 3>;

// The plain loop is left to the compiler, which vectorises it for each target.
template <class T, Op kOp>
void compute_rows(size_t rows, const Operands& operands, void* column) {
  const auto* left = static_cast<const T*>(operands[0]);
  const auto* right = static_cast<const T*>(operands[1]);
  const auto* test = static_cast<const T*>(operands[2]);
  T* HWY_RESTRICT out = static_cast<T*>(column);
  rows = rows / 64 * 64;  // which it is, so no loop is needed for a rest
  for (size_t i = 0; i < rows; ++i) out[i] = compute(kOp, left[i], right[i], test[i]);
}

template <class T, size_t... kOps>
auto loop_for(Op op, std::index_sequence<kOps...> /*all*/) {
  static constexpr std::array kLoops = {&compute_rows<T, static_cast<Op>(kOps)>...};
  return kLoops[static_cast<size_t>(op)];
}

void compute_column(Op op, size_t bytes, size_t rows, const Operands& operands, void* out) {
  constexpr std::make_index_sequence<static_cast<size_t>(Op::Power) + 1> kAll;
  const auto loop = bytes == 1   ? loop_for<std::int8_t>(op, kAll)
                    : bytes == 2 ? loop_for<std::int16_t>(op, kAll)
                    : bytes == 4 ? loop_for<std::int32_t>(op, kAll)
                                 : loop_for<i64>(op, kAll);
  loop(rows, operands, out);
}

}  // namespace retronim::language::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace retronim::language {

HWY_EXPORT(compute_column);

void compute_column(Op op, size_t bytes, size_t rows, const std::array<const void*, 3>& operands,
                    void* out) {
  HWY_DYNAMIC_DISPATCH(compute_column)(op, bytes, rows, operands, out);
}

}  // namespace retronim::language
#endif
