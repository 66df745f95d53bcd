// Saves the state of any long computation, and restores it for the same job.
//
// The file holds a hash of the job's description, the state, and a checksum of both. Runs of zeros
// are only counted, so the part of an array that the work has not reached takes no room. It is
// written under another name and renamed, so the last one is whole whenever the process is killed.
#pragma once

#include <string>

#include "solver/support/archive.hpp"
#include "solver/support/function_ref.hpp"
#include "solver/support/job.hpp"
#include "solver/support/stopwatch.hpp"
#include "storage/io/file.hpp"

namespace retronim {

// Opens TABLE.work, which is also the lock on the table. Throws a UsageError if another has it.
File lock_work_file(const std::string& table);

class Checkpoint {
 public:
  using State = FunctionRef<void(Archive&)>;

  // `description` must hold all that the state depends on. `table` is the file being made, if any.
  Checkpoint(std::string_view description, const std::string& table, CheckpointPolicy policy,
             Job job);

  // Whether a file is there that claims to be for this job.
  bool is_waiting() const;

  // Sets the work of another job on the same table aside, and fetches back this job's own. It must
  // come before the table is locked.
  void make_room();

  // Returns false if there is nothing to use. `state` may reject what it reads with a FileError,
  // provided that it has changed nothing yet.
  bool restore(State state);

  // To be asked after each step. A signal does not wait for a long step, but gives it up; so while
  // steps are long, a save is due as often as it costs little beside them.
  bool is_due();

  // Throws Saved afterward if the work has been interrupted.
  void save(State state);

  // For work in steps, which saves when it is due. If it is interrupted within a step that is
  // pausable, it is saved as it stands.
  void guard(State state, FunctionRef<void(const Job&)> work);

  // For work that has no steps, but can be stopped anywhere and then called again. It gets a job
  // that stops it whenever a save is due.
  void drive(State state, FunctionRef<void(const Job&)> work);

  void discard();

 private:
  std::string aside(std::string_view hash, std::string_view ending) const;

  std::string table_;
  std::string job_hash_;
  std::string path_;
  CheckpointPolicy policy_;
  Job job_;
  Stopwatch since_saved_;
  Stopwatch since_step_;
  double seconds_to_save_ = 0;
  bool holds_work_ = false;
};

}  // namespace retronim
