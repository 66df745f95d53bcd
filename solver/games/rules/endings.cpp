#include "solver/games/rules/endings.hpp"

#include <cmath>

#include "solver/support/errors.hpp"
#include "solver/support/job.hpp"
#include "solver/support/parallel.hpp"

namespace retronim::rules {
namespace {

struct DeadEndSearch {
  const Game& game;
  const moves::StatusRules& statuses;
  const moves::Declaration* declaration;
  const Job& job;

  bool is_in_row(PositionView first, u64 length, const SpaceRequest& request) const {
    const size_t axis = first.size() - 1;
    const u64 end = first[axis] + length;
    job.throw_if_stopped();
    if (declaration == nullptr) {
      Position position(first.begin(), first.end());
      for (; position[axis] < end; ++position[axis]) {
        job.throw_if_stopped();
        bool has_move = statuses.at(position) != PositionStatus::Playing;
        if (!has_move) game.options(request, position, [&](PositionView) { has_move = true; });
        if (!has_move) return true;
      }
      return false;
    }
    constexpr unsigned kMovable = 0;
    moves::RowCutter cutter;
    statuses.mark(first, axis, end, cutter);
    declaration->find_movable(first, axis, end, request.max, cutter.raise(kMovable));
    bool found = false;
    cutter.cut(first[axis], end, [&](u64 from, u64, u64 flags) {
      found |= (flags >> kMovable & 1) == 0 &&
               statuses.of_flags(flags, first, axis, from) == PositionStatus::Playing;
    });
    return found;
  }

  // It goes on in ever longer stretches, since most games end near the origin.
  bool is_in(const Space& space, const SpaceRequest& request) const {
    std::atomic<bool> found = false;
    const auto search = [&](Index from, Index to) {
      if (const Box* box = space.as<Box>()) {
        return box->for_each_row(from, to - from, [&](u64, u64 length, PositionView first) {
          if (!found && is_in_row(first, length, request)) found = true;
        });
      }
      space.for_each(from, to, [&](Index, PositionView position) {
        if (!found && is_in_row(position, 1, request)) found = true;
      });
    };
    for (Index from = 0, to = 1; from < space.size() && !found; from = std::exchange(to, 4 * to))
      parallel_ranges(from, std::min(to, space.size()), 1U << 16, search);
    return found;
  }
};

}  // namespace

bool has_dead_end(const Game& game, const moves::StatusRules& statuses,
                  const moves::Declaration* declaration, const Space& space, const Job& job) {
  const DeadEndSearch search{game, statuses, declaration, job};
  if (search.is_in(space, space.request())) return true;
  const size_t size = space.coordinates().size();
  const auto side = static_cast<u64>(std::exp2(12 / static_cast<double>(size)));
  try {
    return search.is_in(Box(Position(size, std::clamp<u64>(side, 1, 255))), {.max = {1U << 30}});
  } catch (const UsageError&) {
    return false;  // The rules need not hold outside the space.
  }
}

}  // namespace retronim::rules
