#include "solver/games/rules/symmetry.hpp"

#include <numeric>

#include "solver/language/spelling.hpp"
#include "solver/moves/box_moves.hpp"
#include "solver/moves/inclusion.hpp"
#include "solver/support/errors.hpp"
#include "solver/support/job.hpp"
#include "solver/support/parallel.hpp"
#include "solver/support/text.hpp"

namespace retronim::rules {
namespace {

// Trying each position costs far more.
constexpr u64 kPatienceForSymmetry = 1024;

// Two rearrangements make up all: exchanging the first two heaps, and passing each one on to the
// next place.
bool holds_in_every_order(size_t heaps, FunctionRef<bool(const std::vector<size_t>&)> holds) {
  if (heaps == 1) return true;
  std::vector<size_t> exchanged(heaps);
  std::iota(exchanged.begin(), exchanged.end(), 0);
  std::vector<size_t> passed_on = exchanged;
  std::swap(exchanged[0], exchanged[1]);
  std::ranges::rotate(passed_on, passed_on.begin() + 1);
  return holds(exchanged) && (heaps == 2 || holds(passed_on));
}

// Whether the cases can be shown to mean the same in every order of the heaps.
bool is_symmetric(const std::vector<moves::Case>& cases, size_t heaps, const moves::System& here) {
  try {
    moves::CaseUnion all(cases, kPatienceForSymmetry);
    // The order of a target does not matter, and a move may well write it sorted.
    return holds_in_every_order(heaps, [&](const std::vector<size_t>& places) {
      return std::ranges::all_of(cases, [&](const moves::Case& each) {
        return all.includes(moves::with_heaps_at(each, places), here) ||
               all.includes(moves::with_heaps_at(each, places, true), here);
      });
    });
  } catch (const moves::TooLarge&) {
    return false;
  }
}

// The same for statements that have no cases, which must read alike in every order.
bool reads_alike(const std::vector<const moves::Statement*>& statements, size_t heaps) {
  language::Spellings spellings;
  const auto spelt = [&](const std::vector<size_t>& places) {
    std::set<std::vector<u32>> all;
    for (const moves::Statement* statement : statements) {
      std::vector<u32> results = spellings.of(statement->program(), places);
      std::sort(results.begin() + 1, results.end());
      all.insert(std::move(results));
    }
    return all;
  };
  return holds_in_every_order(
      heaps, [&](const std::vector<size_t>& places) { return spelt(places) == spelt({}); });
}

bool has_symmetric_moves(const moves::Declaration& declaration, const moves::System& here) {
  std::vector<moves::Case> linear;
  for (size_t i = 0; i < declaration.cases().size(); ++i) {
    if (declaration.statement_of(i).obstacle() == nullptr) linear.push_back(declaration.cases()[i]);
  }
  std::vector<const moves::Statement*> others;
  for (const moves::Statement& move : declaration.statements()) {
    if (move.obstacle() != nullptr) others.push_back(&move);
  }
  return reads_alike(others, declaration.coordinates()) &&
         is_symmetric(linear, declaration.coordinates(), here);
}

struct Nature {
  PositionStatus status;
  std::vector<Index> options;

  bool operator==(const Nature&) const = default;
};

}  // namespace

void check_symmetry(const Game& game, const moves::StatusRules& statuses,
                    const moves::Declaration* declaration, const SortedBox& space, const Job& job) {
  const size_t heaps = space.heaps();
  const moves::System in_box = moves::within(Position(heaps, space.max()));
  const moves::System if_valid = in_box + statuses.bounds();
  const auto is_shown = [&](const std::optional<moves::Test>& test, const moves::System& here) {
    return !test || (test->statement && reads_alike({&*test->statement}, heaps)) ||
           (test->cases && is_symmetric(*test->cases, heaps, here));
  };
  const bool moves_are_shown =
      declaration != nullptr && has_symmetric_moves(*declaration, if_valid);
  if (moves_are_shown && is_shown(statuses.valid, in_box) && is_shown(statuses.lost, if_valid) &&
      is_shown(statuses.won, if_valid))
    return;

  if (space.unsorted_size() > u64{1} << 26)
    job.note(fmt::format("`symmetric` is checked first, at all {} positions of the box",
                         format_count(space.unsorted_size())));
  const SpaceRequest request = space.request();
  const auto nature_of = [&](PositionView position) {
    job.throw_if_stopped();
    Nature nature{game.status(position), {}};
    if (moves_are_shown || nature.status == PositionStatus::Absent) return nature;
    game.options(request, position,
                 [&](PositionView option) { nature.options.push_back(space.rank(option)); });
    std::ranges::sort(nature.options);
    nature.options.erase(std::unique(nature.options.begin(), nature.options.end()),
                         nature.options.end());
    return nature;
  };
  const auto check = [&](Index, PositionView ascending) {
    const Nature expected = nature_of(ascending);
    for (Position other(ascending.begin(), ascending.end());
         std::ranges::next_permutation(other).found;) {
      if (nature_of(other) == expected) continue;
      throw UsageError(
          "{} is not symmetric, as --sorted needs: {} and {} differ in {}", game.name(),
          format_position(ascending), format_position(other),
          game.status(other) == expected.status ? "their options" : "`valid`, `lost` or `won`");
    }
  };
  // The smallest go first, so that most faults are shown at once, and where they are simplest.
  const u64 first = std::min<u64>(space.size(), 256);
  space.for_each(0, first, check);
  parallel_ranges(first, space.size(), 256,
                  [&](Index from, Index to) { space.for_each(from, to, check); });
}

}  // namespace retronim::rules
