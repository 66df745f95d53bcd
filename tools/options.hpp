// Options that several commands share.
#pragma once

#include "solver/values/values.hpp"
#include "tools/arguments.hpp"

namespace retronim {

inline constexpr Option kMisereOption = {"misere", "", "the player who cannot move wins"};

inline Play play_from(const Arguments& arguments) {
  return arguments.has("misere") ? Play::Misere : Play::Normal;
}

// Reads the name of a column, given for `option`.
Column parse_column(std::string_view word, std::string_view option);

// Reads the list of --values. Outcomes are always included.
Columns parse_columns(std::string_view list);

}  // namespace retronim
