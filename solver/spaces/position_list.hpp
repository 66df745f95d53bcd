// Positions of one length, with a column for each heap.
#pragma once

#include "solver/spaces/space.hpp"

namespace retronim {

class PositionList {
 public:
  // Keeps the entries that still fit. The storage stays from one use to the next.
  void resize(size_t heaps, u64 size) {
    columns_.resize(heaps);
    for (Position& column : columns_) column.resize(std::max<u64>(column.size(), size));
    size_ = size;
  }

  size_t heaps() const { return columns_.size(); }
  u64 size() const { return size_; }
  std::span<u64> column(size_t heap) { return {columns_[heap].data(), size_}; }
  std::span<const u64> column(size_t heap) const { return {columns_[heap].data(), size_}; }

  void get(u64 i, Position& position) const {
    position.resize(heaps());
    for (size_t heap = 0; heap < heaps(); ++heap) position[heap] = columns_[heap][i];
  }

  void set(u64 i, PositionView position) {
    for (size_t heap = 0; heap < heaps(); ++heap) columns_[heap][i] = position[heap];
  }

  void push_back(PositionView position) {
    resize(position.size(), size_ + 1);
    set(size_ - 1, position);
  }

  // Below 0 if the one at i comes first lexicographically, and 0 if they are equal.
  int compare(u64 i, PositionView position) const {
    size_t heap = 0;
    while (heap + 1 < heaps() && columns_[heap][i] == position[heap]) ++heap;
    return (columns_[heap][i] > position[heap] ? 1 : 0) -
           (columns_[heap][i] < position[heap] ? 1 : 0);
  }

  // How many come before that position, in a list that ascends.
  u64 count_below(PositionView position) const {
    return last_passing(size_ + 1, [&](u64 count) { return compare(count - 1, position) < 0; });
  }

 private:
  std::vector<Position> columns_;
  u64 size_ = 0;
};

}  // namespace retronim
