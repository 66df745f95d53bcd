// The vectorised inner loops of the methods for splitting games.
#pragma once

#include <span>

#include "solver/engines/sequence/sequence.hpp"

namespace retronim::sequence {

// The kernels on arrays work in whole pieces of this many bytes.
inline constexpr u64 kPieceBytes = 256;
inline constexpr u64 kPieceWords = kPieceBytes / 8;

// Rows of one-hot bits, which lie `back` bytes before those being made.
struct RowSource {
  u32 back;
  u32 byte_flip;  // below 16: byte i of a row goes to byte i XOR this
};

inline constexpr u64 kMostRowBytes = 32 * kPieceBytes;

// ORs `bytes` of each source into `out`, with bit i of each byte moved to bit i XOR `bit_flip`, and
// 16-byte block i to block i XOR `block_flip`.
void or_flipped_rows(const u8* rows, std::span<const RowSource> sources, u32 bit_flip,
                     u32 block_flip, u64 bytes, u8* out);

// Clears in needed[0, words) the bits that are set in `bits` from any of the bit positions
// `offsets[i]` on. Stops once none is left, and returns whether that happened. `words` is a
// multiple of 8. It is three times faster if all offsets are `whole_bytes`.
bool clear_witnessed(const u64* bits, std::span<const u32> offsets, bool whole_bytes, u64* needed,
                     u64 words);

// Sets bit i of `out` to whether values[first + i] > limit, for i below 64 * words.
void mark_above(const Sequence& values, u64 first, u64 words, u32 limit, u64* out);

// The first part in [first, end) for which values[part] XOR values[rest - part] is `wanted`, or
// `end`.
u64 find_split(const Sequence& values, u64 rest, u64 first, u64 end, u32 wanted);

// Sets seen[values[part] XOR values[rest - part]] to 1 for each part in [first, end).
void mark_splits(const Sequence& values, u64 rest, u64 first, u64 end, u8* seen);

}  // namespace retronim::sequence
