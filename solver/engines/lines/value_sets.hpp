// One set of Grundy values for each line, as bits.
//
// The sets are stored word by word, not line by line:
//
//   word 0 (values 0..63)     line 0, line 1, line 2, ..
//   word 1 (values 64..127)   line 0, line 1, line 2, ..
//
// So a vector holds the same word of neighbouring lines, and the memory for values that never
// occur is never touched.
#pragma once

#include <atomic>

#include "solver/support/bit_range.hpp"
#include "solver/support/bits.hpp"
#include "solver/support/buffer.hpp"

namespace retronim::lines {

class ValueSets {
 public:
  static u64 memory(u64 lines, u64 words) {
    return saturating_add(saturating_mul(pitch_for(lines), words * 8), saturating_mul(lines, 4));
  }

  void allocate(u64 lines, u64 words) {
    pitch_ = pitch_for(lines);
    bits_ = Buffer<u64>(pitch_ * words);
    full_ = Buffer<u32>(lines);
  }

  u64* data() const { return bits_.data(); }
  u64 pitch() const { return pitch_; }

  // How many words at the start of a line's set are full.
  u64 full_words(u64 line) const {
    u32& full = full_[line];
    while (bits_[full * pitch_ + line] == kAllBits) ++full;
    return full;
  }

  // Notes that the first `words` of some sets may be in use.
  void note_used(u64 words) {
    u64 known = used_.load(std::memory_order_relaxed);
    while (known < words && !used_.compare_exchange_weak(known, words)) {
    }
  }

  // As in Evaluator: the counts of full words, and then the words in use.
  u64 arrays() const { return 1 + used_; }
  BitRange summaries(u64 array, u64 first_line, u64 lines) const {
    return array == 0 ? BitRange::of(full_.data(), 32, first_line, lines)
                      : BitRange::of(&bits_[(array - 1) * pitch_], 64, first_line, lines);
  }

 private:
  // The padding keeps one line's words out of the same cache set.
  static u64 pitch_for(u64 lines) { return lines < 512 ? lines : saturating_add(lines, 72); }

  Buffer<u64> bits_;
  Buffer<u32> full_;  // lower bounds for full_words
  u64 pitch_ = 0;
  std::atomic<u64> used_ = 1;
};

}  // namespace retronim::lines
