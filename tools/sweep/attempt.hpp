// One run of one job of a sweep.
#pragma once

#include "tools/command.hpp"
#include "tools/sweep/family.hpp"

namespace retronim {

struct AttemptLimits {
  std::string folder;
  std::optional<double> timeout;
  unsigned sharers = 1;  // how many child processes may share the threads and the memory
};

// Thrown by Job::admit, and here, for a job that needs more memory than the others leave.
struct MustRunAlone {};

struct JobRecord {
  JobStatus status = JobStatus::Done;
  std::string json;  // with results, table and error
};

// Throws Saved if the sweep was interrupted before the job was done.
JobRecord attempt(const SweepJob& job, const Context& sweep, const AttemptLimits& limits);

// Throws a UsageError if the words are no command that a sweep can run.
void check_job_command(const std::vector<std::string>& words);

}  // namespace retronim
