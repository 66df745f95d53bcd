#include "solver/engines/rows/plan.hpp"

#include <numeric>

#include "solver/moves/box_moves.hpp"
#include "solver/moves/inclusion.hpp"
#include "solver/moves/lattice.hpp"
#include "solver/moves/unknowns.hpp"

namespace retronim::rows {
namespace {

using moves::Case;
using moves::Form;
using moves::System;

constexpr u64 kMostLayers = 256;
constexpr u64 kShortAxis = 4;
constexpr u64 kLongRow = u64{1} << 16;
constexpr u64 kPatienceForRowMove = 64;

Axes axes_with(const Position& max, size_t row, size_t head) {
  Axes axes{.heaps = max.size()};
  for (size_t empty = head; empty < 2; ++empty) axes.heap.push_back(max.size() + empty - head);
  for (size_t heap = 0; heap < head; ++heap) axes.heap.push_back(heap);
  axes.first_layer = axes.size() - 1;
  for (size_t heap = head; heap < max.size(); ++heap) {
    if (heap != row) axes.heap.insert(axes.heap.end() - 1, heap);
  }
  axes.heap.push_back(row);
  for (const size_t heap : axes.heap) axes.max.push_back(heap < max.size() ? max[heap] : 0);
  return axes;
}

Case on_axes(Case move, const Axes& axes) {
  std::vector<size_t> places(axes.size());
  for (size_t axis = 0; axis < axes.size(); ++axis) places[axes.heap[axis]] = axis;
  while (!move.results.empty() && move.results.size() < axes.size())
    move.results.push_back(Form::variable(move.results.size()));
  return moves::with_heaps_at(std::move(move), places);
}

// Whether the equations leave at most one parent of a target in each row.
bool fixes_entry(const Case& move, const System& row) {
  System held = move.results + row;
  for (const moves::Band& band : moves::bands_in(move.conditions)) {
    if (band.gap == 0) held.push_back(band.form);
  }
  const moves::Basis basis = moves::basis_for(held, moves::first_variables(moves::kFirstTarget));
  return std::ranges::all_of(basis.still(),
                             [&](const Form& step) { return step.by[row.size()] == 0; });
}

// The scan works these out in 64 bits.
void require_small(const System& forms, const Position& max) {
  for (const Form& form : forms) {
    u64 most = static_cast<u64>(std::abs(form.constant));
    for (size_t axis = 0; axis < max.size(); ++axis)
      most = saturating_add(most,
                            saturating_mul(static_cast<u64>(std::abs(form.by[axis])), max[axis]));
    if (most >> 61 != 0) throw moves::TooLarge();
  }
}

}  // namespace

std::vector<Axes> axes_for(const Position& max) {
  std::vector<Axes> all;
  u64 behind = 1;
  for (size_t row = max.size(); row-- > 0 && behind <= kMostLayers;
       behind = saturating_mul(behind, saturating_add(max[row], 1))) {
    size_t head = row;
    for (u64 layers = behind; head > 1 && max[head - 1] < kShortAxis; --head) {
      layers *= max[head - 1] + 1;
      if (layers > kMostLayers) break;
    }
    all.push_back(axes_with(max, row, head));
    if (all.back().size() > kMaxHeaps) all.pop_back();
    if (head < row) all.push_back(axes_with(max, row, row));
    if (head < row && all.back().size() > kMaxHeaps) all.pop_back();
  }
  // Layers cost more than lines, so another heap than the last must be much longer to go first.
  std::ranges::stable_sort(all, std::greater(), [&](const Axes& axes) {
    return axes.max.back() / (axes.heap.back() + 1 == max.size() ? 1 : kShortAxis);
  });
  return all;
}

Plan::Plan(const RowGame& played, Axes chosen)
    : axes(std::move(chosen)), statuses(played.statuses), play(played.play), sorted(played.sorted) {
  const System hull = on_axes({played.hull, {}}, axes).conditions;
  const bool is_cut_short = axes.max.back() > kMaxPositions;
  axes.max.back() = std::min(axes.max.back(), kMaxPositions);
  if (std::ranges::max(axes.max) > kMaxPositions) throw Obstacle{"it has more than 2^48 rows"};
  bound_region(hull);

  std::vector<Case> cases;
  for (const Case& move : played.cases) {
    Case& own = cases.emplace_back(moves::without_idle_unknowns(on_axes(move, axes)));
    const System valid = own.conditions + region + moves::at(hull, own.results) + own.results;
    for (size_t axis = 0; axis < axes.size(); ++axis) {
      if (moves::is_possible(valid, {own.results[axis] - moves::form_of(axes.max[axis] + 1)}))
        throw Obstacle{"may leave the box", cases.size() - 1};
    }
    if (play == Play::Misere)
      options.push_back(
          moves::loops_over({own.conditions + moves::at(region, own.results), own.results}));
  }
  for (size_t axis = 0; axis < axes.size(); ++axis) {
    if (const auto range = range_of(region, Form::variable(axis)); range && range->size() > 0)
      axes.max[axis] = static_cast<u64>(range->high);
  }
  std::vector<moves::Takes> takes(axes.size(), moves::Takes::Nothing);
  takes.back() = moves::Takes::Some;
  Case along_row = moves::lowering(takes);
  along_row.conditions = along_row.conditions + moves::at(region, along_row.results);
  ends_at_first = moves::CaseUnion(cases, kPatienceForRowMove).includes(along_row, region);

  const auto pieces = split_by_order(cases, played.may_lead_ahead);
  if (const u64 farthest = farthest_entry(pieces); farthest < axes.max.back()) {
    axes.max.back() = farthest;
    bound_region(hull);
  } else if (is_cut_short && axes.max.back() == kMaxPositions) {
    throw Obstacle{"its rows have more than 2^48 positions"};
  }
  Strikes found(axes, region);
  for (const auto& [number, piece] : pieces) {
    if (!found.add(piece))
      throw Obstacle{"is no vector, and its parents fill no whole rays", number};
  }
  take(std::move(found));
}

void Plan::bound_region(const System& hull) {
  region = moves::within(axes.max) + hull;
  if (!tidy(region) || !moves::may_hold(region)) throw Obstacle{"it has no position"};
  require_small(region, axes.max);
  System shadow = without(region, axes.row());
  tidy(shadow);
  rows.emplace(Case{shadow, {}}, moves::first_variables(axes.row()));
  entries = region;
  std::erase_if(entries, [&](const Form& bound) { return bound.by[axes.row()] == 0; });

  Position max(axes.max.begin(), axes.max.end() - 1);
  row_count = moves::most_points(shadow, max, 1U << 10);
  if (row_count > kMaxPositions) throw Obstacle{"it has more than 2^48 rows"};
  shadow = without(shadow, 0);
  max[0] = 0;
  rows_in_plane = std::min(row_count, moves::most_points(shadow, max, 1U << 10));
}

// Each piece lowers one axis, and leaves those before it alone.
std::vector<std::pair<size_t, Case>> Plan::split_by_order(const std::vector<Case>& cases,
                                                          bool may_lead_ahead) {
  std::vector<std::pair<size_t, Case>> pieces;
  bool has_rays_in_row = ends_at_first;
  for (size_t number = 0; number < cases.size(); ++number) {
    Case rest = cases[number];
    const System anywhere = region + moves::at(region, rest.results);
    for (size_t axis = 0; axis < axes.size(); ++axis) {
      const bool is_row = axis == axes.row();
      const Form fall = Form::variable(axis) - rest.results[axis];
      const System not_down = rest.conditions + System{is_row ? fall * -1 : negation(fall)};
      if (moves::is_possible(anywhere, not_down)) {
        if (!may_lead_ahead) throw Obstacle{"may lead to a later row", number};
        ahead.push_back(moves::loops_over({not_down + anywhere, rest.results}));
      }
      const Case down{rest.conditions + System{fall - Form::number(1)}, rest.results};
      if (!(is_row && ends_at_first) && moves::is_possible(anywhere, down.conditions)) {
        for (Case& solved : solve_equations(down, moves::kFirstUnknown, moves::kFirstTarget))
          pieces.emplace_back(number, std::move(solved));
        const auto amounts = range_of(anywhere + down.conditions, fall);
        has_rays_in_row |= is_row && (!amounts || 4 * amounts->size() > axes.max.back());
      }
      rest.conditions = rest.conditions + equation(fall);
      if (!moves::is_possible(anywhere, rest.conditions)) break;
    }
  }
  if (!has_rays_in_row)
    throw Obstacle{"no move lowers the last long heap freely, so a row may have many P-positions"};
  return pieces;
}

// Each entry before a row's P-position is struck from another row, or has no move. If the one
// P-position of a row strikes just one by each case, there are no more such entries than that.
u64 Plan::farthest_entry(const std::vector<std::pair<size_t, Case>>& pieces) const {
  const auto is_floor = [&](const Form& bound) {
    return bound.by[axes.row()] > 0 && bound != Form::variable(axes.row());
  };
  if (!ends_at_first || has_statuses() || !ahead.empty() || std::ranges::any_of(region, is_floor))
    return kHuge;
  System row;
  for (size_t axis = 0; axis < axes.row(); ++axis) row.push_back(Form::variable(axis));
  u64 struck = 1;
  for (const auto& [number, piece] : pieces) {
    if (!fixes_entry(piece, row)) return kHuge;
    const System facts = piece.conditions + region + moves::at(region, piece.results);
    u64 sources = 1;
    for (size_t axis = 0; axis < axes.row(); ++axis) {
      const auto distances = range_of(facts, row[axis] - piece.results[axis]);
      sources = saturating_mul(sources, distances ? distances->size() : kHuge);
    }
    struck = saturating_add(struck, sources);
    if (struck >= axes.max.back()) break;
  }
  return struck;
}

void Plan::take(Strikes found) {
  is_monotone = found.is_monotone;
  if (axes.has_layers() && axes.cut() == axes.line() && !is_monotone)
    throw Obstacle{"its short heaps cannot be taken as layers"};
  std::vector<size_t> order(found.rays.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](size_t i) {
    return std::pair(found.rays[i].heir.has_value(), !found.rays[i].guard.empty());
  });
  const auto renumber = [&](size_t& sieve) {
    sieve = static_cast<size_t>(std::ranges::find(order, sieve) - order.begin());
  };
  for (const size_t i : order) {
    Ray& ray = found.rays[i];
    require_small(ray.guard, axes.max);
    if (ray.heir) renumber(*ray.heir);
    crossed += ray.heir ? 0U : 1U;
    unguarded += ray.heir || !ray.guard.empty() ? 0U : 1U;
    sieves.emplace_back(std::move(ray), axes);
  }
  strikes = std::move(found.all);
  for (Strike& strike : strikes) {
    require_small(strike.guards + System{strike.entry}, axes.max);
    if (strike.sieve != Strike::kInRow) renumber(strike.sieve);
  }
  looked_up = std::move(found.looked_up);

  // Two sieves of one direction may fill a stretch between them, which neither could leap alone.
  for (size_t i = 0, own = strikes.size(); i < own; ++i) {
    for (size_t sieve = unguarded; sieve < crossed && strikes[i].sieve < unguarded; ++sieve) {
      if (sieves[sieve].ray.step == sieves[strikes[i].sieve].ray.step)
        strikes.emplace_back(strikes[i]).sieve = sieve;
    }
  }
  has_long_rows = axes.max.back() >= kLongRow || axes.max[0] == 0;
}

// A position has few winning moves, so a strike with loops too sets only a few bits for each row.
double Plan::seconds() const {
  const auto length = static_cast<double>(axes.max.back() + 1);
  const auto count = static_cast<double>(row_count);
  const double scan = has_long_rows ? 3 : 1 + length / 4000;
  double in_row = 4 + scan * static_cast<double>(crossed);
  for (const Strike& strike : strikes) in_row += strike.is_delayed() ? 5 : strike.parents ? 1 : 0;
  if (!ends_at_first || unguarded < crossed || !ahead.empty()) in_row = 2 * in_row + 50;
  in_row += 100 * static_cast<double>(looked_up.size());
  if (has_statuses()) in_row += 150 + (statuses->looks_at_each_entry() ? 5 * length : 0);
  const auto rows_in_line = static_cast<double>(axes.max[axes.line()] + 1);
  in_row += (300 + 30 * static_cast<double>(strikes.size())) / std::min(rows_in_line, 256.0);
  double clearing = 0;
  for (const SieveShape& sieve : sieves) {
    double scopes = 1;
    for (size_t axis = 0; axis < sieve.scope; ++axis)
      scopes *= static_cast<double>(axes.max[axis] + 1);
    clearing += std::min(scopes, count) * static_cast<double>(sieve.words) / 4;
  }
  const double tiles = static_cast<double>(axes.max[0] + 1) * (1 + rows_in_line / 640);
  return 1e-9 * (count * in_row + clearing + 30 * tiles);
}

}  // namespace retronim::rows
