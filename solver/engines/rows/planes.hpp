// Takes the tiles of all planes in order, and several at once where the plan allows.
//
//   tile    0 1 2 3       A step is some planes. A task is one tile of a band of them, whose
//   band 0  1 2 3 4       rows of the sieves stay in the cache. It waits for the task above it
//   band 1  2 3 4 5       and for the one to its left.
//
// Where there is one plane, or room for only one, a step is some of its tiles.
#pragma once

#include <deque>

#include "solver/engines/rows/line_scan.hpp"
#include "solver/engines/rows/tile.hpp"
#include "solver/support/parallel.hpp"

namespace retronim::rows {

class Planes {
 public:
  // Only plans, to stay within `memory` if it can. It may throw TooLarge.
  Planes(std::shared_ptr<Plan> plan, u64 memory);

  // An upper bound, if no row has more than a few P-positions.
  u64 memory() const { return memory_with(planes_at_once_); }

  // The part of it that holds P-positions.
  u64 memory_of_steps() const { return memory_of_steps(planes_at_once_); }

  double share_done() const {
    return next_ == size_
               ? 1
               : static_cast<double>(rows_done_) / static_cast<double>(plan_->row_count + 1);
  }

  Listed advance(const Job& job);
  void checkpoint(Archive& archive);

 private:
  // The tiles of all planes are numbered through.
  struct Step {
    u64 first = 0;
    std::vector<Tile> tiles;
    std::vector<Tile> ascending;  // in a sorted box
  };

  struct Worker {
    Worker(const Plan* plan, const Grid* grid) : line(*plan, grid->longest_line()) {}

    LineScan line;
    Tile tile;
    u64 number = 0;  // of that tile
    u64 rows = 0;    // in it so far
    std::vector<Sieve*> sieves;
    moves::Assignment point{};
  };

  u64 memory_with(u64 planes) const;
  u64 memory_of_steps(u64 planes) const;
  void allocate(const Job& job);
  void solve_planes(Step& step, const Job& job);
  void solve_tiles(Step& step, const Job& job);
  void solve_tile(Step& step, u64 number, u64 slot, Worker& worker, const Job& job);
  void descend(size_t axis, Worker& worker, const Job& job);
  void solve_line(i64 last, Worker& worker);
  void fill(LineScan::Inbox& inbox, i64 last, const Worker& worker) const;
  bool is_p(const Point& position, const Worker& worker) const;
  Tile& tile_at(u64 number) const;
  Listed listed_in(std::shared_ptr<const Step> step) const;

  std::shared_ptr<Plan> plan_;
  const Axes& axes_;
  Grid grid_;
  u64 size_;       // in tiles
  u64 reach_ = 0;  // how many tiles back a delayed strike may come from
  u64 rows_in_tile_;
  u64 planes_at_once_ = 1;

  u64 next_ = 0;
  std::vector<std::deque<Sieve>> sieves_;  // one with a scope has a copy for each plane of a step
  std::deque<std::shared_ptr<Step>> steps_;
  std::atomic<u64> rows_done_ = 0;
  std::atomic<u64> words_in_step_ = 0;
  Pool<Worker> workers_;
};

}  // namespace retronim::rows
