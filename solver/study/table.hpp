// A view of the values of a solved problem, wherever they lie. All that studies a table takes one.
// It may be used from several threads at once.
#pragma once

#include "solver/games/game.hpp"
#include "solver/study/chunk_layout.hpp"
#include "solver/study/summary.hpp"
#include "solver/support/parallel.hpp"
#include "solver/values/definition.hpp"

namespace retronim {

class SparseOutcomes;

class Table {
 public:
  virtual ~Table() = default;

  // For messages: the path of a file.
  virtual std::string name() const = 0;

  virtual const Problem& problem() const = 0;
  virtual const Summary& summary() const = 0;

  // The pieces in which it is best read.
  virtual const ChunkLayout& layout() const = 0;

  // The width of the values that read() gives.
  virtual unsigned width(Column column) const = 0;

  virtual void read(Column column, Index first, u64 count, Values& out) const = 0;

  // "nim --heaps 3 --max 255, normal play"
  virtual std::string description() const { return problem().description(); }

  // The table in which the moves are made, and where a position of this one lies in it.
  virtual const Table& whole() const { return *this; }
  virtual Position in_whole(PositionView position) const {
    return {position.begin(), position.end()};
  }

  // Null unless it stores the P-positions alone. Its box may be too large for layout() and read().
  virtual const SparseOutcomes* sparse() const { return nullptr; }

  // Whether its positions are just the P-positions of the whole.
  virtual bool is_listed() const { return false; }

  const Space& space() const { return *problem().space; }
  Columns columns() const { return summary().stored(); }
  ValueReader reader() const { return std::bind_front(&Table::read, this); }

  // Throws a UsageError unless the table has the column.
  void require(Column column) const;

  // The values at any indices. Each chunk that holds some is read once, in parallel.
  std::vector<u32> look_up(Column column, std::span<const Index> indices) const;

  // The same for all columns.
  std::vector<Value> look_up(std::span<const Index> indices) const;

 private:
  Pool<Values> pieces_;
};

class MemoryTable : public Table {
 public:
  // A column that the summary lacks is not looked at.
  MemoryTable(Problem problem, Summary summary, const ValueReader& read);

  // What a copy of that table would take.
  static u64 memory(const Table& table);

  const Values& operator[](Column column) const { return values_[column]; }

  Value at(Index index) const {
    const auto in = [index](const Values& values) {
      return values.size() > 0 ? values[index] : kMissing;
    };
    return {static_cast<Outcome>(values_.outcome[index] & 3), in(values_.grundy),
            in(values_.remoteness)};
  }

  std::string name() const override { return problem_.description(); }
  const Problem& problem() const override { return problem_; }
  const Summary& summary() const override { return summary_; }
  const ChunkLayout& layout() const override { return layout_; }
  unsigned width(Column column) const override { return values_[column].width(); }
  void read(Column column, Index first, u64 count, Values& out) const override;

 private:
  Problem problem_;
  Summary summary_;
  ChunkLayout layout_;
  PerColumn<Values> values_;
};

}  // namespace retronim
