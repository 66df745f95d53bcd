// What may be asked of an engine. A task that has no meaning is refused here, in the words of the
// user's options, so that no engine needs to know those.
#pragma once

#include "solver/games/game.hpp"
#include "solver/ranks/exchange.hpp"
#include "solver/support/errors.hpp"
#include "solver/values/ending.hpp"

namespace retronim {

struct Task {
  Ending ending;
  Columns columns = {.outcome = true};
  u64 memory = kHuge;  // what the engine should try to stay within
  u64 overlap = 0;     // see Solved

  // Grundy values are wanted only if play ends. Otherwise a cycle makes them Smith's.
  bool stops_at_cycles = false;

  // The ranks that share the work. Each has the same task and threads, and calls the same functions
  // of its engine. Only some engines can have more than one: their offers say which.
  Exchange* exchange = &Exchange::alone();
};

// Throws a UsageError if values up to `largest` are past what engines and tables hold.
void check_value_bound(Column column, u64 largest);

// The game has cycles, and so not the Grundy values that were asked for.
class HasCycles : public UsageError {
 public:
  using UsageError::UsageError;
};

// Throws unless the task has a meaning in a game with cycles. `through` lies on one, if it is
// known.
void check_cycle(const Game& game, const Task& task, bool has_parts,
                 const std::optional<Position>& through);

// Throws a UsageError if the problem has no such values.
void check_task(const Problem& problem, const Task& task);

// The same for the single heaps of a game that splits them.
void check_values_add(std::string_view game, Ending ending);

// Throws a UsageError, for a job on several ranks.
[[noreturn]] void refuse_to_divide(std::string_view reason);

// Throws a UsageError for a box past kMaxPositions. `cause` is why it cannot be solved by rows.
[[noreturn]] void refuse_to_visit(const Space& box, std::string_view cause);

// Calls `solve` with the `wanted` columns. If there are none it takes Grundy values, or remoteness
// in a game with cycles, which may show only as it is solved: its task must then stop at cycles.
void with_columns(const Game& game, const std::optional<Columns>& wanted,
                  FunctionRef<void(const Columns&)> solve);

}  // namespace retronim
