#include "solver/proof/checker/linear_game.hpp"

#include <set>

#include "solver/language/arrangements.hpp"
#include "solver/moves/box_moves.hpp"
#include "solver/moves/declaration.hpp"
#include "solver/support/errors.hpp"
#include "solver/support/text.hpp"

namespace retronim::proof {
namespace {

constexpr u64 kMostMoves = u64{1} << 14;

[[noreturn]] void refuse(const Game& game, std::string_view cause) {
  throw UsageError("nothing can be proved of {}: {}", game.name(), cause);
}

void check_kind(const Game& game) {
  if (const HeapRules* rules = game.heap_rules()) {
    if (rules->can_split())
      refuse(game, "it splits heaps, so it is not played on a box; see `retronim period`");
    if (rules->own() != nullptr) refuse(game, "`heap` is a function; declare the moves instead");
    if (rules->amounts() != nullptr && !rules->amounts()->largest_listed())
      refuse(game, "its amounts cannot be declared by linear conditions");
  } else if (const auto* declared = game.structure().declaration;
             declared != nullptr && !declared->obstacle().empty()) {
    refuse(game, declared->obstacle());
  } else if (!std::holds_alternative<OnCases>(game.structure().moves)) {
    refuse(game,
           game.rule_file() != nullptr
               ? "its moves are a function; declare them as strings, as docs/rules.md shows"
               : "it is not played on a box; a rule file can declare it on fixed coordinates");
  }
}

void read_statuses(const moves::StatusRules& statuses, LinearGame& linear) {
  const auto read = [&](std::string_view key, const std::optional<moves::Test>& test, Cases& out) {
    if (!test) return;
    if (!test->statement)
      refuse(*linear.game, fmt::format("`{}` is a function; write it as a condition", key));
    if (const language::Obstacle* obstacle = test->statement->obstacle())
      refuse(*linear.game, fmt::format("in `{}`, {}", key, obstacle->cause));
    if (!test->cases) refuse(*linear.game, fmt::format("`{}` has too many cases", key));
    out = *test->cases;
  };
  read("valid", statuses.valid, linear.valid);
  read("lost", statuses.lost, linear.lost);
  read("won", statuses.won, linear.won);
}

}  // namespace

LinearGame::LinearGame(std::shared_ptr<const Game> source, std::optional<u64> heaps)
    : game(std::move(source)) {
  check_kind(*game);
  coordinates = game->space({.heaps = heaps, .max = {0}})->coordinates();
  const auto* stated = std::get_if<OnCases>(&game->structure().moves);
  if (const auto* declared = game->structure().declaration)
    read_statuses(declared->statuses(), *this);
  try {
    moves = (stated != nullptr ? stated->moves(size())
                               : game->heap_rules()->as_cases(size(), kMostMoves))
                .spelled_out(kMostMoves);
  } catch (const moves::TooLarge&) {
    refuse(*game, "a move passes the limit of 2^62 on an amount, or of 2^31 on the step of a ray");
  }
  if (moves.size() > kMostMoves)
    refuse(*game, fmt::format("it has over {} kinds of move", format_count(kMostMoves)));
}

Cases LinearGame::condition(const language::Text& text,
                            const std::optional<std::string>& up_to) const {
  const auto statement = moves::Statement::condition(text, coordinates);
  auto cases = moves::cases_of(statement, size());
  if (!cases) {
    statement.reject(0,
                     fmt::format("it passes a limit: {} cases, 16 divisions, or a factor of 2^31",
                                 format_count(moves::kMostCases)));
  }
  std::set<moves::Case> all;
  for (const language::Arrangement& order : language::arrangements_of(up_to, size())) {
    for (const moves::Case& each : *cases) all.insert(moves::with_heaps_at(each, order));
    if (all.size() > kMostMoves)
      throw UsageError("--up-to {}: the limit is {} cases in all", *up_to,
                       format_count(kMostMoves));
  }
  return {all.begin(), all.end()};
}

}  // namespace retronim::proof
