#include "storage/io/checkpoint.hpp"

#include <fcntl.h>

#include <array>
#include <atomic>
#include <cstring>
#include <utility>

#include "solver/engines/step_length.hpp"
#include "solver/study/digest.hpp"
#include "solver/support/errors.hpp"
#include "solver/support/text.hpp"
#include "solver/support/version.hpp"
#include "storage/io/file.hpp"

namespace retronim {
namespace {

// Raise it whenever an engine changes what it saves.
constexpr int kLayout = 5;

constexpr u64 kHashLength = 32;
constexpr u64 kPiece = u64{1} << 20;

// The state is a series of records: this heading, and then the plain bytes.
struct Record {
  u32 zeros = 0;
  u32 plain = 0;
};

// The length of the pairs of words at the start that are zero, or else of those that are not.
u32 leading_blocks(std::span<const u8> bytes, bool of_zeros) {
  std::array<u64, 2> block{};
  u32 at = 0;
  for (; at + sizeof block <= bytes.size(); at += sizeof block) {
    std::memcpy(block.data(), bytes.data() + at, sizeof block);
    if (((block[0] | block[1]) == 0) != of_zeros) return at;
  }
  return of_zeros ? at : static_cast<u32>(bytes.size());  // what is left over counts as plain
}

// A failed write shows only in finish(), since other ranks may be in the middle of sending their
// part.
class StateWriter : public Archive {
 public:
  StateWriter(const File& file, std::string_view job_hash)
      : file_(file), pending_(job_hash.begin(), job_hash.end()) {}

  bool loading() const override { return false; }

  void bytes(void* data, u64 size) override {
    for (std::span<const u8> rest(static_cast<const u8*>(data), size); !rest.empty();) {
      const auto piece = rest.first(std::min<u64>(kPiece, rest.size()));
      Record record{leading_blocks(piece, true)};
      record.plain = leading_blocks(piece.subspan(record.zeros), false);
      append(&record, sizeof record);
      append(piece.data() + record.zeros, record.plain);
      rest = rest.subspan(record.zeros + record.plain);
      if (pending_.size() >= kPiece) flush();
    }
  }

  void append(const void* data, u64 size) {
    const auto* first = static_cast<const u8*>(data);
    pending_.insert(pending_.end(), first, first + size);
  }

  // Returns the size.
  u64 finish() {
    flush();
    if (failure_) std::rethrow_exception(failure_);
    return end_;
  }

 private:
  void flush() {
    try {
      if (!failure_) file_.write_at(end_, pending_);
    } catch (const FileError&) {
      failure_ = std::current_exception();
    }
    end_ += pending_.size();
    pending_.clear();
  }

  const File& file_;
  std::vector<u8> pending_;
  u64 end_ = 0;
  std::exception_ptr failure_;
};

// The state may be asked for in other pieces than it was written in.
class StateReader : public Archive {
 public:
  explicit StateReader(const File& file) : file_(file) {}

  bool loading() const override { return true; }

  void bytes(void* data, u64 size) override {
    for (std::span<u8> rest(static_cast<u8*>(data), size); !rest.empty();) {
      if (record_.zeros == 0 && record_.plain == 0)
        read({reinterpret_cast<u8*>(&record_), sizeof record_});
      const bool is_plain = record_.zeros == 0;
      u32& left = is_plain ? record_.plain : record_.zeros;
      const std::span<u8> part = rest.first(std::min<u64>(left, rest.size()));
      if (is_plain) {
        read(part);
      } else {  // a fresh page costs no memory while it is only read
        std::ranges::fill(part.subspan(leading_blocks(part, true)), 0);
      }
      left -= static_cast<u32>(part.size());
      rest = rest.subspan(part.size());
    }
  }

 private:
  void read(std::span<u8> out) {
    while (!out.empty()) {
      if (unread_.empty()) {
        // At the end of the file this asks for a byte too many, which is an error.
        piece_.resize(std::clamp<u64>(file_.size() - end_, 1, kPiece));
        file_.read_at(end_, piece_);
        end_ += piece_.size();
        unread_ = piece_;
      }
      const u64 size = std::min(out.size(), unread_.size());
      std::memcpy(out.data(), unread_.data(), size);
      out = out.subspan(size);
      unread_ = unread_.subspan(size);
    }
  }

  const File& file_;
  u64 end_ = kHashLength;
  std::vector<u8> piece_;
  std::span<const u8> unread_;  // of the piece
  Record record_;               // what is left of it
};

u64 checksum_of(const File& file, u64 size) {
  std::vector<u8> piece;
  u64 sum = size;
  for (u64 at = 0; at < size; at += kPiece) {
    piece.resize(std::min(kPiece, size - at));
    file.read_at(at, piece);
    sum = checksum(piece, sum);
  }
  return sum;
}

bool is_whole(const File& file) {
  u64 stated = 0;
  if (file.size() < sizeof stated) return false;
  file.read_at(file.size() - sizeof stated, {reinterpret_cast<u8*>(&stated), sizeof stated});
  return stated == checksum_of(file, file.size() - sizeof stated);
}

// The hash of the job that the file claims to be for, or "".
std::string job_of(const std::string& path) {
  if (!file_exists(path)) return "";
  const File file(path, O_RDONLY);
  std::string hash(file.size() > kHashLength ? kHashLength : 0, ' ');
  file.read_at(0, {reinterpret_cast<u8*>(hash.data()), hash.size()});
  return hash;
}

void move_if_there(const std::string& from, const std::string& to) {
  if (file_exists(from)) publish_file(from, to);
}

}  // namespace

File lock_work_file(const std::string& table) {
  for (const std::string path = table + ".work";;) {
    File file(path, O_RDWR | O_CREAT | O_NOFOLLOW, table);
    if (!file.try_lock())
      throw UsageError("another process is writing {}{}", quote(table), file.lock_advice());
    if (file.is_at(path)) return file;  // else its last owner removed it as we waited
  }
}

Checkpoint::Checkpoint(std::string_view description, const std::string& table,
                       CheckpointPolicy policy, Job job)
    : table_(table),
      job_hash_(hash_text(fmt::format("{} {} {}", kVersion, kLayout, description))),
      path_((table.empty() ? policy.folder + "/retronim-" + job_hash_.substr(0, 16) : table) +
            ".checkpoint"),
      policy_(std::move(policy)),
      job_(std::move(job)) {}

std::string Checkpoint::aside(std::string_view hash, std::string_view ending) const {
  return fmt::format("{}.{}{}", table_, hash.substr(0, 8), ending);
}

bool Checkpoint::is_waiting() const {
  return job_of(path_) == job_hash_ ||
         (!table_.empty() && file_exists(aside(job_hash_, ".checkpoint")));
}

void Checkpoint::make_room() {
  if (table_.empty()) return;
  const std::string work = table_ + ".work";
  const auto is_foreign = [&] { return file_exists(path_) && job_of(path_) != job_hash_; };
  if (is_foreign()) {
    const File lock = lock_work_file(table_);
    if (is_foreign() && is_whole(File(path_, O_RDONLY))) {
      const std::string other = job_of(path_);
      publish_file(path_, aside(other, ".checkpoint"));
      if (lock.size() > 0) publish_file(work, aside(other, ".work"));
      job_.note(fmt::format(
          "the checkpoint {} is for another job, version or engine, and is set aside as {}; "
          "its own command still continues it",
          quote(path_), quote(aside(other, ".checkpoint"))));
    }
    if (lock.size() == 0) discard_file(work);
  }
  if (job_of(path_) == job_hash_ || !file_exists(aside(job_hash_, ".checkpoint"))) return;
  const File lock = lock_work_file(table_);
  discard_file(work);
  move_if_there(aside(job_hash_, ".work"), work);
  move_if_there(aside(job_hash_, ".checkpoint"), path_);
}

bool Checkpoint::restore(State state) {
  if (!file_exists(path_)) return false;
  std::string trouble = "is damaged";
  try {
    const File file(path_, O_RDONLY);
    if (is_whole(file) && job_of(path_) == job_hash_) {
      StateReader archive(file);
      state(archive);
      return holds_work_ = true;
    }
  } catch (const FileError& error) {
    trouble = fmt::format("cannot be used ({})", error.what());
  }
  job_.note(fmt::format("the checkpoint {} {}; starting afresh", quote(path_), trouble));
  discard_file(path_);
  return false;
}

bool Checkpoint::is_due() {
  double interval = policy_.every_seconds;
  if (std::exchange(since_step_, {}).seconds() > kLongStepSeconds &&
      interval <= CheckpointPolicy().every_seconds)
    interval = std::min(interval, std::max(10.0, 30 * seconds_to_save_));
  return policy_.interrupted() || since_saved_.seconds() >= interval;
}

void Checkpoint::save(State state) {
  const Stopwatch saving;
  const std::string temporary = path_ + ".partial";
  try {
    File file(temporary, O_RDWR | O_CREAT | O_NOFOLLOW, path_);
    if (file.try_lock() && file.is_at(temporary)) {  // else a twin of this job is saving the same
      file.truncate(0);
      StateWriter archive(file, job_hash_);
      state(archive);
      const u64 sum = checksum_of(file, archive.finish());
      archive.append(&sum, sizeof sum);
      archive.finish();
      publish_file(temporary, path_);
    }
    holds_work_ = true;
    policy_.on_saved();
  } catch (const FileError& error) {
    discard_file(temporary);
    if (policy_.interrupted()) throw;
    job_.note(fmt::format("{}; the work goes on without this checkpoint", error.what()));
  } catch (const Stopped&) {
    discard_file(temporary);
    throw;
  }
  seconds_to_save_ = saving.seconds();
  since_saved_ = since_step_ = Stopwatch();
  if (policy_.interrupted())
    throw Saved("stopped; the work is in {}, and the same command continues it", quote(path_));
}

void Checkpoint::guard(State state, FunctionRef<void(const Job&)> work) {
  Job guarded = job_;
  guarded.should_pause = policy_.interrupted;
  try {
    work(guarded);
  } catch (const Stopped&) {
    if (!job_.should_stop() && policy_.interrupted()) save(state);
    throw;
  }
}

void Checkpoint::drive(State state, FunctionRef<void(const Job&)> work) {
  // Each call gets past one more question than the last, so the work ends however often it is
  // saved.
  for (u64 grace = 1;; ++grace) {
    std::atomic<u64> asked = 0;
    Job pausing = job_;
    pausing.should_stop = [&] {
      // Counting only once a save is due keeps the threads off a shared word until then.
      return job_.should_stop() || policy_.interrupted() ||
             (since_saved_.seconds() >= policy_.every_seconds && ++asked > grace);
    };
    try {
      return work(pausing);
    } catch (const Stopped&) {
      job_.throw_if_stopped();
      save(state);
    }
  }
}

void Checkpoint::discard() {
  if (std::exchange(holds_work_, false)) discard_file(path_);
  discard_file(path_ + ".partial");  // of a run that was killed while it saved
}

}  // namespace retronim
