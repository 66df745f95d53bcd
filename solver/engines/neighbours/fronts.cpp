#include "solver/engines/neighbours/fronts.hpp"

namespace retronim::neighbours {

Fronts::Fronts(const Plan& plan) : plan_(&plan), places_(plan.sectors.size()) {
  for (size_t sector = 0; sector < places_.size(); ++sector) {
    plan.sectors[sector].rows.depth() == 0 ? places_[sector].is_past_end = 1
                                           : seek(sector, 0, true);
  }
}

// Turns the loop at that depth like an odometer's wheel, until all are at a position. Returns the
// outermost that it turned.
size_t Fronts::seek(size_t sector, size_t depth, bool is_fresh) {
  const moves::Loops& loops = plan_->sectors[sector].rows;
  moves::Assignment& at = places_[sector].at;
  for (size_t outermost = depth;;) {
    const moves::Range range = loops.range(depth, at);
    at[depth] = is_fresh ? range.low : at[depth] + 1;
    is_fresh = at[depth] <= range.high;
    if (is_fresh && ++depth == loops.depth()) return outermost;
    if (is_fresh) continue;
    if (depth == 0) return places_[sector].is_past_end = 1, 0;
    outermost = std::min(outermost, --depth);
  }
}

void Fronts::take(u64 positions, Batch& batch) {
  const auto next = std::ranges::min_element(
      places_, {}, [](const Place& place) { return std::pair(place.is_past_end, place.at[0]); });
  batch.sector = static_cast<size_t>(next - places_.begin());
  batch.rows.clear();
  batch.positions = 0;
  const SectorPlan& sector = plan_->sectors[batch.sector];
  const size_t last = sector.rows.depth() - 1;
  for (bool goes_on = true; goes_on;) {
    const auto left = static_cast<u64>(sector.rows.range(last, next->at).high - next->at[last]) + 1;
    const u64 length = std::min(left, positions);
    batch.rows.push_back({plan_->result_of(sector.rows, next->at), length});
    batch.positions += length;
    next->at[last] += static_cast<i64>(length) - 1;
    goes_on = seek(batch.sector, last, false) >= sector.sector.measures.size() &&
              next->is_past_end == 0 && batch.positions < positions;
  }
  passed_ += batch.positions;
}

Index Fronts::first_ahead() const {
  const Box& box = plan_->box;
  u64 least = box.max()[0] + 1;
  for (size_t i = 0; i < places_.size(); ++i) {
    if (places_[i].is_past_end != 0) continue;
    const moves::Sector& sector = plan_->sectors[i].sector;
    if (sector.measures.empty()) return 0;
    const Point next = plan_->result_of(plan_->sectors[i].rows, places_[i].at);
    moves::Form ahead = sector.measures[0];
    for (size_t k = 0; k < box.heaps(); ++k) ahead.constant -= ahead.by[k] * next[k];
    const auto range =
        moves::range_of(sector.region + moves::System{ahead}, moves::Form::variable(0));
    least = std::min(least, range ? static_cast<u64>(range->low) : 0);
  }
  return least * (box.size() / (box.max()[0] + 1));
}

}  // namespace retronim::neighbours
