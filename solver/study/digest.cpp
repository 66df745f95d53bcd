#include "solver/study/digest.hpp"

#include <xxhash.h>
#ifdef RETRONIM_XXHASH_DISPATCH
#include <xxh_x86dispatch.h>  // the same hashes, on the widest vectors that the machine has
#endif

#include "solver/support/format.hpp"
#include "solver/values/kernels.hpp"

namespace retronim {

u128 hash_block(const Values& values, u64 first, u64 count, u64 block, Values& scratch) {
  const unsigned width = values.width() == 1 ? 1 : width_for(largest_value(values, first, count));
  std::span<const u8> bytes;
  if (width == values.width() && (first * width) % 8 == 0 && (count * width) % 8 == 0) {
    bytes = values.bytes().subspan(first * width / 8, count * width / 8);
  } else {
    convert(values, first, count, width, scratch);
    bytes = scratch.bytes();
  }
  const XXH128_hash_t hash = XXH3_128bits_withSeed(bytes.data(), bytes.size(), block * 64 + width);
  return u128{hash.high64} << 64 | hash.low64;
}

std::string column_digest(u128 sum, u64 size) {
  const std::array<u64, 3> words = {static_cast<u64>(sum), static_cast<u64>(sum >> 64), size};
  return hash_text({reinterpret_cast<const char*>(words.data()), sizeof words});
}

std::string table_digest(const PerColumn<std::string>& digests) {
  std::string lines;
  for (const Column column : kColumns) {
    if (!digests[column].empty()) lines += fmt::format("{}={}\n", name_of(column), digests[column]);
  }
  return hash_text(lines);
}

u128 hash_entries(std::span<const u64> entries, u64 block, size_t heap) {
  const XXH128_hash_t hash =
      XXH3_128bits_withSeed(entries.data(), entries.size_bytes(), block * 64 + heap);
  return u128{hash.high64} << 64 | hash.low64;
}

std::string list_digest(u128 sum, u64 size, size_t heaps) {
  const std::array<u64, 4> words = {static_cast<u64>(sum), static_cast<u64>(sum >> 64), size,
                                    heaps};
  return hash_text({reinterpret_cast<const char*>(words.data()), sizeof words});
}

std::string hash_text(std::string_view bytes) {
  const XXH128_hash_t hash = XXH3_128bits(bytes.data(), bytes.size());
  return fmt::format("{:016x}{:016x}", hash.high64, hash.low64);
}

u64 checksum(std::span<const u8> bytes, u64 seed) {
  return XXH3_64bits_withSeed(bytes.data(), bytes.size(), seed);
}

}  // namespace retronim
