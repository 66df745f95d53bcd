#include "solver/moves/descent.hpp"

#include <bit>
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
    if (max.size() > 2) pool_.push_back(sum_of(max.size()) - Form::variable(axes_[0]));
    pool_ = pool_ + likely_measures(max.size());
    for (size_t i = 0; i < max.size(); ++i) pool_.push_back(Form::variable(i) * -1);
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

  // Each sector has its first measure. What raises that goes against the order, and so does what
  // keeps it and leads to a later sector.
  std::optional<Descent> by_sectors(const std::vector<Sector>& sectors, const Cases& moves,
                                    double allowed) const {
    Descent descent;
    for (size_t own = 0; own < sectors.size(); ++own) {
      Draft draft{sectors[own]};
      const Form& level = sectors[own].measures[0];
      const double left = allowed - descent.touched;
      for (const Case& whole : moves) {
        const Case move = narrowed(whole, sectors[own].region);
        if (draft.touched == positions_) return std::nullopt;
        if (!may_hold(move.conditions)) continue;
        for (size_t other = 0; other < sectors.size(); ++other) {
          const Form rise = at(sectors[other].measures, move.results)[0] - level;
          const Case there = narrowed(move, at(sectors[other].region, move.results) + System{rise});
          if (!may_hold(there.conditions)) continue;
          if (!goes_against(narrowed(there, {rise - Form::number(other > own ? 0 : 1)}), draft,
                            left))
            return std::nullopt;
          if (Case tied = narrowed(there, {rise * -1}); other == own && may_hold(tied.conditions))
            draft.tied.push_back(std::move(tied));
        }
      }
      auto done = complete(draft, left);
      if (!done) return std::nullopt;
      descent.sectors.push_back(std::move(done->sector));
      descent.touched += done->touched;
    }
    return descent;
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

// By the last heap that is the largest.
std::vector<Sector> by_largest_heap(const System& region, size_t heaps) {
  std::vector<Sector> sectors;
  for (size_t axis = 0; axis < heaps && heaps > 1; ++axis) {
    const Form largest = Form::variable(axis);
    Sector& sector = sectors.emplace_back(Sector{region, {largest}});
    for (size_t i = 0; i < heaps; ++i)
      sector.region.push_back(largest - Form::variable(i) - Form::number(i > axis ? 1 : 0));
  }
  return sectors;
}

std::vector<Sector> by_empty_heaps(const System& region, size_t heaps) {
  constexpr size_t kMostHeaps = 5;
  std::vector<Sector> sectors;
  std::vector<size_t> sets =
      first_variables(heaps > 1 && heaps <= kMostHeaps ? size_t{1} << heaps : 0);
  std::ranges::stable_sort(sets, {}, [](size_t set) { return std::popcount(set); });
  for (const size_t empty : sets) {
    Sector& sector = sectors.emplace_back(Sector{region, {sum_of(heaps)}});
    for (size_t i = 0; i < heaps; ++i) {
      const Form has_some = Form::variable(i) - Form::number(1);
      sector.region.push_back((empty >> i & 1) != 0 ? negation(has_some) : has_some);
    }
  }
  return sectors;
}

// Play leaves a front with each move, unless that has chains. Or else it may always lower the sum.
u64 longest_game_of(const Cases& moves, const System& region, const Descent& descent,
                    size_t heaps) {
  u64 fronts = 0;
  for (const Sector& sector : descent.sectors) {
    const bool is_plain =
        sector.measures.size() == 1 && !sector.has_chains && sector.against.empty();
    const auto levels = is_plain ? range_of(sector.region, sector.measures[0]) : std::nullopt;
    fronts = saturating_add(fronts, levels ? levels->size() : kHuge);
  }
  const auto keeps_sum = [&](const Case& move) {
    return may_hold(move.conditions + System{rise_of(sum_of(heaps), move)});
  };
  const auto sums = range_of(region, sum_of(heaps));
  return sums && sums->size() < fronts && std::ranges::none_of(moves, keeps_sum) ? sums->size()
                                                                                 : fronts;
}

}  // namespace

bool Sector::advances(const Form& direction) const {
  for (const Form& measure : measures) {
    if (const i64 rise = growth(measure, direction); rise != 0) return rise > 0;
  }
  return false;
}

std::vector<Form> likely_measures(size_t heaps) {
  const Form sum = sum_of(heaps);
  std::vector<Form> measures;
  for (size_t i = 0; i < heaps; ++i) measures.push_back(Form::variable(i));
  measures.push_back(sum);
  Form ramp;
  for (size_t i = 0; i < heaps; ++i) ramp.by[i] = static_cast<i64>(i) + 1;
  for (const i64 extra : {-1, 1, 2, 3, 7, 15}) {
    for (size_t i = 0; i < heaps; ++i) measures.push_back(sum + Form::variable(i) * extra);
  }
  return measures + System{ramp, sum * static_cast<i64>(heaps + 1) - ramp};
}

double steps_across(const Form& direction, std::span<const u64> max) {
  u64 steps = kHuge;
  for (size_t i = 0; i < max.size(); ++i) {
    if (direction.by[i] != 0)
      steps = std::min(steps, max[i] / static_cast<u64>(std::abs(direction.by[i])) + 1);
  }
  return static_cast<double>(steps);
}

Descent descent_of(const Cases& moves, const System& region, std::span<const u64> max) {
  const OrderSearch search(region, max);
  // Measuring what goes against an order is slow, so at first nothing may.
  for (const double allowed : {0.0, HUGE_VAL}) {
    std::optional<Descent> best;
    if (auto draft = search.complete({{region}, moves}, allowed))
      best = {{std::move(draft->sector)}, draft->touched};
    for (const auto cut : {by_largest_heap, by_empty_heaps}) {
      if (best && (best->touched == 0 || cut == by_empty_heaps)) break;
      std::vector<Sector> sectors = cut(region, max.size());
      std::erase_if(
          sectors, [](Sector& sector) { return !tidy(sector.region) || !may_hold(sector.region); });
      if (sectors.empty()) continue;
      if (auto other = search.by_sectors(sectors, moves, best ? best->touched / 2 : allowed))
        best = std::move(other);
    }
    if (!best) continue;
    best->longest_game = longest_game_of(moves, region, *best, max.size());
    return *std::move(best);
  }
  throw TooLarge();
}

}  // namespace retronim::moves
