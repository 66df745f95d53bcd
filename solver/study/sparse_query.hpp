// Finds the options of a position that a sparse table lists.
//
// A linear move gives its options as progressions. Each is cut where the chunks of the list begin,
// so only a chunk that may hold one is read, and a long progression costs no more than the list.
#pragma once

#include "solver/moves/loops.hpp"
#include "solver/study/sparse_outcomes.hpp"

namespace retronim {

class SparseQuery {
 public:
  // The table must outlive it.
  SparseQuery(const Table& table, Job job);

  // The game must have the position.
  Answer answer(Position position) const;

  // Its outcome by the definition, from those that the table gives its options. Nothing if it has
  // more than `most`.
  std::optional<Outcome> derive(PositionView position, u64 most) const;

 private:
  const Table& table_;
  const PList& list_;
  SpaceRequest request_;
  Job job_;
  std::optional<std::vector<moves::Loops>> moves_;
};

}  // namespace retronim
