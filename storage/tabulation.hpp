// Solves a problem from end to end:
//
//   engine -> survey (statistics, digest, theory) -> compression -> spool -> HDF5 file
//
// While the engine takes one step, the values of the step before go down the rest of the line.
#pragma once

#include "solver/engines/engine.hpp"
#include "storage/survey.hpp"

namespace retronim {

class Spool;

// Where the table goes.
struct Destination {
  std::string path;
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

  // Refuses the job if it does not fit. Either may be called once.
  Summary run(const Job& job);
  Summary run(const Job& job, const Destination& destination);

  // As run(job), and shows each chunk to `sink`.
  Summary run(const Job& job, Survey::ChunkSink sink);

 private:
  u64 memory_beside_engine() const;
  void start(const Job& job);
  Summary stream(const Job& job, Survey::ChunkSink sink);
  void write_table(Spool& spool, const Summary& summary, const std::string& path) const;

  Problem problem_;
  Columns columns_;
  ChunkLayout layout_;
  std::unique_ptr<Theorem> theorem_;
  Survey survey_;
  std::unique_ptr<Engine> engine_;
};

}  // namespace retronim
