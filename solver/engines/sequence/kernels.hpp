// The vectorised inner loops of the methods for splitting games.
#pragma once

#include <span>

#include "solver/engines/sequence/sequence.hpp"

namespace retronim::sequence {

// The kernels on arrays work in whole pieces of this many bytes.
inline constexpr u64 kPieceBytes = 256;
inline constexpr u64 kPieceWords = kPieceBytes / 8;

// Values may be held in *bands* of 16, each with a byte for each heap: the value's place in the
// band, if it is there. One vector load of those and two byte look-ups mark an option of many heaps
// at once. That takes half the loads of a bit for each value, and loads are the limit.
inline constexpr u32 kBandValues = 16;
inline constexpr u8 kOutsideBand = 0x80;  // a byte look-up gives 0 for it
inline constexpr u64 kTileHeaps = 128;    // the kernels on bands work in whole tiles

// For consecutive heaps, a bit for each value of a band that is among the options.
struct BandOptions {
  u8* low;   // values 0..7
  u8* high;  // 8..15
};

struct BandSource {
  u32 distance;
  u32 flip;  // below 16: place i counts as i XOR this
};

// Adds to a tile the options that lie at each source's distance before its own `places`.
void mark_flipped(const u8* places, std::span<const BandSource> sources, BandOptions options);

// Turns `lines` lines of `length` bytes into `length` rows of `lines` bytes. Both are powers of
// two, and the length is at least 16. `from` is overwritten.
void transpose(u8* from, u64 lines, u64 length, u8* rows);

// Rows of one-hot bits, which lie `back` bytes before those being made.
struct RowSource {
  u32 back;
  u32 byte_flip;  // below 16: byte i of a row goes to byte i XOR this
};

// ORs a piece of each source into `out`, with bit i of each byte moved to bit i XOR `bit_flip`, and
// 16-byte block i to block i XOR `block_flip`.
void or_flipped_rows(const u8* rows, std::span<const RowSource> sources, u32 bit_flip,
                     u32 block_flip, u8* out);

inline constexpr u64 kWitnessWords = 16;

// Clears in needed[0, words) the bits that are set in `bits` from any of the bit positions
// `offsets[i]` on. Stops once none is left, and returns whether that happened. `words` is a
// multiple of kWitnessWords. It is three times faster if all offsets are `whole_bytes`.
bool clear_witnessed(const u64* bits, std::span<const u32> offsets, bool whole_bytes, u64* needed,
                     u64 words);

// Sets bit i of `out` to whether values[first + i] > limit, for i below 64 * words.
void mark_above(const Sequence& values, u64 first, u64 words, u32 limit, u64* out);

// The first part in [first, end) for which values[part] XOR values[rest - part] is `wanted`, or
// `end`.
u64 find_split(const Sequence& values, u64 rest, u64 first, u64 end, u32 wanted);

// Sets seen[values[part] XOR values[rest - part]] to 1 for each part in [first, end).
void mark_splits(const Sequence& values, u64 rest, u64 first, u64 end, u8* seen);

// Writes those XORs to `out`, which is as wide as the values, from number `at` on.
void list_splits(const Sequence& values, u64 rest, u64 first, u64 end, Values& out, u64 at);

// The least value from `least` on that is neither `seen` nor in the list. `seen` has room for all
// that are in the list, and is told of the first `marked` of them.
u32 least_missing(const Values& list, u64 marked, u32 least, std::span<u8> seen);

}  // namespace retronim::sequence
