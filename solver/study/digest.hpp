// The digest of a table. It depends on the values in index order and on nothing else.
//
// THE RULE IS PERMANENT: papers quote digests. docs/format.md states it, with a program that the
// tests run. Blocks are hashed apart and the hashes added, so they may come in any order.
#pragma once

#include <string>

#include "solver/values/values.hpp"

namespace retronim {

inline constexpr u64 kDigestBlock = u64{1} << 16;

// The hash of block number `block`, which is values[first, first + count).
u128 hash_block(const Values& values, u64 first, u64 count, u64 block, Values& scratch);

// The digest of a column of `size` values, from the sum of its blocks' hashes.
std::string column_digest(u128 sum, u64 size);

// The table's digest, from those of its columns. A column that it lacks has an empty one.
std::string table_digest(const PerColumn<std::string>& digests);

// The same two for a sparse table: of one heap in a block of its P-positions, and of them all.
u128 hash_entries(std::span<const u64> entries, u64 block, size_t heap);
std::string list_digest(u128 sum, u64 size, size_t heaps);

// XXH3-128 of any bytes, as 32 hexadecimal digits.
std::string hash_text(std::string_view bytes);

// XXH3-64, for the checksums of work files.
u64 checksum(std::span<const u8> bytes, u64 seed = 0);

}  // namespace retronim
