// A hash table in one array, for the memos of searches: it only grows, and a checkpoint can hold
// it.
#pragma once

#include <optional>
#include <utility>
#include <vector>

#include "solver/support/archive.hpp"

namespace retronim {

constexpr u64 mix_bits(u64 bits) {
  bits *= 0x9E37'79B9'7F4A'7C15;
  return bits ^ bits >> 32;
}

// From keys of 64 or 128 bits, which are never 0, to numbers.
template <class Key>
class FlatMap {
 public:
  std::optional<u32> find(Key key) const {
    const Slot& slot = slots_[place_of(key)];
    return slot.key == 0 ? std::nullopt : std::optional(u32{slot.value});
  }

  // The key must be new. Returns `value`.
  u32 add(Key key, u32 value) {
    if (4 * ++size_ > 3 * slots_.size()) {
      for (const Slot& slot : std::exchange(slots_, std::vector<Slot>(2 * slots_.size()))) {
        if (slot.key != 0) slots_[place_of(slot.key)] = slot;
      }
    }
    slots_[place_of(key)] = {key, value};
    return value;
  }

  u64 size() const { return size_; }

  // Its peak during the next growth.
  u64 bytes() const { return 3 * slots_.size() * sizeof(Slot); }

  void checkpoint(Archive& archive) {
    archive.value(size_);
    archive.list(slots_);
  }

 private:
  struct [[gnu::packed]] Slot {
    Key key = 0;
    u32 value = 0;
  };

  size_t place_of(Key key) const {
    const size_t mask = slots_.size() - 1;
    size_t place =
        mix_bits(mix_bits(static_cast<u64>(key)) + static_cast<u64>(u128{key} >> 64)) & mask;
    while (slots_[place].key != 0 && slots_[place].key != key) place = (place + 1) & mask;
    return place;
  }

  std::vector<Slot> slots_ = std::vector<Slot>(256);
  u64 size_ = 0;
};

}  // namespace retronim
