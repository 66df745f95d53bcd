// The games that have a name, and the way from what a user types to a Game.
#pragma once

#include <variant>

#include "solver/games/game.hpp"

namespace retronim {

// `argument` is the text after the colon, in lower case.
using GameMaker = std::unique_ptr<Game>(std::string_view argument);

struct CatalogueEntry {
  std::string_view notation;                         // an argument is in capitals: "sub:LIST"
  std::variant<GameMaker*, std::string_view> rules;  // or a take-and-break code
  std::string_view move;
  std::string_view example;  // the arguments of `solve`, small enough for the tests to run it
};

std::span<const CatalogueEntry> catalogue();

// The game with that code, under that name unless it is empty.
std::unique_ptr<Game> make_code(std::string_view name, std::string_view code);

// Throws a UsageError that names the nearest game if `text` is none.
std::unique_ptr<Game> parse_game(std::string_view text);

}  // namespace retronim
