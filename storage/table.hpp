// A stored table, open for reading. All of it may be used from several threads at once.
#pragma once

#include "solver/games/game.hpp"
#include "solver/support/parallel.hpp"
#include "storage/hdf5_file.hpp"
#include "storage/summary.hpp"

namespace retronim {

class Table {
 public:
  // Throws a FileError unless the file is a whole table that this version knows. The values
  // themselves are checked against their checksums as they are read.
  explicit Table(const std::string& path);

  const std::string& path() const { return file_.path(); }
  const Problem& problem() const { return problem_; }
  const Space& space() const { return *problem_.space; }
  const Summary& summary() const { return summary_; }
  const Attributes& attributes() const { return attributes_; }
  Columns columns() const { return summary_.stored(); }
  const ChunkLayout& layout() const { return header(Column::Outcome).layout; }

  // The width of the values that read() gives.
  unsigned width(Column column) const;

  void read(Column column, Index first, u64 count, Values& out) const;

  ValueReader reader() const;

  // The values at any indices. Each chunk that holds some is decoded once, in parallel.
  std::vector<u32> look_up(Column column, std::span<const Index> indices) const;

 private:
  struct Scratch {
    Bytes stored;
    ChunkCodec codec;
    Values values;
  };

  const DatasetHeader& header(Column column) const { return datasets_[column].value(); }
  void open_columns();
  void decode(Column column, u64 chunk, Scratch& scratch) const;

  Hdf5Reader file_;
  Attributes attributes_;
  Problem problem_;
  Summary summary_;
  PerColumn<std::optional<DatasetHeader>> datasets_;
  mutable Pool<Scratch> scratch_;
};

}  // namespace retronim
