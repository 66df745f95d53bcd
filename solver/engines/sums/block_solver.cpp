#include "solver/engines/sums/block_solver.hpp"

#include <numeric>

namespace retronim {
namespace {

// Calls `visit(tail, option)` for every move that leaves the block.
template <class Visit>
void for_each_move(const BlockMoves& block, const Visit& visit) {
  block.for_each_in_tail([&](const auto& arrows) {
    for (u64 i = 0, count = arrows.count; i < count; ++i) visit(arrows.from(i), arrows.to(i));
  });
  block.for_each_in_head([&, size = block.size()](const auto& to) {
    for (u64 i = 0, count = size; i < count; ++i) visit(i, to(i));
    return true;
  });
}

}  // namespace

void BlockSolver::solve(const BlockMoves& block) {
  find_won_tails(block);
  if (values_.width(Column::Outcome) != 0) solve_outcomes(block);
  if (const unsigned width = values_.width(Column::Grundy); width != 0) {
    with_type_of_width(width, [&]<class T>(T) { solve_grundy<T>(block); });
  }
  if (values_.width(Column::Remoteness) != 0) solve_remoteness<u16>(block);
}

void BlockSolver::find_won_tails(const BlockMoves& block) {
  won_.clear();
  if (!ending_.is_won() || block.head_can_move()) return;
  won_.resize(block.size(), 1);
  block.for_each_movable_tail([&](u32 tail) { won_[tail] = 0; });
}

// Most positions are N, and one P-option proves it. So the moves in the head, which are the many,
// are tried only on the tails that are still open.
void BlockSolver::solve_outcomes(const BlockMoves& block) {
  u64* bits = values_.array<u64>(Column::Outcome);
  // Neighbouring blocks share words, hence the atomics.
  const auto is_p = [bits](Index index) { return u64{test_shared_bit(bits, index)}; };
  const u64 size = block.size();
  gathered_.assign(size, 0);
  u64* wins = gathered_.data();
  block.for_each_in_tail([&](const auto arrows) {
    for (u64 i = 0; i < arrows.count; ++i) wins[arrows.from(i)] |= is_p(arrows.to(i));
  });

  open_.resize(std::max<u64>(open_.size(), size));
  u32* open = open_.data();
  u64 count = 0;
  for (u32 tail = 0; tail < size; ++tail) {
    open[count] = tail;
    count += wins[tail] ^ 1;
  }
  block.for_each_in_head([&](const auto to) {
    u64 kept = 0;
    for (u64 i = 0, end = count; i < end; ++i) {
      const u32 tail = open[i];
      open[kept] = tail;
      kept += is_p(to(tail)) ^ 1;
    }
    return (count = kept) > 0;
  });

  cursors_.clear();
  for (const u32 tail : std::span(open, count)) {
    u64 wins_within = is_won(tail) ? 1 : 0;
    block.for_each_within(tail, cursors_, [&](Index option) { wins_within |= is_p(option); });
    if (wins_within != 0) continue;
    const Index index = block.first() + tail;
    set_shared_bit(bits, index);
  }
}

// One pass for each 64 values, until every position has a gap. A position that has none yet holds
// a value above those of the pass.
template <class T>
void BlockSolver::solve_grundy(const BlockMoves& block) {
  T* values = values_.array<T>(Column::Grundy);
  open_.resize(block.size());
  std::iota(open_.begin(), open_.end(), 0U);
  for (u64 word = 0; !open_.empty(); ++word) {
    gathered_.assign(block.size(), 0);
    const auto add = [word, values, seen = gathered_.data()](u64 tail, Index option) {
      const u64 value = values[option];
      seen[tail] |= u64{value / 64 == word} << (value % 64);
    };
    for_each_move(block, add);
    cursors_.clear();
    u64 kept = 0;
    for (const u32 tail : open_) {
      block.for_each_within(tail, cursors_, [&](Index option) { add(tail, option); });
      const u64 mex = 64 * word + lowest_bit_index(~gathered_[tail]);
      values[block.first() + tail] = static_cast<T>(is_won(tail) ? ending_.grundy() : mex);
      if (gathered_[tail] == kAllBits) open_[kept++] = tail;
    }
    open_.resize(kept);
  }
}

template <class T>
void BlockSolver::solve_remoteness(const BlockMoves& block) {
  T* scores = values_.array<T>(Column::Remoteness);
  gathered_.assign(block.size(), 0);
  const auto add = [scores, best = gathered_.data()](u64 tail, Index option) {
    best[tail] = std::max<u64>(best[tail], scores[option]);
  };
  for_each_move(block, add);
  cursors_.clear();
  for (u32 tail = 0; tail < block.size(); ++tail) {
    block.for_each_within(tail, cursors_, [&](Index option) { add(tail, option); });
    scores[block.first() + tail] = Score<T>::after(static_cast<T>(gathered_[tail]), ending_);
  }
}

}  // namespace retronim
