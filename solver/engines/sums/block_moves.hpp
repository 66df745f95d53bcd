// The moves from all positions of one block of the sums engine.
#pragma once

#include <array>

#include "solver/engines/sums/tails.hpp"

namespace retronim {

// One option of one heap. Its parts lie in a shared pool, ascending.
struct HeapMove {
  u32 first_part;
  u16 parts;
  u16 small_parts;  // how many go to the tail
  u16 small_total;
  u16 removed;
};

struct HeapMoves {
  std::vector<std::vector<HeapMove>> by_heap;
  std::vector<u16> pool;
  bool keep_total = false;  // some remove nothing
};

// The options of several positions of a block by one move: tail from(i) leads to the index to(i).
template <class From, class To>
struct Arrows {
  u64 count;
  From from;
  To to;
};

template <class From, class To>
Arrows(u64, From, To) -> Arrows<From, To>;

class BlockMoves {
 public:
  BlockMoves(const Sums& space, const Tails& tails, const HeapMoves& moves)
      : space_(space), tails_(tails), moves_(moves) {}

  // Moves to the block that holds `index`.
  void seek(Index index) {
    total_ = tail_total_ = space_.total_at(index);
    head_.clear();
    space_.partitions().for_each_part(total_, index - space_.start(total_), tails_.largest_heap(),
                                      [&](u64 heap) {
                                        head_.push_back(heap);
                                        tail_total_ -= heap;
                                      });
    std::ranges::reverse(head_);
    first_ = first_of(tail_total_, total_, head_.size(), {});
  }

  Index first() const { return first_; }
  u64 size() const { return tails_.count(tail_total_); }

  // A move that removes nothing lowers this, unless it stays within the block.
  u64 head_tier() const { return total_ - tail_total_ - head_.size(); }

  bool head_can_move() const {
    return std::ranges::any_of(head_, [&](u64 heap) { return !moves_.by_heap[heap].empty(); });
  }

  // Calls `visit(tail)` for each tail that has a move, perhaps several times.
  template <class Visit>
  void for_each_movable_tail(const Visit& visit) const {
    for (u64 heap = 1; heap <= std::min(tails_.largest_heap(), tail_total_); ++heap) {
      if (moves_.by_heap[heap].empty()) continue;
      const u64 others = tail_total_ - heap;
      for (u64 i = 0; i < tails_.count(others); ++i) visit(tails_.with(heap, others)[i]);
    }
  }

  // Calls `visit(option)` for the moves from one tail that stay within the block: those that split
  // a small heap and remove nothing. They lead to earlier tails. `cursors` starts empty, and serves
  // for tails in ascending order.
  template <class Visit>
  void for_each_within(u32 tail, std::vector<u32>& cursors, const Visit& visit) const {
    if (!moves_.keep_total) return;
    cursors.resize(std::min(tails_.largest_heap(), tail_total_) + 1);
    for (u64 heap = 2; heap < cursors.size(); ++heap) {
      const u64 others = tail_total_ - heap;
      const u32* holders = tails_.with(heap, others);
      const u64 count = tails_.count(others);
      u32& at = cursors[heap];
      while (at < count && holders[at] < tail) ++at;
      if (at == count || holders[at] != tail) continue;
      for (const HeapMove& move : moves_.by_heap[heap]) {
        if (move.removed == 0)
          with_small_parts(move, others, first_, [&](const auto& to) { visit(to(at)); });
      }
    }
  }

  // Calls `visit(arrows)` for each other move of a heap in the tail.
  template <class Visit>
  void for_each_in_tail(const Visit& visit) const {
    for (u64 heap = 1; heap <= std::min(tails_.largest_heap(), tail_total_); ++heap) {
      const u64 others = tail_total_ - heap;
      const u32* holders = tails_.with(heap, others);
      const auto from = [holders](u64 i) { return holders[i]; };
      for (const HeapMove& move : moves_.by_heap[heap]) {
        if (move.removed == 0) continue;
        const Index first =
            first_of(tail_total_ - move.removed, total_ - move.removed, head_.size(), {});
        with_small_parts(move, others, first, [&](const auto& to) {
          visit(Arrows{tails_.count(others), from, to});
        });
      }
    }
  }

  // Calls `visit(to)` for each move of a heap in the head, which every tail has, while it returns
  // true. Tail i leads to the index to(i).
  template <class Visit>
  void for_each_in_head(const Visit& visit) const {
    bool going = true;
    for (size_t i = 0; i < head_.size(); ++i) {
      if (i > 0 && head_[i] == head_[i - 1]) continue;
      for (const HeapMove& move : moves_.by_heap[head_[i]]) {
        const auto large =
            std::span(moves_.pool).subspan(move.first_part, move.parts).subspan(move.small_parts);
        const Index first =
            first_of(tail_total_ + move.small_total, total_ - move.removed, i, large);
        with_small_parts(move, tail_total_, first, [&](const auto& to) { going = visit(to); });
        if (!going) return;
      }
    }
  }

 private:
  // The first index of the block whose head is this one, less head_[dropped] and plus `added`.
  Index first_of(u64 tail_total, u64 total, size_t dropped, std::span<const u16> added) const {
    const Partitions& partitions = space_.partitions();
    Index index = space_.start(total);
    u64 sum = tail_total;
    auto next = added.begin();
    for (size_t i = 0; i < head_.size(); ++i) {
      for (; next != added.end() && *next <= head_[i]; ++next)
        index += partitions.count(sum += *next, *next - 1U);
      if (i != dropped) index += partitions.count(sum += head_[i], head_[i] - 1);
    }
    return index;
  }

  // Calls `use(to)`, where to(i) is `first` plus the number of tail i with the move's small parts.
  template <class Use>
  void with_small_parts(const HeapMove& move, u64 total, Index first, const Use& use) const {
    if (move.small_parts == 0) return use([first](u64 i) { return first + i; });
    const u16* parts = moves_.pool.data() + move.first_part;
    const u32* once = tails_.with(parts[0], total);
    if (move.small_parts == 1) return use([first, once](u64 i) { return first + once[i]; });
    const u32* twice = tails_.with(parts[1], total + parts[0]);
    if (move.small_parts == 2) return use([=](u64 i) { return first + twice[once[i]]; });
    use([&](u64 i) {
      for (u64 part = 0, sum = total; part < move.small_parts; sum += parts[part++]) {
        i = tails_.with(parts[part], sum)[i];
      }
      return first + i;
    });
  }

  const Sums& space_;
  const Tails& tails_;
  const HeapMoves& moves_;
  std::vector<u64> head_;  // ascending
  u64 total_ = 0;
  u64 tail_total_ = 0;
  Index first_ = 0;
};

}  // namespace retronim
