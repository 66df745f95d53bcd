// Format 1 of a table's attributes, in both directions. docs/format.md describes it for users.
#pragma once

#include "solver/games/game.hpp"
#include "storage/attributes.hpp"
#include "storage/summary.hpp"

namespace retronim {

inline constexpr u64 kFormatVersion = 1;

std::string_view program_version();

Attributes root_attributes(const Problem& problem, const Summary& summary);
Attributes column_attributes(Column column, const Summary& summary);

// These throw Malformed.
void check_format_version(const Attributes& root);
bool is_quotient(const Attributes& root);
Problem problem_from(const Attributes& root);
Summary summary_from(const Attributes& root, const PerColumn<std::optional<Attributes>>& columns);

}  // namespace retronim
