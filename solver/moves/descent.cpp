#include "solver/moves/descent.hpp"

#include <cmath>

#include "solver/moves/lattice.hpp"
#include "solver/moves/loops.hpp"

namespace retronim::moves {
namespace {

using Cases = std::vector<Case>;

// What a position costs that a move against the order touches, beside one that threads cannot
// share.
constexpr double kCostOfTouching = 1000;

// Of such moves, times the heaps. Any further one is taken to touch everything.
constexpr u64 kMostMeasured = 1024;

Case narrowed(Case move, const System& more) {
  move.conditions = std::move(move.conditions) + more;
  return move;
}

// A sector as far as it is known.
struct Draft {
  Sector sector;
  Cases tied;  // the moves that leave its measures as they are
  double touched = 0;
};

class OrderSearch {
 public:
  OrderSearch(const System& region, std::span<const u64> max)
      : max_(max),
        axes_(first_variables(max.size())),
        positions_(static_cast<double>(most_points(region, max, 64)) + 1) {
    // Rows are best along the last axis, as the table's are, unless that is short.
    std::ranges::reverse(axes_);
    std::ranges::stable_sort(axes_, std::greater(),
                             [&](size_t i) { return std::min<u64>(max[i], 255); });
    const Form sum = sum_of(max.size());
    if (max.size() > 2) pool_.push_back(sum - Form::variable(axes_[0]));
    for (size_t i = 0; i < max.size(); ++i) pool_.push_back(Form::variable(i));
    pool_.push_back(sum);
    Form ramp;
    for (size_t i = 0; i < max.size(); ++i) {
      pool_.push_back(Form::variable(i) * -1);
      for (const i64 extra : {-1, 1, 2, 3}) pool_.push_back(sum + Form::variable(i) * extra);
      ramp.by[i] = static_cast<i64>(i) + 1;
    }
    pool_.insert(pool_.end(), {ramp, sum * static_cast<i64>(max.size() + 1) - ramp});
  }

  // Moves may go against the order, if they touch no more than `allowed`.
  std::optional<Draft> complete(const Draft& draft, double allowed) const {
    std::optional<Draft> best;
    std::optional<Draft> next;
    const auto consider = [&](std::optional<Draft> other) {
      if (other && (!best || cost(*other) < cost(*best))) best = std::move(other);
      if (best) allowed = std::min(allowed, cost(*best) / kCostOfTouching);
      return best && cost(*best) == 0;
    };
    if (!draft.sector.measures.empty() || max_.size() == 1) {
      if (consider(with_rows(draft, allowed))) return best;
    }
    if (draft.sector.measures.size() + 1 == max_.size()) return best;
    for (const Form& measure : pool_) {
      const std::optional<Draft> further = with_measure(draft, measure, allowed);
      if (!further) continue;
      if (consider(with_rows(*further, allowed))) return best;
      if (!next || further->touched < next->touched) next = further;
    }
    if (next && (!best || best->touched > next->touched)) consider(complete(*next, allowed));
    return best;
  }

  // The positions whose last largest heap is `axis`. A move that keeps the largest size goes down
  // if it leaves that only to earlier heaps.
  std::optional<Draft> largest_at(size_t axis, const Cases& moves, const System& region,
                                  double allowed) const {
    const Form largest = Form::variable(axis);
    Draft draft{{region, {largest}}};
    System within_sector;
    for (size_t i = 0; i < max_.size(); ++i)
      within_sector.push_back(largest - Form::variable(i) - Form::number(i > axis ? 1 : 0));
    draft.sector.region = region + within_sector;
    for (const Case& whole : moves) {
      if (draft.touched == positions_) return std::nullopt;
      const Case move = narrowed(whole, within_sector);
      for (size_t i = 0; i < max_.size(); ++i) {
        const Form excess = move.results[i] - largest - Form::number(i > axis ? 0 : 1);
        if (!goes_against(narrowed(move, {excess}), draft, allowed)) return std::nullopt;
      }
      const Form rise = rise_of(largest, move);
      if (Case tied = narrowed(move, {rise, rise * -1}); may_hold(tied.conditions))
        draft.tied.push_back(std::move(tied));
    }
    return complete(draft, allowed);
  }

 private:
  // A front that is one chain leaves the other threads idle, and so nearly does one of two
  // measures.
  double cost(const Draft& draft) const {
    const size_t serial = draft.sector.measures.size() + (draft.sector.has_chains ? 1 : 0);
    const bool is_narrow = max_.size() > 1 && (serial == max_.size() || serial > 2);
    return kCostOfTouching * draft.touched + (is_narrow ? positions_ : 0);
  }

  // Notes such moves as there may be, and returns whether they are few enough.
  bool goes_against(const Case& move, Draft& draft, double allowed) const {
    if (draft.touched == positions_ || !may_hold(move.conditions)) return true;
    if (allowed <= draft.touched) return false;
    const System& sources = draft.sector.against.emplace_back(shadow_of(move.conditions));
    auto touched = ++measured_ * max_.size() > kMostMeasured
                       ? positions_
                       : static_cast<double>(most_points(sources, max_, 64));
    for (size_t i = 0; i < max_.size() && touched < positions_; ++i) {
      const auto rise = range_of(move.conditions, rise_of(Form::variable(i), move));
      touched *= 1 + (rise ? static_cast<double>(std::max<i64>(0, rise->high))
                           : static_cast<double>(max_[i]));
    }
    draft.touched = std::min(positions_, draft.touched + touched);
    if (draft.touched == positions_) draft.sector.against = {System()};  // no need to look further
    return draft.touched <= allowed;
  }

  std::optional<Draft> with_measure(const Draft& draft, const Form& measure, double allowed) const {
    Draft further{draft.sector, {}, draft.touched};
    further.sector.measures.push_back(measure);
    if (basis_for(further.sector.measures, axes_).moving < further.sector.measures.size())
      return std::nullopt;
    for (const Case& move : draft.tied) {
      if (further.touched == positions_) break;
      const Form rise = rise_of(measure, move);
      if (!may_hold(move.conditions + System{rise})) continue;
      if (!goes_against(narrowed(move, {rise - Form::number(1)}), further, allowed))
        return std::nullopt;
      if (Case tied = narrowed(move, {rise, rise * -1}); may_hold(tied.conditions))
        further.tied.push_back(std::move(tied));
    }
    return further;
  }

  // Takes no further measure. The moves that are still tied should go back along a row.
  std::optional<Draft> with_rows(Draft draft, double allowed) const {
    std::vector<Form>& directions = draft.sector.directions;
    directions = basis_for(draft.sector.measures, axes_).directions;
    const auto in_front = std::span(directions).subspan(draft.sector.measures.size());
    std::ranges::reverse(in_front);  // so that the best for rows comes last
    std::ranges::stable_sort(
        in_front, {}, [&](const Form& step) { return std::min(256.0, steps_across(step, max_)); });
    if (draft.tied.empty()) return draft;

    std::optional<Draft> best;
    for (const i64 sign : {0, 1, -1}) {
      Draft ended{draft.sector, {}, draft.touched};
      ended.sector.has_chains = sign != 0;
      if (sign < 0) ended.sector.directions.back() = draft.sector.row() * -1;
      const Basis across = basis_for({&ended.sector.row(), 1}, axes_);
      const auto is_orderly = [&](const Case& move) {
        if (sign == 0) return goes_against(move, ended, allowed);
        System strays = {rise_of(across.directions[0], move)};
        for (const Form& aside : across.still()) {
          for (const i64 way : {1, -1})
            strays.push_back(rise_of(aside, move) * way - Form::number(1));
        }
        return std::ranges::all_of(strays, [&](const Form& stray) {
          return goes_against(narrowed(move, {stray}), ended, allowed);
        });
      };
      if (std::ranges::all_of(draft.tied, is_orderly) && (!best || cost(ended) < cost(*best)))
        best = std::move(ended);
      if (best && best->touched == draft.touched) break;
    }
    return best;
  }

  std::span<const u64> max_;
  std::vector<size_t> axes_;  // the best for rows first
  std::vector<Form> pool_;    // of measures
  double positions_;
  mutable u64 measured_ = 0;
};

// Each move lowers one of these by 1 at least, if it lowers it always.
u64 longest_game_of(const Cases& moves, const System& region, const std::vector<Form>& measures) {
  for (const Form& measure : measures) {
    const auto is_level = [&](const Case& move) {
      return may_hold(move.conditions + System{rise_of(measure, move)});
    };
    const auto range = range_of(region, measure);
    if (range && std::ranges::none_of(moves, is_level)) return range->size();
  }
  return kHuge;
}

}  // namespace

bool Sector::advances(const Form& direction) const {
  for (const Form& measure : measures) {
    if (const i64 rise = growth(measure, direction); rise != 0) return rise > 0;
  }
  return false;
}

double steps_across(const Form& direction, std::span<const u64> max) {
  double steps = HUGE_VAL;
  for (size_t i = 0; i < max.size(); ++i) {
    if (direction.by[i] != 0)
      steps = std::min(
          steps, static_cast<double>(max[i] / static_cast<u64>(std::abs(direction.by[i])) + 1));
  }
  return steps;
}

Descent descent_of(const Cases& moves, const System& region, std::span<const u64> max) {
  const OrderSearch search(region, max);
  std::optional<Descent> best;
  // Measuring what goes against an order is slow, so at first nothing may.
  for (double allowed : {0.0, HUGE_VAL}) {
    if (auto draft = search.complete({{region}, moves}, allowed)) {
      best = {{std::move(draft->sector)}, draft->touched};
      allowed = best->touched / 2;
      if (best->touched == 0) break;
    }
    Descent by_largest;
    for (size_t axis = 0; axis < max.size() && max.size() > 1; ++axis) {
      auto draft = search.largest_at(axis, moves, region, allowed - by_largest.touched);
      if (!draft) break;
      by_largest.sectors.push_back(std::move(draft->sector));
      by_largest.touched += draft->touched;
    }
    if (by_largest.sectors.size() == max.size()) best = std::move(by_largest);
    if (best) break;
  }
  std::vector<Form> measures = {sum_of(max.size())};
  if (const Sector& first = best->sectors[0]; !first.measures.empty())
    measures.push_back(first.measures[0]);
  best->longest_game = longest_game_of(moves, region, measures);
  const auto is_plain = [](const Sector& sector) {
    return sector.measures.size() == 1 && !sector.has_chains && sector.against.empty();
  };
  if (best->sectors.size() > 1 && std::ranges::all_of(best->sectors, is_plain))
    best->longest_game = std::ranges::max(max) + 1;
  return *std::move(best);
}

}  // namespace retronim::moves
