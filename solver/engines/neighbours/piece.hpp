// A piece of a row, with the places of all that its positions gain and lose. No value is looked at,
// so this is the same for every kind of value, and a position may need the one before it.
#pragma once

#include "solver/engines/neighbours/plan.hpp"

namespace retronim::neighbours {

// A short list of places for each position of a piece.
class PlaceLists {
 public:
  void clear(u64 positions) {
    pitch_ = positions;
    counts_.assign(positions, 0);
  }

  void add(u64 offset, Index place) {
    const u64 at = counts_[offset]++ * pitch_ + offset;
    if (at >= places_.size()) places_.resize(at + 2 * pitch_);
    places_[at] = place;
  }

  template <class Visit>
  [[gnu::always_inline]] void for_each(u64 offset, const Visit& visit) const {
    const Index* place = places_.data() + offset;
    for (u32 left = counts_[offset]; left > 0; --left, place += pitch_) visit(*place);
  }

 private:
  u64 pitch_ = 0;
  std::vector<u32> counts_;
  std::vector<Index> places_;  // the first of each list, then the second of each, ..
};

// A part at the positions [first, first + count) of the piece. Its own offsets start there.
struct PartInPiece {
  const moves::Part* part;
  size_t number;
  u64 first;
  u64 count;
  moves::Range before;  // as in Part
  u64 place;
  std::vector<u64> lines;  // the number of each position's, before the remainder of its place
  PlaceLists gained;
  PlaceLists lost;
};

class Piece {
 public:
  // It is at most so long, so that the lists stay small.
  static u64 longest(const SectorPlan& sector) {
    return static_cast<u64>(std::clamp(65536 / (sector.differences.widest + 1), 1.0, 256.0));
  }

  void lay_out(const Plan& plan, size_t in_sector, const Point& start, u64 positions);

  // Puts the position at that offset in the place of the coordinates.
  void locate(u64 offset, moves::Assignment& at) const {
    for (size_t i = 0; i < kMaxHeaps; ++i) at[i] = first_[i] + static_cast<i64>(offset) * row_[i];
  }

  std::span<const PartInPiece> parts() const { return std::span(parts_).first(part_count_); }

  size_t sector = 0;
  std::vector<Index> places;  // of its own positions
  PlaceLists singles;         // the options that are in no part

 private:
  void gather(const Plan& plan, const moves::Options& options, moves::Assignment& at,
              PlaceLists& lists) const;

  Point first_{};
  const i64* row_ = nullptr;
  std::vector<PartInPiece> parts_;  // those that have options here, and spare ones
  size_t part_count_ = 0;
};

}  // namespace retronim::neighbours
