#include "solver/study/p_list.hpp"

#include <utility>

namespace retronim {

PList::PList(u64 size, PositionList firsts, Loader load, u64 memory)
    : size_(size),
      firsts_(std::move(firsts)),
      load_(std::move(load)),
      most_kept_(memory / (sizeof(u64) * kChunk * heaps())),
      slots_(chunks()) {}

u64 PList::chunk_for(PositionView position) const {
  return last_passing(chunks(), [&](u64 number) { return firsts_.compare(number, position) <= 0; });
}

// It makes more room only on finding that it gave a chunk up too early.
std::shared_ptr<const PositionList> PList::chunk(u64 number) const {
  std::unique_lock lock(mutex_);
  if (auto held = slots_[number].held.lock()) return held;
  if (std::exchange(slots_[number].was_read, true)) room_ += 2;
  lock.unlock();
  const std::shared_ptr<PositionList> fresh = spare_.borrow();
  load_(number, *fresh);
  lock.lock();
  slots_[number].held = kept_.emplace_back(fresh);
  if (kept_.size() > std::min(room_, most_kept_)) kept_.pop_front();
  return fresh;
}

const PositionList& PList::Cursor::hold(u64 number) {
  if (number != number_) held_ = list_.chunk(number);
  number_ = number;
  return *held_;
}

u64 PList::Cursor::count_below(PositionView position) {
  if (list_.size() == 0) return 0;
  const u64 number = list_.chunk_for(position);
  return number * kChunk + hold(number).count_below(position);
}

bool PList::Cursor::contains(PositionView position) {
  if (list_.size() == 0) return false;
  const PositionList& chunk = hold(list_.chunk_for(position));
  const u64 place = chunk.count_below(position);
  return place < chunk.size() && chunk.compare(place, position) == 0;
}

}  // namespace retronim
