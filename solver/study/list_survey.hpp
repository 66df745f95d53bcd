// The one pass that the P-positions of a sparse table go through, from an engine or from a file:
// they are cut into chunks, hashed, and held against the theory.
#pragma once

#include <mutex>

#include "solver/engines/lister.hpp"
#include "solver/study/summary.hpp"
#include "solver/support/parallel.hpp"
#include "solver/theory/list_check.hpp"

namespace retronim {

class ListSurvey {
 public:
  // Is called from several threads at once.
  using ChunkSink = FunctionRef<void(u64 chunk, const PositionList&)>;
  static constexpr auto kNoSink = [](u64, const PositionList&) {};

  // It takes fewer chunks at once, if need be, to stay within `memory`. The problem must outlive
  // it.
  ListSurvey(const Problem& problem, u64 memory);

  // An upper bound, with what a sink needs to compress a chunk.
  u64 memory() const;

  void start();

  // What does not fill a chunk waits for the next call.
  void add(const Listed& listed, const Job& job, ChunkSink sink);

  void checkpoint(Archive& archive);

  // After the last.
  Summary summary(const Job& job) const;
  const PositionList& firsts() const { return firsts_; }

 private:
  u64 memory_per_worker() const;
  void fetch(const Listed& listed, u64 first, u64 count, PositionList& out) const;
  void take_in(u64 chunk, const Position& before, const PositionList& some, const Job& job);

  const Problem& problem_;
  size_t heaps_;
  std::unique_ptr<Theorem> theorem_;
  u64 workers_;
  Pool<PositionList> scratch_;

  PositionList firsts_;  // of each chunk so far
  Position last_;        // of them all; empty at first
  PositionList waiting_;
  std::mutex mutex_;  // guards those below
  u64 count_ = 0;
  u128 hashes_ = 0;
  Disagreements disagreements_;
};

}  // namespace retronim
