// Reads single positions of a table in any order, and keeps the chunks that it returns to.
//
// If those outgrow their memory, a chunk could be decoded for each value. So once decoding again
// costs more than the look-ups that it serves, the chunks are unpacked into a file, and the memory
// keeps small pages of that. At worst, a look-up then costs one short read.
#pragma once

#include <deque>

#include "solver/study/formula.hpp"
#include "solver/study/p_list.hpp"
#include "solver/study/unpacked_chunks.hpp"

namespace retronim {

// Where the space has that position, in whatever order or form. Else nothing. In a space that has
// no indices, only that counts.
std::optional<Index> index_in(const Problem& problem, PositionView position);

// The chunks that any cursor holds, so that threads share them. The table must outlive it.
class ChunkCache {
 public:
  // `memory` is for all cursors together.
  ChunkCache(const Table& table, u64 memory, Job job);

  const Table& table() const { return table_; }

 private:
  friend class TableCursor;

  // `served` are the cursor's look-ups since its last call.
  std::shared_ptr<const Block> load(u64 chunk, u64 served);
  std::shared_ptr<const Block> decode(u64 chunk) const;
  void read_page(u64 chunk, u64 page, u64* words);

  struct Chunk {
    std::weak_ptr<const Block> held;
    bool was_decoded = false;
    std::atomic<bool> is_unpacked = false;
  };

  const Table& table_;
  Job job_;
  u64 chunk_bytes_ = 256;
  u64 most_held_ = 0;  // by one cursor
  std::vector<Chunk> chunks_;
  std::array<std::mutex, 256> mutexes_;
  std::atomic<i64> credit_ = 0;  // the bytes that may still be decoded again
  std::mutex unpacking_;
  std::unique_ptr<UnpackedChunks> unpacked_;
  std::atomic<bool> has_pages_ = false;  // whether that is set
};

// Serves one thread at a time.
class TableCursor {
 public:
  explicit TableCursor(std::shared_ptr<ChunkCache> cache);
  TableCursor(const Table& table, const Job& job)
      : TableCursor(std::make_shared<ChunkCache>(table, job.memory / 4, job)) {}

  // Nothing if the game leaves the position out. A sparse table takes only the second.
  std::optional<Value> at(Index index);

  std::optional<Value> find(PositionView position) {
    if (listed_) return find_listed(position);
    const auto index = index_in(problem_, position);
    return index ? at(*index) : std::nullopt;
  }

 private:
  std::optional<Value> find_listed(PositionView position);
  const Block& chunk_with(Index index);
  const u64* page_with(u64 chunk, u64 page);

  std::shared_ptr<ChunkCache> cache_;
  const Problem& problem_;
  std::optional<PList::Cursor> listed_;  // of a sparse table, which needs nothing below
  Position ascending_;
  const ChunkLayout* layout_ = nullptr;
  std::vector<const Block*> places_;  // of each chunk, while it is held
  std::vector<bool> was_held_;
  std::deque<std::shared_ptr<const Block>> held_;  // the oldest first
  u64 room_ = 2;
  const Block* last_ = nullptr;
  u64 served_ = 0;
  std::vector<u64> pages_;  // in each slot, the number of a page plus one, and then its words
  u64 slots_ = 0;
};

// Lets a formula read the table, which must outlive it, in that much memory.
Lookup lookup_in(const Table& table, std::string name, u64 memory, const Job& job);

}  // namespace retronim
