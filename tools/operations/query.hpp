// Answers positions from a table, a quotient or a proof. Many together are far quicker than one by
// one.
#pragma once

#include "tools/operations/request.hpp"

namespace retronim {

class HeapValues;
class TableQuery;
namespace proof {
class Answers;
}

// One thread at a time may use it.
class Query {
 public:
  Query(const Solution& solution, Job job);

  // What the answers are about, whichever kind of file gives them.
  struct Subject {
    const Game* game;
    Play play;
    std::vector<std::string> coordinates;  // as the heading of a list of positions may name them
    bool is_one_heap;
  };
  const Subject& subject() const { return subject_; }

  // Throws a UsageError if it cannot answer the position. A table of one heap answers sums too, and
  // any heap if its values prove a period.
  void check(PositionView position);

  // About how many bytes the answer can take.
  u64 memory_for(PositionView position) const;

  // The positions must have been checked.
  std::vector<Answer> answer(std::vector<Position> positions);

 private:
  std::string table_objection(PositionView position);

  Job job_;
  Subject subject_{};
  std::shared_ptr<const HeapValues> heaps_;  // once a position needs them
  std::shared_ptr<const Quotient> quotient_;
  std::shared_ptr<const proof::Proof> proof_;
  std::shared_ptr<const proof::Answers> proved_;
  std::shared_ptr<const Table> table_;
  std::shared_ptr<TableQuery> lookups_;
};

// By hand, since the JSON library takes longer than answering does.
void append_json_line(std::string& out, const Answer& answer);
void to_json(Json& out, const Answer& answer);

}  // namespace retronim
