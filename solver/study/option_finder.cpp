#include "solver/study/option_finder.hpp"

#include <cmath>

#include "solver/games/shape.hpp"

namespace retronim {

OptionFinder::OptionFinder(Problem problem)
    : problem_(std::move(problem)), request_(problem_.space->request()) {
  const auto* box = problem_.space->as<Box>();
  if (box != nullptr) moves_ = line_moves_of(*problem_.game, *box, 1U << 14);
  if (!moves_) return;
  std::erase_if(*moves_, [&](const LineMove& move) { return move.count_from(box->max()) == 0; });
  for (const LineMove& move : *moves_)
    offsets_.emplace_back(box->rank(move.first),
                          move.count_from(box->max()) > 1 ? box->rank(move.step) : 0);
}

u64 OptionFinder::estimate_total() const {
  const u64 size = problem_.space->size();
  Position position;
  const PlainOptions definition(problem_);
  const auto count_at = [&](Index index) {
    problem_.space->unrank(index, position);
    u64 options = 0;
    if (moves_) {
      for (const LineMove& move : *moves_) options += move.count_from(position);
    } else if (problem_.game->includes(position)) {
      definition.for_each_of_at_most(1U << 22, position, [&](auto) { ++options; });
    }
    return options;
  };
  // A large heap can fall apart in too many ways to count. How they grow from a small heap to its
  // double gives the power of the law.
  if (problem_.has_parts() && problem_.game->heap_rules() != nullptr && size > 48) {
    const auto at_48 = static_cast<double>(count_at(48) + 1);
    const double power = std::log2(at_48 / static_cast<double>(count_at(24) + 1));
    const auto heaps = static_cast<double>(size);
    return static_cast<u64>(std::min(at_48 * std::pow(heaps / 48, power) * heaps / 2, 1e19));
  }
  constexpr u64 kSamples = 31;
  u64 options = 0;
  for (u64 i = 1; i <= kSamples; ++i) options += count_at(spread(i, size));
  const u64 weight = problem_.game->structure().declaration != nullptr ? 8 : 1;
  return saturating_mul(weight * (options / kSamples + 1), size);
}

}  // namespace retronim
