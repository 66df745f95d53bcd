// Options that several commands share.
#pragma once

#include "solver/lua/formula.hpp"
#include "tools/command.hpp"

namespace retronim {

inline constexpr Option kMisereOption = {"misere", "", "the player who cannot move wins"};

inline constexpr Option kForceOption = {"force", "", "replace FILE even if it is a table"};
inline constexpr Option kSetOption = {"set", "NAME=VALUE",
                                      "give a rule file params.NAME; may be repeated", 0, true};

inline constexpr Option kCheckpointOption = {
    "checkpoint-every", "SECONDS",
    "save the work this often (default: 600), as well as on a signal"};

// Applies that option, and makes signals wait for a save.
void prepare_checkpoints(const Arguments& arguments, Context& context);

// The game that `typed` names: one of the catalogue, or a rule file with its --set options.
std::shared_ptr<const Game> game_from(std::string_view typed, const Arguments& arguments);

// The value of an option that takes a formula, or @FILE.
FormulaText formula_from(const Arguments& arguments, std::string_view option);

inline Play play_from(const Arguments& arguments) {
  return arguments.has("misere") ? Play::Misere : Play::Normal;
}

// The --max of a command on single heaps, which needs it.
u64 last_heap_from(const Arguments& arguments, u64 limit);

// Reads the name of a column, given for `option`.
Column parse_column(std::string_view word, std::string_view option);

// Reads the list of --values. Outcomes are always included.
Columns parse_columns(std::string_view list);

}  // namespace retronim
