// The box: every tuple with entry i in 0..max[i], in row-major order (the last entry runs fastest).
#pragma once

#include "solver/spaces/space.hpp"

namespace retronim {

// The bound of each heap that --heaps and --max ask for. `fixed_heaps` is the number that the game
// demands, if it does.
std::vector<u64> requested_bounds(const SpaceRequest& request, std::optional<u64> fixed_heaps,
                                  std::string_view game);

// Why `position` does not have one entry within each bound, or "" if it does.
std::string bounds_objection(PositionView position, std::span<const u64> max);

// The positions up to those bounds, or kHuge.
u64 box_size(PositionView max);

class Box : public Space {
 public:
  // The coordinates are a, b, .. unless they are named. Of `asked` it keeps `sparse` and `total`,
  // though it is the game that leaves out the positions beyond that.
  explicit Box(std::vector<u64> max, std::vector<std::string> names = {},
               const SpaceRequest& asked = {});

  const std::vector<u64>& max() const { return max_; }
  u64 heaps() const { return max_.size(); }

  Layout layout() const override { return this; }
  std::string_view name() const override { return "box"; }
  std::string_view order() const override { return "row-major"; }
  std::vector<std::string> coordinates() const override { return names_; }
  SpaceRequest request() const override;
  u64 size() const override { return size_; }
  std::vector<u64> shape() const override;
  std::string objection(PositionView position) const override;
  Index rank(PositionView position) const override;
  void unrank(Index index, Position& position) const override;
  void step(Index index, Position& position) const override;
  Run run_through(PositionView position) const override;

  // The indices of many positions, whose entries follow each other.
  void rank_all(std::span<const u64> entries, std::vector<Index>& indices) const;

  // Cuts [first, first + count) into pieces of rows, in which only the last entry changes, and
  // calls `visit(offset from first, length, first position)` for each.
  template <class Visit>
  void for_each_row(Index first, u64 count, const Visit& visit) const {
    Position position;
    Box::unrank(first, position);
    for (u64 offset = 0; offset < count;) {
      const u64 length = std::min(count - offset, max_.back() + 1 - position.back());
      visit(offset, length, PositionView(position));
      offset += length;
      position.back() = max_.back();
      Box::step(0, position);
    }
  }

 private:
  std::vector<u64> max_;
  std::vector<std::string> names_;
  std::optional<u64> total_;
  bool sparse_;
  u64 size_;
};

}  // namespace retronim
