// Outcome and remoteness in one number, as in minimax: the mover wants the highest score.
//
//   0                      no option at all
//   1, 2, 3, ..            N-positions of remoteness 0, 1, 2, ..: a lost game is dragged out
//   .., ~2, ~1, ~0         P-positions of remoteness .., 2, 1, 0: a won game is hurried
//
// A position's score then follows from the maximum over its options.
#pragma once

#include <limits>

#include "solver/values/ending.hpp"
#include "solver/values/kernels.hpp"

namespace retronim {

template <class T>
struct Score {
  static constexpr T kLeastP = std::numeric_limits<T>::max() / 2 + 1;
  static constexpr T kWonWithoutMove = 1;  // an N-position of remoteness 0
  static constexpr u64 kLongestGame = kLeastP - 3;

  static constexpr bool is_p(T score) { return score >= kLeastP; }

  // For a position whose best option is `best`, or that has none in normal play.
  static constexpr T after(T best) { return static_cast<T>(~best + (is_p(best) ? 2U : 0U)); }

  // For a position whose best option is `best`, which is 0 if it has none.
  static constexpr T after(T best, Ending ending) {
    return best == 0 && ending.is_won() ? kWonWithoutMove : after(best);
  }

  static constexpr T remoteness(T score) {
    return static_cast<T>(is_p(score) ? static_cast<T>(~score) : score - 1U);
  }

  // Turns scores into outcomes or remoteness.
  [[gnu::always_inline]] static void read(const T* scores, u64 count, Column column, Values& out) {
    if (column == Column::Outcome) return pack_matches<T>(scores, count, kLeastP, kLeastP, out);
    T* moves = out.reset_as<T>(count);
    for (u64 i = 0; i < count; ++i) moves[i] = remoteness(scores[i]);
  }
};

}  // namespace retronim
