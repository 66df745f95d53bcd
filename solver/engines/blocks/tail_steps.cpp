#include "solver/engines/blocks/tail_steps.hpp"

#include <array>
#include <utility>

namespace retronim::blocks {
namespace {

// The widths up to here get a loop of their own, which keeps the slots in registers.
constexpr u64 kUnrolled = 8;

template <bool kScores, u64 kSides, bool kLines, u64 kWidth>
void settle(const Tail& tail, u64 size, const Pass& shared_pass, u32* cells) {
  const Pass pass = shared_pass;
  const u64 width = kWidth <= kUnrolled ? kWidth : tail.width;
  const u64 pitch = tail.pitch;
  const u64 step = tail.rising ? kHuge : 1;
  const u16* all_slots = tail.slots.data();
  for (u64 t = tail.rising ? size - 1 : 0; t < size; t += step) {
    const u16* slots = all_slots + t * kSides * width;
    std::array<u32, kSides> own;
    std::array<u16, kSides * kUnrolled + 1> kept;
    if constexpr (kWidth <= kUnrolled) {
      for (u64 i = 0; i < kSides * kWidth; ++i) kept[i] = slots[i];
      slots = kept.data();
    }
    for (u64 side = 0; side < kSides; ++side) {
      u32 options = cells[side * pitch + t];
      for (u64 i = width; i-- > 0;)  // the first slot is the likeliest to have just been written
        options = Pass::join<kScores>(options, cells[slots[side * width + i]]);
      own[side] = pass.settle<kScores>(options);
    }
    for (u64 side = 0; side < kSides; ++side) {
      cells[side * pitch + t] = own[side];
      for (u64 i = 0; kLines && i < width; ++i) {
        u32& line = cells[slots[side * width + i]];
        line = Pass::join<kScores>(line, own[kSides - 1 - side]);
      }
    }
  }
}

template <bool kScores, u64 kSides, bool kLines>
void settle_at_width(const Tail& tail, u64 size, const Pass& pass, u32* cells) {
  static constexpr auto kLoops = []<u64... kWidths>(std::integer_sequence<u64, kWidths...>) {
    return std::array{&settle<kScores, kSides, kLines, kWidths>...};
  }(std::make_integer_sequence<u64, kUnrolled + 2>());
  kLoops[std::min(tail.width, kUnrolled + 1)](tail, size, pass, cells);
}

template <bool kScores>
void settle_any(const Tail& tail, u64 size, const Pass& pass, u32* cells) {
  if (tail.sides == 2 && tail.has_lines)
    return settle_at_width<kScores, 2, true>(tail, size, pass, cells);
  if (tail.sides == 2) return settle<kScores, 2, false, kUnrolled + 1>(tail, size, pass, cells);
  if (tail.has_lines) return settle_at_width<kScores, 1, true>(tail, size, pass, cells);
  settle_at_width<kScores, 1, false>(tail, size, pass, cells);
}

}  // namespace

void settle_tails(const Tail& tail, u64 size, const Pass& pass, u32* cells) {
  pass.scores ? settle_any<true>(tail, size, pass, cells)
              : settle_any<false>(tail, size, pass, cells);
}

}  // namespace retronim::blocks
