// Where compressed chunks wait until their table is complete: the file TABLE.work.
//
// Writing the HDF5 file last has three gains. Chunks can arrive in any order, from any thread. The
// width of a dataset can be chosen once its largest value is known. And the file's bytes do not
// depend on how the work went.
#pragma once

#include <atomic>
#include <mutex>

#include "solver/support/archive.hpp"
#include "storage/chunk_encoder.hpp"
#include "storage/io/file.hpp"

namespace retronim {

class Spool {
 public:
  // Also the lock on the table: throws a UsageError if another process is writing it.
  explicit Spool(const std::string& table_path);
  ~Spool();

  void reset();

  // Throws a FileError, and changes nothing, if a chunk that a checkpoint relies on is damaged.
  void checkpoint(Archive& archive);

  // From now on the file outlives this object, or no longer does.
  void keep(bool wanted) { kept_ = wanted; }

  // Several threads may put and get at once, but none may get while new chunks are put.
  void put(const StoredChunk& chunk);
  void get(Column column, u64 chunk, Bytes& bytes) const { read(entries_[column][chunk], bytes); }
  Encoding encoding(Column column, u64 chunk) const { return entries_[column][chunk].encoding; }

 private:
  struct Entry {
    u64 offset = 0;
    u64 size = 0;
    u64 checksum = 0;
    Encoding encoding;
  };

  void read(const Entry& entry, Bytes& bytes) const;

  std::string path_;
  File file_;
  bool kept_ = false;
  std::atomic<u64> end_ = 0;
  std::mutex mutex_;
  PerColumn<std::vector<Entry>> entries_;
};

}  // namespace retronim
