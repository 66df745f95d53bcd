// Chunks of a table, uncompressed in a temporary file, so that a few values can be read alone.
//
// A chunk is cut into pages of a few hundred bytes. Each has all columns of its positions:
//
//   | 64 outcomes, 8 bytes | 64 Grundy values, 128 bytes |   at widths of 1 and 16 bits
//
// Position 200 of chunk 3 is then entry 8 of page 3 * (pages in a chunk) + 3.
#pragma once

#include "solver/study/table.hpp"

namespace retronim {

// Any thread may call any function. The file has no name, so it goes however the process ends.
class UnpackedChunks {
 public:
  struct Place {
    u64 page;
    u64 entry;
  };

  // The table must outlive it.
  explicit UnpackedChunks(const Table& table);
  UnpackedChunks(const UnpackedChunks&) = delete;
  ~UnpackedChunks();

  u64 page_words() const { return page_words_; }

  // `offset` counts from the start of the chunk.
  Place place(u64 chunk, u64 offset) const {
    return {chunk * pages_per_chunk_ + (offset >> page_shift_),
            offset & ((u64{1} << page_shift_) - 1)};
  }

  // kMissing if the table lacks the column.
  u32 value(const u64* page, u64 entry, Column column) const {
    const u64 width = widths_[column];
    if (width == 0) return kMissing;
    const u64 word = page[starts_[column] + entry * width / 64];
    return static_cast<u32>((word >> (entry * width % 64)) & ((u64{1} << width) - 1));
  }

  void write(u64 chunk, const Block& block) const;

  // Its chunk must have been written.
  void read(u64 page, u64* words) const;

 private:
  [[noreturn]] void fail() const;

  const Table& table_;
  PerColumn<u64> widths_;
  PerColumn<u64> starts_;  // in words, within a page
  u64 page_shift_ = 6;     // a page has 2 to this power positions
  u64 page_words_ = 0;
  u64 pages_per_chunk_;
  std::string folder_;
  int descriptor_;
};

}  // namespace retronim
