#include "solver/spaces/sorted_box.hpp"

#include <algorithm>
#include <array>

#include "solver/spaces/box.hpp"
#include "solver/support/errors.hpp"

namespace retronim {

SortedBox::SortedBox(u64 heaps, u64 max, std::vector<std::string> names, const SpaceRequest& asked)
    : heaps_(heaps),
      max_(max),
      total_(asked.total),
      sparse_(asked.sparse),
      size_(check_space_size(count_multisets(saturating_add(max, 1), heaps), SortedBox::request())),
      ranking_(size_ <= kMaxPositions ? max + 2 : 0, heaps),
      names_(std::move(names)) {}

std::string SortedBox::objection(PositionView position) const {
  return bounds_objection(position, Position(heaps_, max_));
}

Index SortedBox::rank(PositionView position) const {
  assert(SortedBox::objection(position).empty());
  std::array<u64, kMaxHeaps> copy;
  const std::span ascending(copy.begin(), std::ranges::copy(position, copy.begin()).out);
  std::ranges::sort(ascending);
  return ranking_.rank(ascending);
}

void SortedBox::unrank(Index index, Position& position) const {
  position.resize(heaps_);
  ranking_.unrank(index, position);
}

std::unique_ptr<Space> make_box(const std::vector<u64>& max, const SpaceRequest& asked,
                                const std::vector<std::string>& names) {
  if (!asked.sorted) return std::make_unique<Box>(max, names, asked);
  if (std::ranges::count(max, max[0]) != std::ssize(max)) {
    throw UsageError("--sorted needs one bound for all heaps, or they are not interchangeable");
  }
  return std::make_unique<SortedBox>(max.size(), max[0], names, asked);
}

}  // namespace retronim
