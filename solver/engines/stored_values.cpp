#include "solver/engines/stored_values.hpp"

#include "solver/support/errors.hpp"

namespace retronim {

StoredValues::StoredValues(u64 size, const Columns& columns, u64 most_options, u64 longest_game,
                           bool pack_outcomes)
    : size_(size),
      largest_{1, std::max<u64>(1, std::min(most_options, longest_game + 1)), longest_game} {
  for (const Column column : listed(columns)) check_value_bound(column, largest_[column]);
  if (columns.grundy) widths_.grundy = width_for(Column::Grundy, largest_.grundy);
  if (columns.remoteness) widths_.remoteness = longest_game <= Score<u16>::kLongestGame ? 16 : 32;
  if (!columns.grundy && !columns.remoteness) widths_.outcome = pack_outcomes ? 1 : 8;
}

u64 StoredValues::memory() const { return divide_up(size_ * bits_per_position(), 8); }

void StoredValues::allocate() {
  for (const Column column : kColumns)
    arrays_[column] = Buffer<u8>::touched(8 * words_for(size_ * widths_[column]));
}

void StoredValues::read(Column column, Index first, u64 count, Values& out) const {
  assert(first + count <= size_);
  if (widths_.outcome == 1) {
    out.reset(1, count);
    append_bits(out.bits(), 0, array<u64>(column), first, count);
  } else if (widths_.outcome == 8) {
    pack_matches<u8>(array<u8>(column) + first, count, 1, 1, out);
  } else if (column == Column::Remoteness || widths_.grundy == 0) {
    with_type_of_width(widths_.remoteness, [&]<class T>(T) {
      Score<T>::read(array<T>(Column::Remoteness) + first, count, column, out);
    });
  } else {
    with_type_of_width(widths_.grundy, [&]<class T>(T) {
      read_grundy(array<T>(Column::Grundy) + first, count, column, out);
    });
  }
}

Solved StoredValues::solved_below(Index end) const {
  return {end, [this](Column column, Index first, u64 count, Values& out) {
            read(column, first, count, out);
          }};
}

void StoredValues::list_bits(IndexRange positions, BitRanges& ranges) const {
  for (const Column column : kColumns) {
    if (widths_[column] == 0) continue;
    ranges.push_back(
        BitRange::of(arrays_[column].data(), widths_[column], positions.first, positions.size()));
  }
}

void StoredValues::checkpoint(Archive& archive, Index end) {
  for (const Column column : kColumns) {
    archive.array(arrays_[column].data(), divide_up(end * widths_[column], 8));
  }
}

}  // namespace retronim
