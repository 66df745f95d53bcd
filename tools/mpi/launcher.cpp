#include "tools/mpi/launcher.hpp"

#include <mpi.h>

#include <algorithm>
#include <array>

#include "solver/support/errors.hpp"
#include "tools/operations/machine.hpp"

namespace retronim {

// The nearest launcher comes first, since mpirun may run inside a larger allocation of Slurm.
// SLURM_NTASKS is no witness: it counts the tasks that an allocation has room for.
Launcher Launcher::from_environment() {
  constexpr std::array<std::array<const char*, 2>, 3> kNames = {
      {{"OMPI_COMM_WORLD_SIZE", "OMPI_COMM_WORLD_RANK"},
       {"PMI_SIZE", "PMI_RANK"},
       {"SLURM_STEP_NUM_TASKS", "SLURM_PROCID"}}};
  for (const auto& [size, number] : kNames) {
    if (const auto count = environment_number(size))
      return {*count, environment_number(number).value_or(0)};
  }
  return {};
}

bool Launcher::is_unknown_to_mpi() const {
#ifdef OPEN_MPI
  const auto is_set = [](const char* name) { return environment_number(name).has_value(); };
  return tasks > 1 &&
         std::ranges::none_of(std::array{"OMPI_COMM_WORLD_RANK", "PMIX_RANK", "PMI_RANK"}, is_set);
#else
  return false;
#endif
}

void Launcher::check(u64 ranks) const {
  if (ranks > 1 || tasks <= 1) return;
  throw UsageError(
      "the job has {} tasks, but each would run alone as rank 0 of 1; start it with the mpirun of "
      "the MPI that it was built with, or with srun --mpi=pmix (--mpi=pmi2 for MPICH)",
      tasks);
}

}  // namespace retronim
