#include "solver/spaces/box.hpp"

#include <algorithm>

#include "solver/support/errors.hpp"

namespace retronim {

std::vector<u64> requested_bounds(const SpaceRequest& request, std::optional<u64> fixed_heaps,
                                  std::string_view game) {
  if (request.max.empty()) throw UsageError("{} needs a bound, such as --max 15", game);
  const u64 listed = request.max.size();
  const u64 heaps = request.heaps.value_or(listed > 1 ? listed : fixed_heaps.value_or(1));
  if (heaps < 1 || heaps > kMaxHeaps) {
    throw UsageError("--heaps: a box has from 1 to {} heaps, not {}", kMaxHeaps, heaps);
  }
  if (listed > 1 && listed != heaps) {
    throw UsageError("--max lists {} bounds, but --heaps is {}", listed, heaps);
  }
  if (fixed_heaps && heaps != *fixed_heaps) {
    throw UsageError("{} is played on {} heaps, not {}", game, *fixed_heaps, heaps);
  }
  return listed > 1 ? request.max : std::vector<u64>(heaps, request.max[0]);
}

std::string bounds_objection(PositionView position, std::span<const u64> max) {
  if (position.size() != max.size()) {
    return fmt::format("it has {} number{} where {} belong{}", position.size(),
                       position.size() == 1 ? "" : "s", max.size(), max.size() == 1 ? "s" : "");
  }
  for (size_t i = 0; i < max.size(); ++i) {
    if (position[i] > max[i]) return fmt::format("{} is above the bound {}", position[i], max[i]);
  }
  return "";
}

u64 box_size(PositionView max) {
  u64 size = 1;
  for (const u64 bound : max) size = saturating_mul(size, saturating_add(bound, 1));
  return size;
}

Box::Box(std::vector<u64> max, std::vector<std::string> names, const SpaceRequest& asked)
    : max_(std::move(max)),
      names_(names.empty() ? letter_names(max_.size()) : std::move(names)),
      total_(asked.total),
      sparse_(asked.sparse),
      size_(check_space_size(box_size(max_), Box::request())) {}

SpaceRequest Box::request() const {
  const bool all_equal = std::ranges::count(max_, max_[0]) == std::ssize(max_);
  return {.heaps = heaps(),
          .max = all_equal ? std::vector{max_[0]} : max_,
          .total = total_,
          .sparse = sparse_};
}

std::vector<u64> Box::shape() const {
  std::vector<u64> extents = max_;
  for (u64& extent : extents) ++extent;
  return extents;
}

std::string Box::objection(PositionView position) const { return bounds_objection(position, max_); }

Index Box::rank(PositionView position) const {
  assert(Box::objection(position).empty());
  Index index = 0;
  for (size_t i = 0; i < max_.size(); ++i) index = index * (max_[i] + 1) + position[i];
  return index;
}

void Box::rank_all(std::span<const u64> entries, std::vector<Index>& indices) const {
  const size_t length = max_.size();
  indices.resize(entries.size() / length);
  Index* __restrict out = indices.data();
  const size_t count = indices.size();
  for (size_t k = 0; k < count; ++k) out[k] = entries[k * length];
  for (size_t i = 1; i < length; ++i) {
    const u64 extent = max_[i] + 1;
    for (size_t k = 0; k < count; ++k) out[k] = out[k] * extent + entries[k * length + i];
  }
}

void Box::unrank(Index index, Position& position) const {
  assert(index < size_);
  position.resize(max_.size());
  for (size_t i = max_.size(); i-- > 0;) {
    position[i] = index % (max_[i] + 1);
    index /= max_[i] + 1;
  }
}

void Box::step(Index /*index*/, Position& position) const {
  for (size_t i = max_.size(); i-- > 0;) {
    if (++position[i] <= max_[i]) return;
    position[i] = 0;
  }
}

Space::Run Box::run_through(PositionView position) const {
  Run run;
  for (size_t i = max_.size(); i-- > 0 && run.size * (max_[i] + 1) <= 4 * kRun;
       run.size *= max_[i] + 1)
    run.tail += position[i] * run.size;
  return run;
}

}  // namespace retronim
