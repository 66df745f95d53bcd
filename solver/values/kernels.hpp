// Vectorised passes over runs of values. Highway picks the instruction set at run time.
#pragma once

#include <vector>

#include "solver/values/values.hpp"

namespace retronim {

// The largest of values[first, first + count), kMissing included; 0 if there are none.
u32 largest_value(const Values& values, u64 first, u64 count);

// The largest value that is not kMissing; 0 if there is none.
u32 largest_present(const Values& values);

u64 count_equal(const Values& values, u32 wanted);

// Copies from[first, first + count) at another width. Values that do not fit lose their high bits,
// so kMissing becomes the largest number of the new width.
void convert(const Values& from, u64 first, u64 count, unsigned width, Values& to);

// Sets bit i of `out` to whether (values[i] & mask) == wanted. T is u8, u16 or u32.
template <class T>
void pack_matches(const T* values, u64 count, T mask, T wanted, Values& out);

// Turns Grundy values into the values of `column`: themselves, or outcomes.
template <class T>
void read_grundy(const T* values, u64 count, Column column, Values& out) {
  if (column == Column::Outcome) return pack_matches<T>(values, count, T(kAllBits), 0, out);
  std::copy_n(values, count, out.reset_as<T>(count));
}

// Gives the positions for which `is_absent(i)` holds the value of one that the game leaves out.
template <class IsAbsent>
void mark_absent(Column column, Values& values, const IsAbsent& is_absent) {
  Values narrow;
  std::swap(narrow, values);
  convert(narrow, 0, narrow.size(), column == Column::Outcome ? 8 : 32, values);
  const auto mark = [&]<class T>(T absent) {
    T* all = values.as<T>();
    for (u64 i = 0, count = narrow.size(); i < count; ++i) all[i] = is_absent(i) ? absent : all[i];
  };
  column == Column::Outcome ? mark(static_cast<u8>(Outcome::NotAPosition)) : mark(kMissing);
}

// Whether the first `count` of `values`, from `first` on, equal `expected`.
bool equal_values(const Values& values, u64 first, const u32* expected, u64 count);

// Reverses the order of the bits in each byte.
void reverse_bits(const u8* from, u64 count, u8* to);

// The instruction sets that this build has kernels for and this machine can run, best first.
std::vector<i64> vector_targets();

// Makes all kernels use one of vector_targets(), or the best again for 0. For tests.
void force_vector_target(i64 target);

// to[i] = least + (from[i] >> shift & mask)
void extract_field(std::span<const u64> from, unsigned shift, u64 mask, u64 least, u64* to);

// to[i] = from[i] >> shift & 255
void extract_byte(std::span<const u64> from, unsigned shift, u8* to);

// Lists the offsets of the outcomes that are P.
void list_p_positions(const Values& outcomes, std::vector<u32>& offsets);

}  // namespace retronim
