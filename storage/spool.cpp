#include "storage/spool.hpp"

#include "solver/study/digest.hpp"
#include "solver/study/tabulation.hpp"
#include "solver/support/errors.hpp"
#include "solver/support/text.hpp"
#include "storage/io/checkpoint.hpp"

namespace retronim {

Spool::Spool(const std::string& table_path)
    : path_(table_path + ".work"), file_(lock_work_file(table_path)) {
  static_assert(kColumns.size() * sizeof(Entry) <= Tabulation::kChunkRecord);
}

Spool::~Spool() {
  if (!kept_) discard_file(path_);
}

void Spool::checkpoint(Archive& archive) {
  if (!archive.loading()) file_.sync();
  u64 end = end_;
  archive.value(end);
  PerColumn<std::vector<Entry>> entries = entries_;
  for (const Column column : kColumns) archive.list(entries[column]);
  if (!archive.loading()) return;
  Bytes bytes;
  for (const Column column : kColumns) {
    for (const Entry& entry : entries[column]) {
      if (entry.size > 0) read(entry, bytes);
    }
  }
  end_ = end;
  entries_ = std::move(entries);
}

void Spool::reset() {
  if (file_.size() > 0) file_.truncate(0);
  end_ = 0;
  entries_ = {};
}

void Spool::put(const StoredChunk& chunk) {
  const Bytes& bytes = chunk.bytes;
  const u64 offset = end_.fetch_add(bytes.size());
  file_.write_at(offset, bytes);
  const Entry entry{offset, bytes.size(), checksum(bytes), chunk.encoding};
  const std::scoped_lock lock(mutex_);
  std::vector<Entry>& entries = entries_[chunk.column];
  entries.resize(std::max<u64>(entries.size(), chunk.number + 1));
  entries[chunk.number] = entry;
}

void Spool::read(const Entry& entry, Bytes& bytes) const {
  bytes.resize(entry.size);
  file_.read_at(entry.offset, bytes);
  if (checksum(bytes) != entry.checksum) throw FileError("{} is damaged", quote(path_));
}

}  // namespace retronim
