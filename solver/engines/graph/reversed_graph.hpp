// The un-moves of a game that gives only its moves, found by listing all those twice.
#pragma once

#include "solver/engines/graph/status_map.hpp"
#include "solver/games/graph.hpp"
#include "solver/support/buffer.hpp"
#include "solver/support/job.hpp"

namespace retronim {

class ReversedGraph : public Graph {
 public:
  // These must outlive it.
  ReversedGraph(const Game& game, const Space& space, const Graph& forward,
                const StatusMap& statuses)
      : Graph(game, space), forward_(forward), statuses_(statuses) {}

  PositionStatus status(Index index) const override { return statuses_[index]; }

  bool built() const { return ends_.size() > 0; }

  // `other_memory` counts against the job's limit.
  void build(u64 other_memory, const Job& job);

  u64 count_options(Index index, PositionView /*position*/,
                    std::vector<Index>& /*scratch*/) const override {
    return counts_[index];
  }

  void parents(Index index, PositionView /*position*/, std::vector<Index>& out) const override {
    out.assign(&parents_[index == 0 ? 0 : ends_[index - 1]], &parents_[ends_[index]]);
  }

 private:
  const Graph& forward_;
  const StatusMap& statuses_;
  Buffer<u32> counts_;
  Buffer<u64> ends_;  // of each position's parents
  Buffer<u32> parents_;
};

}  // namespace retronim
