// What a sparse table holds, and the two ways to see it as any other table: as the outcomes of its
// whole box, and as a table whose only positions are the P-positions.
#pragma once

#include "solver/engines/lister.hpp"
#include "solver/study/p_list.hpp"
#include "solver/study/table.hpp"

namespace retronim {

class SparseOutcomes {
 public:
  // The problem must outlive it. The job is for putting a sorted box in its order.
  SparseOutcomes(const Problem& problem, std::unique_ptr<PList> list, Job job);

  const PList& list() const { return *list_; }

  // The same in the order of the table. A sorted box goes by its largest heap first, so there each
  // position is reversed, and all must be in memory.
  const PList& in_table_order() const;

  // As in Table. These throw a UsageError if the box has too many positions to visit.
  const ChunkLayout& layout() const;
  void read(Index first, u64 count, Values& out) const;
  unsigned width() const { return blank_.width(); }

 private:
  const Problem& problem_;
  std::unique_ptr<PList> list_;
  Job job_;
  BlankOutcomes blank_;
  std::optional<ChunkLayout> layout_;
  mutable std::once_flag is_reordered_;
  mutable std::unique_ptr<PList> reordered_;
  Pool<PList::Cursor> cursors_;
};

enum class Order : u8 { Any, OfTable };

// Position i of this table is the i-th P-position of a sparse one, which must outlive it. In any
// order, that is the lexicographic one.
std::shared_ptr<const Table> p_positions_of(const Table& sparse, Order order);

}  // namespace retronim
