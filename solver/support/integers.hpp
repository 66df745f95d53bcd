// Integer types and arithmetic that all the code shares.
#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>

namespace retronim {

using u8 = std::uint8_t;
using u16 = std::uint16_t;
using u32 = std::uint32_t;
using u64 = std::uint64_t;
using i64 = std::int64_t;
__extension__ using u128 = unsigned __int128;
__extension__ using i128 = __int128;

// A position's place in the order of its space.
using Index = u64;

// The value at which sizes stick instead of wrapping, so that a huge job is seen to be huge.
inline constexpr u64 kHuge = std::numeric_limits<u64>::max();

constexpr u64 saturating_add(u64 a, u64 b) { return a > kHuge - b ? kHuge : a + b; }

constexpr u64 saturating_mul(u64 a, u64 b) {
  u64 product = 0;
  return __builtin_mul_overflow(a, b, &product) ? kHuge : product;
}

constexpr u64 saturating_sub(u64 a, u64 b) { return a > b ? a - b : 0; }

constexpr u64 divide_up(u64 a, u64 b) { return a / b + (a % b != 0 ? 1 : 0); }

// Rounds toward minus infinity. `b` is positive.
template <class Signed>
constexpr Signed divide_down(Signed a, Signed b) {
  return a / b - (a % b < 0 ? 1 : 0);
}

constexpr u64 round_up(u64 a, u64 unit) { return saturating_mul(divide_up(a, unit), unit); }

// The last number below `end` that passes, if all up to it do, and 0 does. It bisects without a
// branch to mispredict.
constexpr u64 last_passing(u64 end, const auto& passes) {
  u64 last = 0;
  for (u64 span = end; span > 1; span -= span / 2) last += passes(last + span / 2) ? span / 2 : 0;
  return last;
}

// The multiples of the golden ratio, which spread evenly below `size` however many are taken.
constexpr u64 spread(u64 i, u64 size) {
  return static_cast<u64>(u128{i * 0x9E37'79B9'7F4A'7C15} * size >> 64);
}

// The largest r with r * r <= n.
constexpr u64 isqrt(u128 n) {
  u64 root = 0;
  for (u64 bit = u64{1} << 63; bit != 0; bit >>= 1) {
    if (u128{root | bit} * (root | bit) <= n) root |= bit;
  }
  return root;
}

}  // namespace retronim
