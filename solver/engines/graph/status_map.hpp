// The status of each position of a space, in two bits.
#pragma once

#include "solver/support/buffer.hpp"
#include "solver/values/ending.hpp"

namespace retronim {

class StatusMap {
 public:
  static u64 memory(u64 size) { return size / 4 + 8; }

  StatusMap() = default;
  explicit StatusMap(u64 size) : words_(words_for(2 * size)) {}

  PositionStatus operator[](Index index) const {
    return static_cast<PositionStatus>(words_[index / 32] >> index % 32 * 2 & 3);
  }

  // Once for each position. Threads must keep to multiples of 32.
  void set(Index index, PositionStatus status) const {
    words_[index / 32] |= static_cast<u64>(status) << index % 32 * 2;
  }

 private:
  Buffer<u64> words_;
};

}  // namespace retronim
