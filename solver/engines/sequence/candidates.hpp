// Step 1 of the sparse-space method: each heap's least missing common value, on the assumption that
// no new rare heap appears.
//
// Each common heap has a *row* with one bit set, for its value. The mask's lowest bit is dropped
// from values, since the rest decide it; that halves the rows and keeps the order. The common
// options of a heap are then the OR of one earlier row for each rare part, with its bits moved by
// XOR with that part's value. The rows of consecutive heaps lie together, so vectors serve several
// at once.
//
// By how far back they look, the rare parts are near (within such a batch; done one by one),
// middle, or far. The far ones, which are most, are done a round ahead by the other threads, from
// a second copy of the values in bands, which is half as large and quicker to read.
#pragma once

#include "solver/engines/sequence/kernels.hpp"
#include "solver/engines/sequence/pair_rules.hpp"
#include "solver/engines/sequence/rarity.hpp"

namespace retronim::sequence {

class Candidates {
 public:
  static constexpr u64 kLargestRange = 4096;

  static u64 row_bytes(u64 range) { return std::max<u64>(8, range / 16); }

  // All values are below `range`, and the rare ones below `row_range`. A common value that is not
  // has no row: with a rare one it can only give another such. Its candidate is found the slow way.
  Candidates(const PairRules& rules, Rarity rarity, u64 range, u64 row_range)
      : rules_(rules),
        rarity_(rarity),
        range_(range),
        row_range_(row_range),
        row_bytes_(row_bytes(row_range)),
        dropped_(static_cast<u32>(lowest_bit_index(rarity.mask))),
        middle_(buckets()),
        far_(std::max<u64>(1, row_range / 2 / kBandValues)) {}

  // Takes in the values that it has not seen yet, all of which are final.
  void catch_up(const Sequence& values);

  // Writes candidates after the values, up to heap `end` or the first that is out of range, and
  // returns where they end. Leaves the size of `values` alone.
  u64 propose(const Sequence& values, u64 end, const Job& job);

  // The first `count` heaps, proposed or not, are final and hold no new rare one.
  void accept(u64 count) {
    seen_ = count;
    rows_end_ = std::min(rows_end_, count);
    bands_end_ = std::min(bands_end_, count);
  }

  u64 row_range() const { return row_range_; }
  u64 rare_heaps() const { return rare_heaps_; }

 private:
  using Buckets = std::vector<std::vector<RowSource>>;  // by the flips of bits and of blocks

  struct Near {
    u32 distance;
    u32 slot;
  };

  static constexpr u64 kRound = 256;  // heaps
  static constexpr u64 kMargin = 4 * kRound;

  u64 buckets() const { return 8 * std::max<u64>(1, row_bytes_ / 16); }
  u64 batch() const { return kPieceBytes / row_bytes_; }
  u32 slot_of(u32 value) const {
    return (value >> 1 & ~0U << dropped_) | (value & ~(~0U << dropped_));
  }
  bool has_row(u32 value, u64 heap) const {
    return value < row_range_ && !rarity_.is_rare(value, heap);
  }
  u32 value_of(u32 slot, u64 heap) const;
  u8* row(u64 heap) const { return &rows_[(heap - origin_ + kMargin) * row_bytes_]; }

  u8* places(u64 band, u64 heap) const {
    return &places_[band * pitch_ + heap - band_origin_ + kMargin];
  }

  void add_rare_part(u64 heap, u32 value);
  void prepare_rows(const Sequence& values, u64 end);
  void prepare_bands(const Sequence& values, u64 end, const Job& job);
  void extend_bands(const Sequence& values, u64 end);
  void gather_far(u64 band, u64 first, u64 end);
  void gather_middle(u64 heap, u8* out) const;

  template <class T>
  u32 large_candidate(const T* values, u64 heap);

  template <class T>
  u64 finish_round(T* values, u64 first, u64 end, u8* options);

  const PairRules& rules_;
  Rarity rarity_;
  u64 range_;
  u64 row_range_;
  u64 row_bytes_;
  u32 dropped_;

  std::vector<Near> all_;
  std::vector<Near> near_;
  Buckets middle_;
  std::vector<std::vector<BandSource>> far_;  // by the flip of bands
  u64 far_count_ = 0;
  u64 rare_heaps_ = 0;
  u64 reach_ = 0;  // the longest distance
  u64 seen_ = 1;   // heap 0 is never a part

  Buffer<u8> rows_;  // of the heaps from origin_ on, after a margin of empty ones
  u64 origin_ = 0;
  u64 rows_end_ = 0;

  Buffer<u8> places_;  // likewise, band after band
  u64 pitch_ = 0;
  u64 band_origin_ = 0;
  u64 bands_end_ = 0;
  std::vector<u64> band_ends_ = std::vector<u64>(far_.size());  // no heap from there on is in it
  std::vector<u64> live_bands_;  // that have a heap within reach of the next round

  Buffer<u8> far_options_ = Buffer<u8>(kRound * row_bytes_);  // of the next round, byte after byte
  Buffer<u8> options_ = Buffer<u8>(kRound * row_bytes_);      // of this one, in rows
};

}  // namespace retronim::sequence
