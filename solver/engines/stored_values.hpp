// The values of a whole space, for engines that keep them all. Each array is as narrow as a bound
// on its values allows, and only those that the task needs exist.
#pragma once

#include <algorithm>

#include "solver/engines/engine.hpp"
#include "solver/engines/score.hpp"
#include "solver/ranks/transfer.hpp"
#include "solver/support/buffer.hpp"

namespace retronim {

class StoredValues {
 public:
  // If only outcomes are asked for, they take a bit each where `pack_outcomes`, else a byte.
  StoredValues(u64 size, const Columns& columns, u64 most_options, u64 longest_game,
               bool pack_outcomes);

  u64 bits_per_position() const { return widths_.outcome + widths_.grundy + widths_.remoteness; }
  u64 memory() const;
  u64 largest_possible(Column column) const { return largest_[column]; }
  void allocate();

  // In bits; 0 if there is no such array. The remoteness array holds scores.
  unsigned width(Column column) const { return widths_[column]; }

  template <class T>
  T* array(Column column) const {
    return reinterpret_cast<T*>(arrays_[column].data());
  }

  // Stores whichever of these it has an array for. Outcomes must not be packed.
  void set(Index index, u32 grundy, u32 score) const {
    assert(index < size_ && widths_.outcome != 1);
    const auto put = [&](Column column, u32 value) {
      if (widths_[column] == 0) return;
      with_type_of_width(widths_[column],
                         [&]<class T>(T) { array<T>(column)[index] = static_cast<T>(value); });
    };
    put(Column::Outcome, Score<u32>::is_p(score) ? 1 : 0);
    put(Column::Grundy, grundy);
    put(Column::Remoteness, score);  // a narrower score is the low bits of a wider one
  }

  void read(Column column, Index first, u64 count, Values& out) const;
  Solved solved_below(Index end) const;

  // Adds the bits that hold some positions' values, one range for each array.
  void list_bits(IndexRange positions, BitRanges& ranges) const;

  // Of the positions below `end`.
  void checkpoint(Archive& archive, Index end);

 private:
  u64 size_;
  PerColumn<u64> largest_;
  PerColumn<unsigned> widths_;
  PerColumn<Buffer<u8>> arrays_;
};

}  // namespace retronim
