#include "solver/games/catalogue.hpp"

#include "solver/support/errors.hpp"
#include "solver/support/text.hpp"

namespace retronim {

GameMaker make_nim, make_subtraction, make_all_but, make_wythoff;

std::span<const CatalogueEntry> catalogue() {
  static const std::vector<CatalogueEntry> entries = {
      {"nim", make_nim, "take any number from one heap", "nim --heaps 3 --max 15"},
      {"sub:LIST", make_subtraction,
       "take a listed amount from one heap; LIST is like 1,3,4 or 1..5, or is one of squares, "
       "primes, fibonacci and factorials",
       "sub:1,3,4 --heaps 2 --max 40"},
      {"allbut:LIST", make_all_but, "take any amount that is not listed from one heap",
       "allbut:2,3,7 --heaps 2 --max 40"},
      {"wythoff", make_wythoff, "take any number from one of two heaps, or the same from both",
       "wythoff --max 60"},
  };
  return entries;
}

std::unique_ptr<Game> parse_game(std::string_view text) {
  const std::string typed = lower_case(trim(text));
  const std::string_view head = std::string_view(typed).substr(0, typed.find(':'));
  const std::string_view tail = std::string_view(typed).substr(head.size());
  std::vector<std::string> names;
  for (const CatalogueEntry& entry : catalogue()) {
    const bool has_argument = entry.notation != lower_case(entry.notation);
    const std::string_view name =
        has_argument ? entry.notation.substr(0, entry.notation.find(':')) : entry.notation;
    if (name == (has_argument ? head : typed)) return entry.make(tail.substr(tail.empty() ? 0 : 1));
    names.push_back(std::string(name) + std::string(has_argument ? tail : ""));
  }
  std::string hint = suggestion(typed, names);
  if (hint.empty()) hint = suggestion(head, names);
  throw UsageError("unknown game {}{}", quote(text),
                   hint.empty() ? "; `retronim games` lists them" : hint);
}

}  // namespace retronim
