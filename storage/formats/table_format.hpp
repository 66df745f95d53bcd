// A table's attributes, in both directions. docs/format.md describes them for users.
#pragma once

#include "solver/games/game.hpp"
#include "solver/spaces/list_set.hpp"
#include "solver/study/summary.hpp"
#include "solver/support/version.hpp"
#include "storage/formats/attributes.hpp"

namespace retronim {

// Just those that game_from() needs.
Attributes game_attributes(const Game& game);

Attributes root_attributes(const Problem& problem, const Summary& summary);
Attributes column_attributes(Column column, const Summary& summary);

// This throws a UsageError if the game is wrong.
std::unique_ptr<Game> game_from(const Attributes& root, const std::function<bool()>& should_stop);

// These throw Malformed.
void check_format_version(const Attributes& root);
bool is_quotient(const Attributes& root);
bool is_automaton(const Attributes& root);
Problem problem_from(const Attributes& root, const std::function<bool()>& should_stop,
                     FunctionRef<ListSet()> read_lists);
Summary summary_from(const Attributes& root, const PerColumn<std::optional<Attributes>>& columns);

}  // namespace retronim
