// Runs one shard of a sweep.
//
// Each thread takes one job after another. A thread that finds none left helps with the tasks of
// those still running, so a large job ends up on every core. A job that needs more memory than the
// others leave is put off, and then runs alone.
#pragma once

#include "tools/sweep/attempt.hpp"

namespace retronim {

struct Shard {
  u64 index = 0;
  u64 count = 1;

  // Whether it has the job that is `number` in the whole sweep.
  bool has(u64 number) const { return number % count == index; }
};

struct SweepSettings {
  std::string folder;
  Shard shard;
  std::optional<double> timeout;
  bool retry = false;
};

struct SweepTally {
  u64 jobs = 0;
  u64 done = 0;
  u64 skipped = 0;  // done before
  u64 failed = 0;   // now, or before and not tried again
};

// `jobs` is how many the shard has. Returns early if it is interrupted.
SweepTally run_sweep(Family& family, u64 jobs, const SweepSettings& settings, Context& context);

}  // namespace retronim
