// A table in an HDF5 file, open for reading.
#pragma once

#include "solver/study/sparse_outcomes.hpp"
#include "solver/support/job.hpp"
#include "storage/codec/chunk_codec.hpp"
#include "storage/formats/hdf5_file.hpp"

namespace retronim {

class StoredTable final : public Table {
 public:
  // Throws a FileError unless the file is a whole table that this version knows. The values
  // themselves are checked against their checksums as they are read. The job can also stop the Lua
  // of a table that holds a rule file.
  StoredTable(const std::string& path, const Job& job);

  const Attributes& attributes() const { return attributes_; }

  std::string name() const override { return file_.path(); }
  const Problem& problem() const override { return problem_; }
  const Summary& summary() const override { return summary_; }
  const ChunkLayout& layout() const override {
    return sparse_ ? sparse_->layout() : header(Column::Outcome).layout;
  }
  const SparseOutcomes* sparse() const override { return sparse_ ? &*sparse_ : nullptr; }
  unsigned width(Column column) const override;
  void read(Column column, Index first, u64 count, Values& out) const override;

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
  std::optional<SparseOutcomes> sparse_;  // in the place of those
  Pool<Scratch> scratch_;
};

}  // namespace retronim
