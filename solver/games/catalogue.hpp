// The games that have a name, and the way from what a user types to a Game.
#pragma once

#include "solver/games/game.hpp"

namespace retronim {

// `argument` is the text after the colon, in lower case.
using GameMaker = std::unique_ptr<Game>(std::string_view argument);

struct CatalogueEntry {
  std::string_view notation;  // an argument is in capitals: "sub:LIST"
  GameMaker* make;
  std::string_view move;
  std::string_view example;  // the arguments of `solve`, small enough for the tests to run it
};

std::span<const CatalogueEntry> catalogue();

// Throws a UsageError that names the nearest game if `text` is none.
std::unique_ptr<Game> parse_game(std::string_view text);

}  // namespace retronim
