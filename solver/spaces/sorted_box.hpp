// One position for each permutation of equally bounded heaps: the ascending one.
#pragma once

#include <memory>

#include "solver/spaces/multisets.hpp"
#include "solver/spaces/space.hpp"

namespace retronim {

class SortedBox : public Space {
 public:
  // The last two are as for a Box.
  SortedBox(u64 heaps, u64 max, std::vector<std::string> names = {},
            const SpaceRequest& asked = {});

  u64 heaps() const { return heaps_; }
  u64 max() const { return max_; }
  const Multisets& ranking() const { return ranking_; }

  // Of the box with the same bounds, or kHuge.
  u64 unsorted_size() const {
    u64 whole = 1;
    for (u64 i = 0; i < heaps_; ++i) whole = saturating_mul(whole, max_ + 1);
    return whole;
  }

  Layout layout() const override { return this; }
  std::string_view name() const override { return "sorted-box"; }
  std::string_view order() const override { return "colex"; }
  std::vector<std::string> coordinates() const override {
    return names_.empty() ? letter_names(heaps_) : names_;
  }
  SpaceRequest request() const override {
    return {.heaps = heaps_, .max = {max_}, .total = total_, .sorted = true, .sparse = sparse_};
  }
  u64 size() const override { return size_; }
  std::string objection(PositionView position) const override;
  Index rank(PositionView position) const override;
  void unrank(Index index, Position& position) const override;
  void step(Index /*index*/, Position& position) const override { Multisets::step(position); }
  Run run_through(PositionView position) const override {
    return ranking_.run_through(heaps_, max_ + 1, [&](u64 i) { return position[i]; });
  }

 private:
  u64 heaps_;
  u64 max_;
  std::optional<u64> total_;
  bool sparse_;
  u64 size_;
  Multisets ranking_;
  std::vector<std::string> names_;
};

// The box with these bounds, or the sorted one. Throws a UsageError if sorted bounds are unequal.
std::unique_ptr<Space> make_box(const std::vector<u64>& max, const SpaceRequest& asked,
                                const std::vector<std::string>& names = {});

}  // namespace retronim
