// What the face engine does at one position: from the summaries of the lines through it come its
// values, which then go into those summaries.
//
// A summary is the best score, then the set of Grundy values if those are asked for. For outcomes
// alone it is one bit, for having met a P-position, and 64 positions of a row are taken together.
// With blocking those 64 have a count each, which stops at one more than may be blocked.
#pragma once

#include "solver/engines/stored_values.hpp"
#include "solver/games/face_moves.hpp"
#include "solver/spaces/box.hpp"

namespace retronim {

class FaceKernel {
 public:
  FaceKernel(const Box& box, std::span<const FaceLine> lines, const Ending& ending)
      : lines_(lines), ending_(ending), heaps_(box.heaps()), columns_(box.max().back() + 1) {}

  // Must come before visit_word().
  void prepare_words() {
    if (!ending_.is_won()) return;
    movable_.resize(u64{1} << heaps_);
    std::vector<bool> holds(lines_.size());
    for (u64 heaps = 0; heaps < movable_.size(); ++heaps) {
      for (size_t i = 0; i < lines_.size(); ++i) {
        const FaceLine& line = lines_[i];
        holds[i] = (heaps >> line.axis & 1) != 0 &&
                   (line.takes_value || std::ranges::any_of(line.inputs, [&](size_t input) {
                      return static_cast<bool>(holds[input]);
                    }));
        if (holds[i] && line.is_move) movable_[heaps] = true;
      }
    }
  }

  // `held` has each line's summary, of so many words. Returns the Grundy value and the score.
  std::pair<u32, u32> visit(u64* const* held, u64 words) const {
    const std::span<const FaceLine> lines = lines_;
    u64 best = 0;
    for (size_t i = 0; i < lines.size(); ++i)
      best = std::max(best, lines[i].is_move ? held[i][0] : 0);
    const u32 score = Score<u32>::after(static_cast<u32>(best), ending_);
    u64 grundy = best == 0 ? ending_.grundy() : 0;
    for (u64 word = 1; best != 0 && word < words && grundy == 64 * (word - 1); ++word) {
      u64 seen = 0;
      for (size_t i = 0; i < lines.size(); ++i) seen |= lines[i].is_move ? held[i][word] : 0;
      grundy += lowest_bit_index(~seen);
    }

    for (size_t i = lines.size(); i-- > 0;) {
      u64* summary = held[i];
      for (const size_t input : lines[i].inputs) {
        summary[0] = std::max(summary[0], held[input][0]);
        for (u64 word = 1; word < words; ++word) summary[word] |= held[input][word];
      }
      if (!lines[i].takes_value) continue;
      summary[0] = std::max<u64>(summary[0], score);
      if (words > 1) set_bit(summary + 1, grundy);
    }
    return {static_cast<u32>(grundy), score};
  }

  // Returns the P-positions of a word, whose last entry counts words. A line along the row holds
  // all ones once it has met a P-position in an earlier word. `arriving` is room for each line.
  u64 visit_word(PositionView word, u64* const* held, u64* arriving) const {
    const std::span<const FaceLine> lines = lines_;
    const u64 last = word.size() - 1;
    const auto fed_to = [&](const FaceLine& line) {
      u64 fed = 0;
      for (const size_t input : line.inputs) fed |= arriving[input];
      return fed;
    };
    u64 won = ~low_bits(columns_ - 64 * word[last]) | (ending_.is_won() ? without_moves(word) : 0);
    bool just_one = false;
    for (size_t i = 0; i < lines.size(); ++i) {
      const bool along_row = lines[i].axis == last;
      arriving[i] = *held[i] | (along_row ? beyond_first(fed_to(lines[i])) : 0);
      won |= lines[i].is_move ? arriving[i] : 0;
      just_one |= along_row && lines[i].is_move && lines[i].takes_value;
    }
    const u64 lost = just_one ? ~won & (won + 1) : ~won;

    for (size_t i = 0; i < lines.size(); ++i) {
      const u64 fed = fed_to(lines[i]) | (lines[i].takes_value ? lost : 0);
      if (lines[i].axis == last) arriving[i] |= beyond_first(fed);
      *held[i] |= lines[i].axis == last && fed != 0 ? kAllBits : fed;
    }
    return lost;
  }

  // The same with blocking. The lines along the row are all moves and feed none, so one count
  // serves them all.
  template <class Count>
  u64 visit_counts(PositionView word, u64* const* held) const {
    const std::span<const FaceLine> lines = lines_;
    const u64 last = word.size() - 1;
    const u64 blocks = *ending_.blocks();
    const auto counts = [&](size_t line) { return reinterpret_cast<Count*>(held[line]); };
    const auto add = [enough = static_cast<Count>(blocks + 1)](Count* __restrict to,
                                                               const Count* __restrict more) {
      for (size_t i = 0; i < 64; ++i) to[i] = std::min(static_cast<Count>(to[i] + more[i]), enough);
    };
    u64 none = 0;
    u64& in_row = lines.back().axis == last ? *held[lines.size() - 1] : none;
    u64 lost = 0;
    if (in_row <= blocks) {
      std::array<Count, 64> off_row{};
      std::array<Count, 64> fed{};
      u64 takes = 0;
      for (size_t i = 0; i < lines.size(); ++i) {
        if (lines[i].axis != last && lines[i].is_move) add(off_row.data(), counts(i));
        if (lines[i].axis != last) continue;
        for (const size_t input : lines[i].inputs) add(fed.data(), counts(input));
        takes += lines[i].takes_value ? 1U : 0U;
      }
      u64 met = in_row;
      for (u64 i = 0, end = std::min<u64>(64, columns_ - 64 * word[last]); i < end && met <= blocks;
           ++i) {
        const u64 is_lost = off_row[i] + met <= blocks ? 1 : 0;
        lost |= is_lost << i;
        met += fed[i] + is_lost * takes;
      }
      in_row = met;
    }
    for (size_t i = lines.size(); i-- > 0;) {
      if (lines[i].axis == last) continue;
      for (const size_t input : lines[i].inputs) add(counts(i), counts(input));
      for (u64 bits = lines[i].takes_value ? lost : 0; bits != 0; bits &= bits - 1) {
        Count& count = counts(i)[lowest_bit_index(bits)];
        if (count <= blocks) ++count;
      }
    }
    return lost;
  }

 private:
  // The bits above the lowest that is set.
  static u64 beyond_first(u64 bits) { return bits ^ -bits; }

  u64 without_moves(PositionView word) const {
    const u64 last = word.size() - 1;
    u64 heaps = 0;
    for (size_t i = 0; i < last; ++i) heaps |= u64{word[i] > 0} << i;
    const u64 stuck = movable_[heaps | u64{1} << last] ? 0 : kAllBits;
    return stuck | (word[last] == 0 && !movable_[heaps] ? 1 : 0);
  }

  std::span<const FaceLine> lines_;
  Ending ending_;
  u64 heaps_;
  u64 columns_;
  std::vector<bool> movable_;  // for each set of heaps that are not empty
};

}  // namespace retronim
