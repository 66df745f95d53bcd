// What this process is allowed to use.
#pragma once

#include <string>

#include "solver/support/integers.hpp"

namespace retronim {

// The tightest limits of the process's cgroup and those above it, in version 1 or 2; kHuge if none.
struct CgroupLimits {
  u64 memory = kHuge;
  u64 cores = kHuge;
};

// `root` is put before /proc and /sys, so that tests can supply their own.
CgroupLimits cgroup_limits(const std::string& root = "");

// 90% of the least of physical memory, the cgroup's limit and the limit on address space.
u64 default_memory();

// The cores in the process's affinity mask, within the cgroup's CPU quota.
unsigned default_threads();

}  // namespace retronim
