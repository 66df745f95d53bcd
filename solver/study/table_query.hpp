// Answers positions from a table, with their winning moves.
//
// A few positions are answered by decoding just the chunks that they need. For many, the outcomes
// are loaded once, a bit each, and the positions are taken in an order that shares cache lines.
#pragma once

#include "solver/study/loopy.hpp"
#include "solver/study/option_finder.hpp"
#include "solver/study/sparse_query.hpp"
#include "solver/support/buffer.hpp"
#include "solver/values/answer.hpp"

namespace retronim {

class TableQuery {
 public:
  TableQuery(const Table& table, Job job);

  // The table's space must have no objection to any of the positions.
  std::vector<Answer> answer(std::vector<Position> positions);

 private:
  std::vector<Answer> answer_lists(const std::vector<Position>& positions);
  bool load_p_positions();  // if they fit
  void find_moves_in_memory(std::span<Answer> answers, std::span<const Index> indices) const;
  void find_moves_in_file(Answer& answer) const;
  void find_moves_by_nim_sum(std::span<Answer> answers, std::span<const Index> indices);
  void put_quickest_first(std::span<Answer> answers) const;

  template <class IsP>
  void find_moves(Answer& answer, const IsP& is_p) const;

  const Table& table_;
  std::optional<SparseQuery> sparse_;
  std::optional<OptionFinder> finder_;  // for any other table
  Job job_;
  u64 answered_ = 0;
  Values grundy_;            // as far as sums have needed them
  Buffer<u64> p_positions_;  // empty until loaded
  std::optional<LoopySets> loopy_;
  std::optional<MemoryTable> copy_;
};

}  // namespace retronim
