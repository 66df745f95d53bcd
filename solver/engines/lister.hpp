// The P-positions of a box alone, in steps, in lexicographic order.
#pragma once

#include "solver/engines/engine.hpp"
#include "solver/spaces/position_list.hpp"

namespace retronim {

// Those that a step has added. `read(first, count, out, at)` copies some of them to out's places
// from `at` on. Several threads may call it, also during the next step.
struct Listed {
  u64 count = 0;
  std::function<void(u64 first, u64 count, PositionList& out, u64 at)> read;
  bool is_last = false;
};

class Lister {
 public:
  virtual ~Lister() = default;

  // In the place of Engine::advance, and with the same contract.
  virtual Listed list(const Job& job) = 0;

  // In the place of Engine::checkpoint.
  virtual void checkpoint_list(Archive& archive) = 0;

  // At least as many as there are.
  virtual u64 most_listed() const = 0;
};

// Picks them from the outcomes that an engine gives. `memory` is what the job needs without this.
// The engine and the problem must outlive it.
std::unique_ptr<Lister> sift_outcomes(Engine& engine, const Problem& problem, u64 memory);

// The outcomes of the positions [first, first + count), if none were P.
class BlankOutcomes {
 public:
  // The problem's game and space must outlive it.
  explicit BlankOutcomes(const Problem& problem);

  unsigned width() const { return statuses_ ? 8 : 1; }
  void read(Index first, u64 count, Values& out) const;
  static void mark_p(Values& outcomes, u64 offset);

 private:
  std::unique_ptr<Graph> statuses_;  // null if the game has all positions
};

}  // namespace retronim
