#include "solver/language/program.hpp"

namespace retronim::language {
namespace {

std::optional<i64> power(i64 base, i64 exponent) {
  if (base >= -1 && base <= 1 && exponent > 2) exponent = 2 - exponent % 2;
  i64 result = 1;
  for (; exponent > 0; --exponent) {
    if (__builtin_mul_overflow(result, base, &result)) return std::nullopt;
  }
  return result;
}

}  // namespace

// floor(n phi) = n + r for the largest r with r^2 + n r <= n^2.
i64 floor_phi(i64 n) {
  if (n < 0) return 0;
  auto r = static_cast<i64>(u128{static_cast<u64>(n)} * 0x9E37'79B9'7F4A'7C15 >> 64) + 1;
  if (i128{r} * (i128{n} + r) > i128{n} * n) --r;
  return n + r;
}

i64 integer_root(i64 n) {
  if (n < 0) return 0;
  const auto root = static_cast<i64>(std::sqrt(static_cast<double>(n)));
  return i128{root} * root > n ? root - 1 : root;
}

std::optional<i64> apply(Op op, i64 left, i64 right, i64 test) {
  constexpr i64 kLeast = std::numeric_limits<i64>::min();
  i64 result = 0;
  bool overflows = false;
  switch (op) {
    case Op::Add: overflows = __builtin_add_overflow(left, right, &result); break;
    case Op::Subtract: overflows = __builtin_sub_overflow(left, right, &result); break;
    case Op::Times: overflows = __builtin_mul_overflow(left, right, &result); break;
    case Op::Modulo:
      result = right == 0 ? 0 : left % right;
      return result != 0 && (result ^ right) < 0 ? result + right : result;
    case Op::Power: return power(left, right);
    case Op::FloorPhi: return left < i64{1} << 62 ? std::optional(floor_phi(left)) : std::nullopt;
    default: return compute(op, left, right, test);
  }
  return overflows || result == kLeast ? std::nullopt : std::optional(result);
}

[[gnu::flatten]] std::optional<bool> Program::run(const i64* variables, i64* values) const {
  bool overflows = false;
  i64* next = values;
  for (const Step& step : steps) {
    if (!step.has_operands()) {
      *next++ = step.op == Op::Variable ? variables[step.number] : step.number;
      continue;
    }
    const auto value = apply(step.op, values[step.left], values[step.right], values[step.test]);
    if (!value && !step.obstacle) return std::nullopt;
    overflows |= !value;
    *next++ = value.value_or(0);
  }
  return overflows || values[doubt] != 0;
}

}  // namespace retronim::language
