#include "solver/games/option_finder.hpp"

namespace retronim {

OptionFinder::OptionFinder(Problem problem)
    : problem_(std::move(problem)), request_(problem_.space->request()) {
  const auto* box = dynamic_cast<const Box*>(problem_.space.get());
  if (box != nullptr) moves_ = problem_.game->line_moves(*box);
  if (!moves_) return;
  for (const LineMove& move : *moves_) {
    offsets_.emplace_back(box->rank(move.first), box->rank(move.step));
  }
}

u64 OptionFinder::estimate_total() const {
  constexpr u64 kSamples = 31;
  const u64 size = problem_.space->size();
  u64 options = 0;
  Position position;
  for (u64 i = 1; i <= kSamples; ++i) {
    problem_.space->unrank(static_cast<u64>(u128{i * 0x9E37'79B9'7F4A'7C15} * size >> 64),
                           position);
    if (moves_) {
      for (const LineMove& move : *moves_) options += move.count_from(position);
    } else if (problem_.game->includes(position)) {
      for_each(position, [&](Index) { ++options; });
    }
  }
  return saturating_mul(options / kSamples + 1, size);
}

}  // namespace retronim
