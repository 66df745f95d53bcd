// The vectorised inner loops of the sieves for subtraction games.
#pragma once

#include <array>

#include "solver/engines/sequence/kernels.hpp"

namespace retronim::sequence {

// ORs into out[0, bytes) the bytes at `from - back[i]` for each i. `bytes` is a multiple of 64.
void or_earlier(const u8* from, std::span<const u32> back, u64 bytes, u64* out);

// ORs into out[0, words) the bits of `from`, starting at bit `shift` < 8.
void or_shifted(const u64* from, unsigned shift, u64 words, u64* out);

// Goes through a piece's bits that are not `struck`. Each is `chosen`, and strikes out others: bit
// i those of the kPieceWords words from near[i % 64], counted from its own word.
void sieve_piece(const u64* struck, const u64* near, u64* chosen);

using TileBits = std::array<u64, kTileHeaps / 64>;

// Adds to `count` heaps, whole tiles, the options that lie each amount before their own `places`.
void mark_options(const u8* places, std::span<const u64> amounts, u64 count, BandOptions options);

// Gives each `free` heap of a tile the least value of the band that no option has, if there is one,
// in `places` and, from `least` up, in `values`. near[i] are the heaps of the tile that can move to
// i.
void settle_tile(BandOptions options, std::span<const TileBits> near, u32 least, u64* free,
                 u8* places, u32* values);

}  // namespace retronim::sequence
