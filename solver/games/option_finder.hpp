// Lists a position's options by their indices, for reading tables. Where the moves are vectors and
// rays it strides through the indices, and builds a position only when asked.
#pragma once

#include "solver/games/game.hpp"

namespace retronim {

class OptionFinder {
 public:
  explicit OptionFinder(Problem problem);

  // Calls `visit(index)` for each option of `position`.
  template <class Visit>
  void for_each(PositionView position, const Visit& visit) const {
    const Space& space = *problem_.space;
    if (!moves_) {
      return problem_.game->options(request_, position,
                                    [&](PositionView option) { visit(space.rank(option)); });
    }
    for_each_stride(position, [&](const LineMove&, Index first, u64 stride, u64 count) {
      for (u64 k = 0; k < count; ++k) visit(first - k * stride);
    });
  }

  // Calls `found(index, option)` for each option whose index `is_p` accepts.
  template <class IsP, class Found>
  void find_p_options(PositionView position, const IsP& is_p, const Found& found) const {
    const Space& space = *problem_.space;
    if (!moves_) {
      return problem_.game->options(request_, position, [&](PositionView option) {
        if (const Index index = space.rank(option); is_p(index)) found(index, option);
      });
    }
    Position option;
    for_each_stride(position, [&](const LineMove& move, Index index, u64 stride, u64 count) {
      for (u64 k = 0; k < count; ++k, index -= stride) {
        if (!is_p(index)) continue;
        move.apply(position, k, option);
        found(index, PositionView(option));
        if (move.first == move.step) return;  // the rest are options of that one, and so not P
      }
    });
  }

  // About how many options the positions of the space have in all.
  u64 estimate_total() const;

 private:
  template <class Visit>
  void for_each_stride(PositionView position, const Visit& visit) const {
    const Index index = problem_.space->rank(position);
    for (size_t i = 0; i < moves_->size(); ++i) {
      const LineMove& move = (*moves_)[i];
      visit(move, index - offsets_[i].first, offsets_[i].second, move.count_from(position));
    }
  }

  Problem problem_;
  SpaceRequest request_;
  std::optional<std::vector<LineMove>> moves_;
  std::vector<std::pair<u64, u64>> offsets_;  // of each move's `first` and `step`
};

}  // namespace retronim
