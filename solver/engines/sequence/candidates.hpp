// Step 1 of the sparse-space method: each heap's *candidate* is the least common value that is not
// among its options. That is its Grundy value unless it is rare, which Witnesses then rules out.
// candidates.cpp explains how, with an example.
#pragma once

#include "solver/engines/sequence/kernels.hpp"
#include "solver/engines/sequence/pair_rules.hpp"
#include "solver/engines/sequence/rarity.hpp"

namespace retronim::sequence {

class Candidates {
 public:
  static constexpr u64 kLargestRange = 4096;

  // A bit for each common value below `range`, in at least one word.
  static u64 row_bytes(u64 range) { return std::max<u64>(8, range / 16); }

  // All values are below `range`, and the rare ones below `row_range`, so rows need only go so far.
  // A larger common value, with a rare one, can only give another such. Those are found slowly.
  Candidates(const PairRules& rules, Rarity rarity, u64 range, u64 row_range);

  // Takes in the values that it has not seen yet, all of which are final.
  void catch_up(const Sequence& values);

  // Writes candidates after the values, up to heap `end` or the first that is out of range, and
  // returns where they end. Leaves the size of `values` alone.
  u64 propose(const Sequence& values, u64 end, const Job& job);

  // The first `count` heaps, proposed or not, are final and hold no new rare one.
  void accept(u64 count);

  u64 row_range() const { return row_range_; }
  u64 rare_heaps() const { return rare_heaps_; }

 private:
  // A rare heap, as one part of a split. The other part is `distance` below the heap that is split.
  struct RarePart {
    u32 distance;
    u32 slot;
  };

  static constexpr u64 kRound = 256;          // heaps
  static constexpr u64 kFar = 2 * kRound;     // the least distance of a far part
  static constexpr u64 kMargin = 4 * kRound;  // empty heaps before the rows and the bands

  u32 slot_of(u32 value) const;
  u32 common_value_of(u32 slot, u64 heap) const;
  bool has_bit(u32 value, u64 heap) const;
  void add_rare_heap(u64 heap, u32 value);

  u64 batch() const { return kPieceBytes / row_bytes_; }  // heaps
  u64* row(u64 heap) const;
  void prepare_rows(const Sequence& values, u64 end);
  void add_middle_options(u64 first, u8* options) const;

  u64 bands() const { return far_count_ > 0 ? far_.size() : 0; }
  u8* place(u64 band, u64 heap) const;
  void prepare_bands(const Sequence& values, u64 end, const Job& job);
  void extend_bands(const Sequence& values, u64 end);
  void find_far_options(u64 first, u64 end, FunctionRef<void()> meanwhile);
  void find_far_options_in(u64 band, u64 first, u64 end);
  void start_from_far_options();

  template <class T>
  u64 finish_round(T* values, u64 first, u64 end);

  template <class T>
  u32 slow_candidate(const T* values, u64 heap) const;

  const PairRules& rules_;
  Rarity rarity_;
  u64 range_;
  u64 row_range_;
  u64 row_bytes_;
  u32 low_bits_;  // those of a value below the one that its slot drops

  u64 heaps_seen_ = 1;  // heap 0 is never a part
  u64 rare_heaps_ = 0;
  u64 longest_distance_ = 0;
  std::vector<RarePart> parts_;                 // all; each is also in one of the next three
  std::vector<RarePart> near_;                  // within a batch
  std::vector<std::vector<RowSource>> middle_;  // by how they move blocks and bits
  std::vector<std::vector<BandSource>> far_;    // by how they move bands
  u64 far_count_ = 0;

  Buffer<u8> rows_;  // of the heaps [rows_start_, rows_end_), after the margin
  u64 rows_start_ = 0;
  u64 rows_end_ = 0;

  Buffer<u8> places_;  // likewise for each band, `band_pitch_` bytes apart
  u64 band_pitch_ = 0;
  u64 bands_start_ = 0;
  u64 bands_end_ = 0;
  std::vector<u64> unused_from_;  // for each band, a heap from which on no value is in it
  std::vector<u64> live_bands_;   // those that a far part of the next round may meet

  Buffer<u8> options_;      // a row for each heap of this round
  Buffer<u8> far_options_;  // of the next: byte 0 of all its rows, then byte 1, and so on
};

}  // namespace retronim::sequence
