// What all engines have in common: they turn moves into values, in steps, in index order.
//
// An engine knows no named game and no theorem. Constructing one only plans the work and is cheap,
// so that a job can be sized, and refused, before it starts.
#pragma once

#include <memory>
#include <string_view>

#include "solver/engines/task.hpp"
#include "solver/support/archive.hpp"
#include "solver/support/job.hpp"

namespace retronim {

class Lister;
class Subdomains;

// The result of a step: the positions below `end` now have their values. `read` serves those that
// this step added and the Task::overlap before them, and stays valid during the next step.
struct Solved {
  Index end = 0;
  ValueReader read;
};

class Engine {
 public:
  virtual ~Engine() = default;

  // As users see it, and checkpoints know it.
  virtual std::string_view name() const = 0;

  // What makes this job slower than the user might think, in one line; or "".
  virtual std::string remark() const { return ""; }

  // What else its checkpoints depend on, if the same job can be planned in several ways.
  virtual std::string variant() const { return ""; }

  // The bytes that it will use on any rank: an upper bound, unless there is a caveat that says when
  // it holds.
  virtual u64 memory() const = 0;
  virtual std::string_view memory_caveat() const { return ""; }

  // An upper bound on a column's values; kMissing if some position may lack one.
  virtual u64 largest_possible(Column column) const = 0;

  // If a rank can read only the values of its own subdomain, and not all.
  virtual const Subdomains* subdomains() const { return nullptr; }

  // If it can give the P-positions alone, with no look at the others.
  virtual Lister* as_lister() { return nullptr; }

  // Allocates. Called once, before anything below.
  virtual void start() = 0;

  // Works for a fraction of a second, where the job can be cut that finely. If its state is
  // sound at every moment it may use Job::pausable(), and is then saved and not called again. Must
  // not be called again once `end` has reached the size of the space.
  virtual Solved advance(const Job& job) = 0;

  // How many positions have their values, readable yet or not.
  virtual u64 positions_done() const = 0;

  // Saves or restores everything that later steps depend on. Called between steps. What is saved
  // does not depend on the threads, the ranks or the memory limit.
  virtual void checkpoint(Archive& archive) = 0;
};

// Short for Choice::take, in choose.hpp. The problem's game and space must outlive the engine.
std::unique_ptr<Engine> choose_engine(const Problem& problem, const Task& task);

}  // namespace retronim
