// Solves a problem from end to end:
//
//   engine -> survey (statistics, digest, theory) -> compression -> spool -> HDF5 file
//
// While the engine takes one step, the values of the step before go down the rest of the line.
#pragma once

#include "solver/engines/engine.hpp"
#include "storage/checkpoint.hpp"
#include "storage/survey.hpp"

namespace retronim {

class Spool;

// Where the table goes.
struct Destination {
  std::string path;    // empty to keep none
  bool force = false;  // replace a file that is there
};

// What the program needs before any job: code, libraries, stacks and HDF5's caches.
inline constexpr u64 kBaseMemory = u64{24} << 20;

class Tabulation {
 public:
  // Only plans: nothing large is allocated before run().
  Tabulation(Problem problem, const Columns& columns, u64 memory_limit);

  // With an engine whose every step can read all the positions so far.
  Tabulation(Problem problem, const Columns& columns, std::unique_ptr<Engine> engine);

  // Upper bounds in bytes: the peak of memory, and the size of the table.
  u64 memory() const;
  u64 table_size() const;

  // Each of these refuses the job if it does not fit, and only one may be called, once.

  // Keeps no table, and shows each chunk to `sink`.
  Summary run(const Job& job, Survey::ChunkSink sink);
  Summary run(const Job& job);

  // With a policy it continues from a checkpoint, and saves new ones.
  Summary run(const Job& job, const Destination& destination,
              const CheckpointPolicy* policy = nullptr);

  // Whether such a run would find a checkpoint of this job.
  bool would_resume(const Destination& destination, const CheckpointPolicy& policy) const;

  // How many positions an earlier run had solved.
  u64 resumed_positions() const { return resumed_; }

 private:
  u64 memory_beside_engine() const;
  std::string description() const;
  void start(const Job& job);

  // `pause` is offered a function after each step, which finishes the work under way.
  Summary stream(const Job& job, Survey::ChunkSink sink,
                 FunctionRef<void(FunctionRef<void()>)> pause);
  void write_table(Spool& spool, const Summary& summary, const std::string& path) const;

  Problem problem_;
  Columns columns_;
  ChunkLayout layout_;
  std::unique_ptr<Theorem> theorem_;
  Survey survey_;
  std::unique_ptr<Engine> engine_;
  u64 resumed_ = 0;
};

}  // namespace retronim
