// Saves the state of any long computation, and restores it for the same job.
//
// The file holds a hash of the job's description, the state, and a checksum of both. It is written
// under another name and renamed, so the last one is whole whenever the process is killed.
#pragma once

#include <chrono>
#include <functional>
#include <string>

#include "solver/support/archive.hpp"
#include "solver/support/function_ref.hpp"
#include "solver/support/job.hpp"

namespace retronim {

struct CheckpointPolicy {
  double every_seconds = 600;

  // For work that writes no table. Its checkpoint is named after the job.
  std::string folder = ".";

  // Once it says yes, the work is saved at its next step and ends by throwing Saved.
  std::function<bool()> interrupted = [] { return false; };

  std::function<void(std::string_view)> note = [](std::string_view) {};
};

class Checkpoint {
 public:
  using State = FunctionRef<void(Archive&)>;

  // `job` must describe all that the state depends on. `table` is the file being made, if any.
  Checkpoint(std::string_view job, const std::string& table, CheckpointPolicy policy);

  // Whether a file is there that claims to be for this job.
  bool is_waiting() const;

  // Returns false if there is nothing to use. `state` may reject what it reads with a FileError,
  // provided that it has changed nothing yet.
  bool restore(State state);

  bool is_due() const;

  // Throws Saved afterward if the work has been interrupted.
  void save(State state);

  // For work that has no steps, but can be stopped anywhere and then called again. It gets a job
  // that stops it whenever a save is due.
  void drive(const Job& job, State state, FunctionRef<void(const Job&)> work);

  void discard();

 private:
  std::string job_hash_;
  std::string path_;
  CheckpointPolicy policy_;
  std::chrono::steady_clock::time_point last_ = std::chrono::steady_clock::now();
  bool holds_work_ = false;
};

}  // namespace retronim
