#include "solver/games/game.hpp"

#include "solver/games/full_name.hpp"
#include "solver/games/rule_file.hpp"
#include "solver/moves/status_rules.hpp"
#include "solver/spaces/reached.hpp"
#include "solver/support/errors.hpp"
#include "solver/support/text.hpp"

namespace retronim {

PositionStatus Game::status(PositionView position) const {
  const moves::StatusRules* statuses = structure_.statuses;
  return statuses != nullptr ? statuses->at(position) : PositionStatus::Playing;
}

std::string Game::identity() const {
  const RuleFile* file = rule_file();
  if (file == nullptr) return name_;
  std::string text;
  for (const auto& [name, value] : file->typed) text += fmt::format("{}={}{}", name, value, '\0');
  return text + file->source;
}

std::string Problem::convention() const {
  return blocks ? fmt::format("block:{}", *blocks) : std::string(name_of(play));
}

bool Problem::has_parts() const {
  if (const auto* reached = space->as<Reached>()) return reached->has_parts();
  return game->heap_rules() != nullptr && game->heap_rules()->can_split() &&
         space->as<Box>() != nullptr;
}

std::string Problem::description() const {
  return fmt::format("{} {}, {} play", full_name(*game), space->request().options(), convention());
}

Problem problem_on(const std::shared_ptr<const Game>& game, const SpaceRequest& request,
                   Ending ending) {
  std::shared_ptr<const Space> space = game->space(request);
  const auto narrowed = game->narrowed(request);
  return {narrowed ? narrowed : game, std::move(space), ending.play(), ending.blocks()};
}

std::shared_ptr<const HeapRules> heap_rules_of(const std::shared_ptr<const Game>& game) {
  if (game->heap_rules() != nullptr) return {game, game->heap_rules()};
  throw UsageError("{} has no one-heap values, since its positions are not sums of separate heaps",
                   game->name());
}

void check_convention(const Problem& problem, const Job& job) {
  const auto& has_dead_end = problem.game->structure().has_dead_end;
  // Looking through a sparse table's box would take far longer than solving it.
  if (problem.space->request().sparse && problem.space->size() > u64{1} << 32) return;
  if (problem.play == Play::Misere && has_dead_end && !has_dead_end(*problem.space, job))
    reject_misere(*problem.game);
}

void reject_misere(const Game& game) {
  throw UsageError(
      "--misere changes nothing in {}, where play ends only by `lost` or `won`; for the misere "
      "game, "
      "exchange those two keys",
      game.name());
}

void reject_move(const Game& game, const Space& space, PositionView from, Index to) {
  Position option;
  space.unrank(to, option);
  const bool is_beyond = total_of(option) > space.request().total.value_or(kHuge);
  reject_move(game, from, option, is_beyond ? "--total" : "`valid`");
}

void reject_move(const Game& game, PositionView from, PositionView to, std::string_view by) {
  throw UsageError("{}: at position {}: the move to {} leaves the space, since {} rejects it",
                   game.name(), format_position(from), format_position(to), by);
}

void reject_position(const Game& game, PositionView position, const std::string& objection) {
  if (objection.empty()) return;
  throw UsageError("{} is no position of {}: {}", quote(format_position(position)), game.name(),
                   objection);
}

}  // namespace retronim
