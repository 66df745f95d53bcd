// A position's options as positions of its space, from the game's definition alone. The reference
// solver and `verify` rest on it, and no other engine does.
#pragma once

#include <unordered_set>

#include "solver/games/game.hpp"

namespace retronim {

class PlainOptions {
 public:
  explicit PlainOptions(const Problem& problem)
      : game_(*problem.game),
        space_(*problem.space),
        request_(space_.request()),
        as_written_(game_.as_written(request_)),
        box_(space_.as<Box>()),
        distinct_(problem.blocks.has_value()) {}

  // Calls `visit(parts)` for each option, with the indices of the positions that it is the sum of.
  // One may come twice, unless options can be blocked.
  template <class Visit>
  void for_each(PositionView position, const Visit& visit) const {
    if (distinct_) return for_each_once(position, visit);
    if (game_.list_rules() != nullptr) return for_each_of_list(position, visit);
    if (box_ != nullptr && game_.heap_rules() != nullptr) return for_each_in_heaps(position, visit);
    options(position, [&](PositionView option) {
      const Index index = space_.rank(option);
      visit(std::span(&index, 1));
    });
  }

  // The same, but it gives up and returns false if there are more.
  template <class Visit>
  bool for_each_of_at_most(u64 most, PositionView position, const Visit& visit) const {
    struct TooMany {};
    try {
      for_each(position, [&](std::span<const Index> parts) {
        if (most-- == 0) throw TooMany();
        visit(parts);
      });
    } catch (const TooMany&) {
      return false;
    }
    return true;
  }

 private:
  void options(PositionView position, PositionSink emit) const {
    as_written_ ? as_written_(position, emit) : game_.options(request_, position, emit);
  }

  void for_each_once(PositionView position, FunctionRef<void(std::span<const Index>)> visit) const {
    std::unordered_set<Index> met;
    options(position, [&](PositionView option) {
      const Index index = space_.rank(option);
      if (met.insert(index).second) visit(std::span(&index, 1));
    });
  }

  void for_each_of_list(PositionView position,
                        FunctionRef<void(std::span<const Index>)> visit) const {
    std::vector<Index> indices;
    game_.list_rules()->options(position, ListRules::Form::Canonical,
                                [&](std::span<const PositionView> parts) {
                                  indices.clear();
                                  for (const PositionView part : parts)
                                    indices.push_back(space_.rank(part));
                                  visit(indices);
                                });
  }

  // Only one entry changes, so no option needs to be ranked afresh.
  template <class Visit>
  void for_each_in_heaps(PositionView position, const Visit& visit) const {
    const Index index = box_->rank(position);
    for (u64 i = position.size(), stride = 1; i-- > 0; stride *= box_->max()[i] + 1) {
      game_.heap_rules()->heap_options(
          position[i], [&visit, stride, emptied = index - position[i] * stride](Parts left) {
            const Index option = emptied + (left.empty() ? 0 : left[0] * stride);
            visit(left.size() > 1 ? left : Parts(&option, 1));  // a heap that splits is alone
          });
    }
  }

  const Game& game_;
  const Space& space_;
  SpaceRequest request_;
  Game::Definition as_written_;
  const Box* box_;
  bool distinct_;
};

}  // namespace retronim
