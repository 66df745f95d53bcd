// A long list of positions in lexicographic order, whose chunks are fetched as they are needed.
#pragma once

#include <deque>
#include <mutex>

#include "solver/spaces/position_list.hpp"
#include "solver/support/parallel.hpp"

namespace retronim {

// Any thread may call any function.
class PList {
 public:
  // The digest has the same blocks, and its rule is permanent.
  static constexpr u64 kChunk = u64{1} << 16;

  using Loader = std::function<void(u64 chunk, PositionList& out)>;

  // `firsts` has the first position of each chunk. Those that are read again are kept, within
  // `memory`.
  PList(u64 size, PositionList firsts, Loader load, u64 memory);

  u64 size() const { return size_; }
  u64 chunks() const { return firsts_.size(); }
  size_t heaps() const { return firsts_.heaps(); }
  const PositionList& firsts() const { return firsts_; }

  // The one chunk in which the list could have that position. It must not be empty.
  u64 chunk_for(PositionView position) const;

  // Neither this nor a cursor may outlive the list.
  std::shared_ptr<const PositionList> chunk(u64 number) const;

  // Serves one thread at a time, and is quickest within the chunk that it read last.
  class Cursor {
   public:
    explicit Cursor(const PList* list) : list_(*list) {}

    void get(u64 i, Position& position) { hold(i / kChunk).get(i % kChunk, position); }
    u64 count_below(PositionView position);
    bool contains(PositionView position);

   private:
    const PositionList& hold(u64 number);

    const PList& list_;
    u64 number_ = kHuge;
    std::shared_ptr<const PositionList> held_;
  };

 private:
  struct Slot {
    std::weak_ptr<const PositionList> held;
    bool was_read = false;
  };

  u64 size_;
  PositionList firsts_;
  Loader load_;
  u64 most_kept_;
  Pool<PositionList> spare_;
  mutable std::mutex mutex_;  // guards those below
  mutable std::vector<Slot> slots_;
  mutable std::deque<std::shared_ptr<const PositionList>> kept_;  // the oldest first
  mutable u64 room_ = 2;
};

}  // namespace retronim
