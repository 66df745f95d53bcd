// How each kind of value is stored, and what a summary of some options holds.
//
// A stored value is a *code*. A summary is some words, and `counts` says that it must be able to
// lose options again. remove() returns false if the summary must then be made afresh.
#pragma once

#include "solver/engines/neighbours/evaluator.hpp"
#include "solver/engines/neighbours/mex_kernel.hpp"

namespace retronim::neighbours {

// The codes that all have.
inline constexpr u8 kUnsolved = 0;
inline constexpr u8 kAbsent = 1;

using Summaries = std::span<u64* const>;

// A summary has a count for each code.
struct OutcomeTally {
  using Code = u8;
  enum : Code { kN = 2, kP, kDraw };

  static Code code_of(const Value& value, u32 /*small_options*/) {
    return std::array<Code, 4>{kN, kP, kDraw, kAbsent}[static_cast<size_t>(value.outcome)];
  }
  static Outcome outcome(Code code) {
    return code <= kAbsent ? Outcome::NotAPosition : static_cast<Outcome>(code - kN);
  }
  static u32 value(Code /*code*/) { return kMissing; }

  static u64 words(bool /*counts*/) { return 4; }
  static void clear(u64* summary, bool /*counts*/) { std::fill_n(summary, 4, 0); }
  static void add(u64* summary, Code code, bool /*counts*/) { ++summary[code - 1]; }
  static bool remove(u64* summary, Code code) { return --summary[code - 1], true; }
  static void merge(u64* summary, const u64* other) {
    for (size_t i = 0; i < 4; ++i) summary[i] += other[i];
  }
  static void subtract(u64* summary, const u64* other) {
    for (size_t i = 0; i < 4; ++i) summary[i] -= other[i];
  }

  static bool wins(Summaries options, Ending ending) {
    return count(options, kP) > ending.blocks().value_or(0);
  }
  static Code settle(Summaries options, Ending ending) {
    if (wins(options, ending)) return kN;
    if (count(options, kDraw) > 0) return kDraw;
    return ending.is_won() && count(options, kN) == 0 ? kN : kP;
  }

 private:
  static u64 count(Summaries options, Code code) {
    u64 sum = 0;
    for (const u64* summary : options) sum += summary[code - 1];
    return sum;
  }
};

// The mover wants the highest code, as with a Score. A summary is that. If it loses options, it
// also counts those with each of the next codes, from a floor on, so that it seldom must be made
// afresh.
//
//   2, 3, ..   N-positions of remoteness 0, 1, ..      then a draw      .., ~1, ~0   P-positions
struct RemotenessTally {
  using Code = u32;
  static constexpr Code kN = 2;
  static constexpr Code kDraw = (Code{1} << 31) - 1;

  static Code code_of(const Value& value, u32 /*small_options*/) {
    return std::array<Code, 4>{kN + value.remoteness, ~value.remoteness, kDraw,
                               kAbsent}[static_cast<size_t>(value.outcome)];
  }
  static Outcome outcome(Code code) {
    if (code <= kAbsent) return Outcome::NotAPosition;
    return code == kDraw ? Outcome::Draw : code > kDraw ? Outcome::P : Outcome::N;
  }
  static u32 value(Code code) {
    return code <= kAbsent || code == kDraw ? kMissing : code > kDraw ? ~code : code - kN;
  }

  static constexpr u64 kCounted = 64;

  static u64 words(bool counts) { return counts ? 2 + kCounted : 1; }
  static void clear(u64* summary, bool counts) { std::fill_n(summary, words(counts), 0); }
  static u64& count_of(u64* summary, u64 code) { return summary[2 + code % kCounted]; }

  static void add(u64* summary, Code code, bool counts) {
    u64& best = summary[0];
    if (counts) {
      u64& floor = summary[1];
      floor = std::max(floor, saturating_sub(code, kCounted - 1));
      for (u64 fresh = std::max(best + 1, floor); fresh <= code; ++fresh)
        count_of(summary, fresh) = 0;
      if (code >= floor) ++count_of(summary, code);
    }
    best = std::max<u64>(best, code);
  }
  static bool remove(u64* summary, Code code) {
    u64& best = summary[0];
    const u64 floor = summary[1];
    if (code >= floor) --count_of(summary, code);
    while (best > floor && count_of(summary, best) == 0) --best;
    return best == 0 || count_of(summary, best) > 0;
  }
  static void merge(u64* summary, const u64* other) { summary[0] = std::max(summary[0], other[0]); }

  static Code settle(Summaries options, Ending ending) {
    u64 highest = 0;
    for (const u64* summary : options) highest = std::max(highest, summary[0]);
    const auto best = static_cast<Code>(highest);
    if (best <= kAbsent) return ending.is_won() ? kN : ~Code{0};
    return best == kDraw ? kDraw : best > kDraw ? kN + ~best + 1 : ~(best - kN + 1);
  }
};

// A summary has a bit for each code:
//
//   | full | codes 0..63, which are no values | values 0..63 | 64..127 | .. |
//
// One that loses options has a second bit for each code, which says that it comes more than once,
// and only then a count of the repeats is looked at. That sticks at its largest number.
//
// It knows how many words of values are full at the start. When one of those loses a value, it also
// remembers how far they went, since that value is likely to be the next mex, and to come back.
template <class Unsigned>
struct GrundyTally {
  using Code = Unsigned;
  static constexpr Code kInfinite = 32;  // plus a bit for each small value that it has as an option
  static constexpr Code kZero = 64;

  u64 value_words = 1;  // or else a multiple of kWordsSearched

  // The last bit stays clear, so that every search ends.
  bool holds(u64 grundy) const { return grundy + 1 < 64 * value_words; }

  static Code code_of(const Value& value, u32 small_options) {
    if (value.outcome == Outcome::NotAPosition) return kAbsent;
    return static_cast<Code>(value.grundy != kMissing ? kZero + value.grundy
                                                      : kInfinite + small_options);
  }
  static Outcome outcome(Code code) {
    if (code <= kAbsent) return Outcome::NotAPosition;
    return code == kZero ? Outcome::P : code < kZero && code % 2 == 0 ? Outcome::Draw : Outcome::N;
  }
  static u32 value(Code code) { return code < kZero ? kMissing : static_cast<u32>(code - kZero); }

  u64 words(bool counts) const {
    return 1 + (1 + value_words) * (counts ? 2 + 8 * sizeof(Code) : 1);
  }

  void clear(u64* summary, bool counts) const {
    std::fill_n(summary, 1 + (1 + value_words) * (counts ? 2 : 1), 0);
  }

  [[gnu::always_inline]] void add(u64* summary, Code code, bool counts) const {
    if (counts && test_bit(summary + 1, code)) {
      Code& repeats = repeats_of(summary)[code];
      if (!test_bit(repeated(summary), code)) repeats = 0;
      if (repeats != kStuck) ++repeats;
      return set_bit(repeated(summary), code);
    }
    const u64 word = summary[1 + code / 64] |= u64{1} << code % 64;
    if (word == kAllBits) pass_full(summary);
  }
  bool remove(u64* summary, Code code) const {
    if (test_bit(repeated(summary), code)) {
      Code& repeats = repeats_of(summary)[code];
      if (repeats == kStuck) return false;
      if (--repeats == 0) repeated(summary)[code / 64] ^= u64{1} << code % 64;
      return true;
    }
    summary[1 + code / 64] &= ~(u64{1} << code % 64);
    Full& full = full_of(summary);
    if (const u32 word = code / 64 - 1U; word < full.words) {
      full = {word, full.words};
    } else if (word > full.words) {
      full.but_one = std::min(full.but_one, word);
    }
    return true;
  }
  void merge(u64* __restrict summary, const u64* __restrict other) const {
    summary[1] |= other[1];
    for (u64 word = 2 + full_of(summary).words, end = 2 + value_words; word < end; ++word)
      summary[word] |= other[word];
    pass_full(summary);
  }

  // Quicker than clear() for a summary of few options, if it is called for each.
  static void forget(u64* summary, Code code) { summary[0] = summary[1 + code / 64] = 0; }

  // Into a summary of a tally with more words.
  void copy(u64* summary, const GrundyTally& wider, u64* to, bool counts) const {
    std::copy_n(summary, 2 + value_words, to);
    for (u64 word = 0; counts && word <= value_words; ++word) {
      wider.repeated(to)[word] = repeated(summary)[word];
      if (repeated(summary)[word] != 0)
        std::copy_n(repeats_of(summary) + 64 * word, 64, wider.repeats_of(to) + 64 * word);
    }
  }

  [[gnu::always_inline]] Code settle(Summaries options, Ending ending) const {
    u64 full = 0;
    u64 others = 0;
    u64 lowest = 0;
    for (u64* summary : options) {
      full = std::max<u64>(full, full_of(summary).words);
      others |= summary[1];
      lowest |= summary[2];
    }
    const u64 mex =
        lowest != kAllBits
            ? lowest_bit_index(~lowest)
            : first_common_gap(options, 2 + full / kWordsSearched * kWordsSearched) - 128;
    if (others >> kInfinite != 0) return beside_infinite(mex, others >> kInfinite, lowest);
    return static_cast<Code>(kZero + (mex == 0 && ending.is_won() && are_empty(options) ? 1 : mex));
  }

 private:
  static constexpr auto kStuck = static_cast<Code>(kAllBits);

  struct Full {
    u32 words;
    u32 but_one;
  };

  static Full& full_of(u64* summary) { return *reinterpret_cast<Full*>(summary); }
  u64* repeated(u64* summary) const { return summary + 2 + value_words; }
  Code* repeats_of(u64* summary) const {
    return reinterpret_cast<Code*>(summary + 3 + 2 * value_words);
  }

  // The mex stands only if each infinite option has an option with that value. Their codes tell for
  // a small one, and otherwise this is kUnsolved.
  static Code beside_infinite(u64 mex, u64 infinite, u64 seen) {
    if (mex >= kSmallValues) return kUnsolved;
    for (; infinite != 0; infinite &= infinite - 1) {
      if ((lowest_bit_index(infinite) >> mex & 1) == 0)
        return static_cast<Code>(kInfinite + (seen & low_bits(kSmallValues)));
    }
    return static_cast<Code>(kZero + mex);
  }

  static void pass_full(u64* summary) {
    Full& full = full_of(summary);
    while (summary[2 + full.words] == kAllBits) full.words = std::max(full.words + 1, full.but_one);
  }

  [[gnu::noinline]] bool are_empty(Summaries options) const {
    return std::ranges::all_of(options, [&](const u64* summary) {
      return std::all_of(summary + 2, summary + 2 + value_words, std::logical_not());
    });
  }
};

}  // namespace retronim::neighbours
