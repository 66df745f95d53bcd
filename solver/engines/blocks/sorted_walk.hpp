// What the walks through ascending lists share. The tails up to some bound are the first of those
// up to a higher one, so one table serves for each number of places.
#pragma once

#include "solver/engines/blocks/walk.hpp"
#include "solver/spaces/multisets.hpp"

namespace retronim::blocks {

class SortedWalk : public Walk {
 protected:
  // A section with k places has `states - k * lost_per_place` states.
  SortedWalk(Tuning tuning, bool rising, u64 states, u64 most_places, u64 lost_per_place = 0)
      : Walk(tuning, rising),
        ranking_(states + 1, most_places),
        states_(states),
        lost_per_place_(lost_per_place) {}

  u64 states(const Section& section) const { return states_ - section.places * lost_per_place_; }

  u64 highest(const Head& head, u64 place) const final {
    return place + 1 == head.section.places ? states(head.section) - 1 : head.x[place + 1];
  }

  u64 term(u64 state, u64 place) const final { return ranking_.term(state, place); }

  bool is_block(u64 tail_places, u64 bound) const final {
    return tail_places < bounds_.size() && bound <= bounds_[tail_places];
  }

  // Of the tails with that many places.
  u64 count(u64 places, u64 bound) const { return places == 0 ? 1 : term(bound + 1, places - 1); }

  // Lets blocks have tails of up to `most_places`, and a tail of one place that many states.
  void allow_tails(u64 most_places, u64 longest_row) {
    for (u64 places = 1; places <= most_places; ++places) {
      const u64 most = places == 1 ? longest_row : tuning().block;
      u64 bound = 0;
      while (bound + 1 < states({places, 0}) && count(places, bound + 1) <= most) ++bound;
      bounds_.push_back(bound);
    }
  }

  void drop_longest_tail() { bounds_.pop_back(); }

  // For each number of places that a tail may have, its highest bound.
  const std::vector<u64>& tail_bounds() const { return bounds_; }

  // Calls `visit(tail, its number)` for all that a block may have.
  template <class Visit>
  void for_each_tail(u64 places, const Visit& visit) const {
    std::vector<u64> tail(places);
    for (u64 t = 0; t < count(places, bounds_[places]); ++t) {
      if (t > 0) Multisets::step(tail);
      visit(std::span<const u64>(tail), t);
    }
  }

  // The rank of the list when that place is left out. It names the line along which the place runs.
  Index rank_without(std::span<const u64> ascending, u64 place) const {
    Index index = 0;
    for (u64 i = 0; i + 1 < ascending.size(); ++i)
      index += term(ascending[i < place ? i : i + 1], i);
    return index;
  }

  // Calls `visit(place, rank_without(place))` from the top place down to `lowest`.
  template <class Visit>
  void for_each_place(const Head& head, u64 lowest, const Visit& visit) const {
    Index others = head.first - head.section.first;
    for (u64 place = head.section.places; place-- > lowest;) {
      others -= term(head.x[place], place);
      visit(place, others);
      if (place > 0) others += term(head.x[place], place - 1);
    }
  }

  const Multisets& ranking() const { return ranking_; }

 private:
  Multisets ranking_;
  u64 states_;
  u64 lost_per_place_;
  std::vector<u64> bounds_ = {0};
};

}  // namespace retronim::blocks
