// Takes a tabulation to its file:
//
//   chunks, in any order -> compression -> spool -> HDF5
#pragma once

#include "solver/study/listing.hpp"

namespace retronim {

// Where the table goes.
struct Destination {
  std::string path;    // empty to keep none
  bool force = false;  // replace a file that is there
};

// An upper bound on the bytes of the table.
u64 table_size(const Tabulation& tabulation);
u64 table_size(const Listing& listing);

// Runs the tabulation. With a policy it continues from a checkpoint, and saves new ones. Of
// several ranks, only rank 0 touches a file, and only its summary is whole.
Summary write_table(Tabulation& tabulation, const Destination& destination, const Job& job,
                    const CheckpointPolicy* policy = nullptr);

// The same for a sparse table, on one rank.
Summary write_table(Listing& listing, const Destination& destination, const Job& job,
                    const CheckpointPolicy* policy = nullptr);

// The engine that has saved a checkpoint of this job, if it fits; else null. It may not be the one
// that would be chosen now, with other ranks or other memory.
std::unique_ptr<Engine> engine_to_resume(const Problem& problem, const Task& task,
                                         const Destination& destination,
                                         const CheckpointPolicy& policy);

// Whether write_table() would find a checkpoint of this job.
bool would_resume(const Tabulation& tabulation, const Destination& destination,
                  const CheckpointPolicy& policy);

}  // namespace retronim
