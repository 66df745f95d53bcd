// What all engines have in common: they turn moves into values, in steps, in index order.
//
// An engine knows no named game and no theorem. Constructing one only plans the work and is cheap,
// so that a job can be sized, and refused, before it starts.
#pragma once

#include <memory>
#include <string_view>

#include "solver/support/archive.hpp"
#include "solver/support/job.hpp"
#include "solver/values/values.hpp"

namespace retronim {

class Game;
class Space;

struct Task {
  Play play = Play::Normal;
  Columns columns = {.outcome = true};
  u64 memory = kHuge;  // what the engine should try to stay within
  u64 overlap = 0;     // see Solved
};

// The result of a step: the positions below `end` now have their values. `read` serves those that
// this step added and the Task::overlap before them, and stays valid during the next step.
struct Solved {
  Index end = 0;
  ValueReader read;
};

class Engine {
 public:
  virtual ~Engine() = default;

  // An upper bound on the bytes that it will use.
  virtual u64 memory() const = 0;

  // An upper bound on a column's values; kMissing if some position may lack one.
  virtual u64 largest_possible(Column column) const = 0;

  // Allocates. Called once, before anything below.
  virtual void start() = 0;

  // Works for a fraction of a second, where the job can be cut that finely. Must not be called
  // again once `end` has reached the size of the space.
  virtual Solved advance(const Job& job) = 0;

  // How many positions have their values, readable yet or not.
  virtual u64 positions_done() const = 0;

  // Saves or restores everything that later steps depend on. Called between steps. What is saved
  // does not depend on the threads or the memory limit.
  virtual void checkpoint(Archive& archive) = 0;
};

// Throws a UsageError if values up to `largest` are past what engines and tables hold.
void check_value_bound(Column column, u64 largest);

// The fastest engine whose contract the game meets on this space. Both must outlive it.
std::unique_ptr<Engine> choose_engine(const Game& game, const Space& space, const Task& task);

}  // namespace retronim
