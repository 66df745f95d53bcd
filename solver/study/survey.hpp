// The one pass that every value of a table goes through, whichever engine or file it comes from:
// statistics, digest and theory check, a chunk at a time while it is in the cache.
#pragma once

#include <mutex>

#include "solver/games/game.hpp"
#include "solver/study/allotment.hpp"
#include "solver/study/summary.hpp"
#include "solver/support/archive.hpp"
#include "solver/support/job.hpp"
#include "solver/support/parallel.hpp"

namespace retronim {

class Survey {
 public:
  // Gets each chunk's values, and the range of all that have been seen so far.
  using ChunkSink = FunctionRef<void(u64 chunk, const Block&, const PerColumn<ColumnSummary>&)>;
  static constexpr auto kNoSink = [](u64, const Block&, const PerColumn<ColumnSummary>&) {};

  // `theorem` may be null. It must be prepared before the first call of add().
  Survey(const Space& space, const Columns& columns, ChunkLayout layout, const Theorem* theorem);

  // Leaves some chunks to the other ranks. The arguments are as for an Allotment.
  void divide(Exchange& exchange, const Subdomains* subdomains) {
    allotment_ = {layout_, exchange, subdomains};
  }

  // How far before the positions that it is given add() may read.
  u64 overlap() const;

  // Takes fewer chunks at once, if need be, to stay within that many bytes.
  void limit_memory(u64 bytes);

  // An upper bound on the bytes that it uses on the current threads.
  u64 memory() const;

  // Takes in, in parallel, the whole chunks below position `end` that it has not seen yet. Those
  // with pieces on other ranks are left for a later call, unless it `settles`: then all ranks must,
  // and rank 0 has the totals of all.
  void add(Index end, const ValueReader& read, const Job& job, ChunkSink sink, bool settles = true);

  // Widens each by the other: `ranges`, and those of the values seen so far.
  struct Ranges {
    PerColumn<u64> largest;
    PerColumn<bool> has_missing;

    void operator|=(const Ranges& other);
  };
  void compare_notes(Ranges& ranges);

  // Once it has settled.
  void checkpoint(Archive& own);

  // On rank 0, after all positions have been added.
  Summary summary() const;

 private:
  struct Totals {
    u64 positions = 0;
    u64 p_positions = 0;
    u64 draws = 0;
    u64 infinite = 0;
    Ranges ranges;
    PerColumn<u128> hashes;
    Tally tally;
  };

  struct Scratch {
    Block block;
    Block assembled;
    Values first;
    Values second;
    CheckScratch check;
  };

  u64 memory_per_worker() const;
  void run(const Errand& errand, const ValueReader& read, ChunkSink sink, Scratch& scratch);
  Totals measure(Scratch& scratch) const;
  u128 hash_blocks(const Errand& errand, Column column, const ValueReader& read,
                   Scratch& scratch) const;
  PerColumn<ColumnSummary> merge(const Totals& part);
  void gather_totals();

  const Space& space_;
  Columns columns_;
  ChunkLayout layout_;
  const Theorem* theorem_;
  Allotment allotment_;
  Pool<Scratch> scratch_;
  u64 workers_;
  u64 chunks_done_ = 0;
  std::mutex mutex_;  // guards totals_
  Totals totals_;
};

}  // namespace retronim
