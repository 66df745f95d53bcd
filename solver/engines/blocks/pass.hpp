// One pass of the block engine over a space, and the 32-bit summary that it keeps of some options.
//
//   Grundy values   the set of those in one band of 32. A position whose options fill the band
//                   stays open for the pass over the next.
//   outcomes        the same, with every value above 0 taken as 1
//   remoteness      the score of the best option
//
// The summary of no options is 0. Where that decides who wins, the first band gives up its last
// value, and every option sets that bit.
#pragma once

#include "solver/engines/score.hpp"

namespace retronim::blocks {

struct Pass {
  Pass(Column column, u32 first_value, Ending how_it_ends, u8* all_values, unsigned value_width,
       u32* all_lines)
      : scores(column == Column::Remoteness),
        base(first_value),
        ending(how_it_ends),
        any(!scores && base == 0 && ending.is_won() ? 1U << 31 : 0),
        heeded(column == Column::Outcome ? 1 | any : ~0U),
        without_options(any != 0 ? 1U << ending.grundy() : 1),
        open(static_cast<u32>(low_bits(value_width))),
        values(all_values),
        width(value_width),
        lines(all_lines) {}

  u32 next_base() const { return base + (any != 0 ? 31 : 32); }

  template <bool kScores>
  static u32 join(u32 a, u32 b) {
    return kScores ? std::max(a, b) : a | b;
  }

  // From the summary of a position's options, that of the position as an option of others.
  template <bool kScores>
  u32 settle(u32 options) const {
    if (kScores) return Score<u32>::after(options, ending);
    const u32 seen = options & heeded;
    return (seen == 0 ? without_options : ~seen & (seen + 1)) | any;
  }

  template <bool kScores, class T>
  u32 summary_of(T value) const {
    if (kScores) return static_cast<u32>(static_cast<std::make_signed_t<T>>(value));
    return (value - base < 32 ? 1U << (value - base) : 0) | any;
  }

  // Whether an earlier pass has found that position's value.
  template <class T>
  bool is_done(Index index) const {
    return base > 0 && array<T>()[index] < base;
  }

  // Stores what settle() gave, and returns whether the position is still open.
  template <bool kScores, class T>
  bool store(Index index, u32 own) const {
    const u32 bit = own & ~any;
    const u32 grundy = bit == 0 ? open : base + static_cast<u32>(lowest_bit_index(bit));
    array<T>()[index] = static_cast<T>(kScores ? own : grundy);
    return !kScores && bit == 0;
  }

  template <class T>
  T* array() const {
    return reinterpret_cast<T*>(values);
  }

  // Calls `work.operator()<kScores, T>()`.
  template <class Work>
  [[gnu::always_inline]] bool dispatch(const Work& work) const {
    if (scores && width == 16) return work.template operator()<true, u16>();
    if (scores) return work.template operator()<true, u32>();
    if (width == 8) return work.template operator()<false, u8>();
    if (width == 16) return work.template operator()<false, u16>();
    return work.template operator()<false, u32>();
  }

  bool scores;
  u32 base;  // the first value of the band
  Ending ending;
  u32 any;
  u32 heeded;
  u32 without_options;
  u32 open;  // is stored for a Grundy value above the band

  u8* values;
  unsigned width;
  u32* lines;
};

}  // namespace retronim::blocks
