#include "solver/engines/rows/strikes.hpp"

#include "solver/moves/inclusion.hpp"
#include "solver/moves/lattice.hpp"
#include "solver/moves/unknowns.hpp"

namespace retronim::rows {
namespace {

using moves::Case;
using moves::Form;
using moves::kFirstTarget;
using moves::kFirstUnknown;
using moves::System;

constexpr size_t kMostStrikes = 4096;
constexpr u64 kFewDistances = moves::kNarrowBand;

// How far a parent lies beyond the row at which its strike is made.
Form beyond(const Case& move, const Point& delay, size_t axis) {
  return Form::variable(axis) - move.results[axis] - Form::number(delay[axis]);
}

// Those that move the parent less go inside, so that the innermost runs along a row if any does.
moves::Loops loops_over_parents(const Case& parents) {
  std::vector<size_t> variables = parents.variables(kFirstUnknown, moves::kVariables);
  std::ranges::stable_sort(variables, {}, [&](size_t variable) {
    const auto moved = std::ranges::find_if(
        parents.results, [&](const Form& entry) { return entry.by[variable] != 0; });
    return moved == parents.results.end() ? -1 : moved - parents.results.begin();
  });
  moves::Loops loops(parents, variables);
  return loops.is_endless() ? throw moves::TooLarge() : loops;
}

// A direction in which the parents of one target may lie apart while the `fixed` forms stay the
// same. It changes the earliest axis that any does, and raises it.
std::optional<Form> direction_of(const Case& move, const System& fixed) {
  const std::vector<size_t> axes = moves::first_variables(move.results.size());
  const std::vector<size_t> unknowns = Case{move.conditions + move.results, {}}.unknowns();
  std::vector<size_t> variables = axes;
  variables.insert(variables.end(), unknowns.begin(), unknowns.end());

  // An equation or a remainder cannot change along a ray.
  System forms = move.results + fixed;
  for (const moves::Band& band : moves::bands_in(move.conditions)) {
    if (band.gap == 0 || std::ranges::any_of(unknowns, [&](size_t i) { return fixes(band, i); }))
      forms.push_back(band.form);
  }
  const size_t held = moves::basis_for(forms, variables).moving;
  for (const size_t axis : axes) forms.push_back(Form::variable(axis));
  const moves::Basis basis = moves::basis_for(forms, variables);
  const std::span free = std::span(basis.directions).first(basis.moving).subspan(held);
  if (free.empty()) return std::nullopt;
  Form direction = free[0];
  for (const Form& later : free.subspan(1)) {
    const size_t lead = Ray{later}.lead();
    direction = direction - later * divide_down(direction.by[lead], later.by[lead]);
  }
  return direction;
}

}  // namespace

size_t Ray::lead() const {
  return static_cast<size_t>(std::ranges::find_if(step.by, std::identity()) - step.by.begin());
}

System lines_through(const System& region, const Form& step, size_t row_axis) {
  System lines;
  for (System bounds : {region, shadow_of(region, row_axis)}) {
    for (Form& bound : bounds) bound.by[kFirstUnknown] = moves::growth(bound, step);
    lines = lines + without(bounds, kFirstUnknown);
  }
  return tidy(lines) ? lines : System{Form::number(-1)};
}

Strikes::Strikes(const Axes& axes, const System& region)
    : axes_(axes), region_(region), rows_(shadow_of(region, axes.row())) {}

bool Strikes::add(const Case& whole, const Ray& home) {
  const System facts = whole.conditions + home.region + moves::at(region_, whole.results);
  if (!moves::is_possible({}, facts)) return true;
  Case move = whole;
  Point least{};
  System fixed;
  std::optional<std::pair<size_t, moves::Range>> open;  // an axis along which the distance varies
  for (size_t axis = 0; axis < axes_.row(); ++axis) {
    const Form distance = beyond(move, {}, axis);
    const moves::Range range = range_of(facts, distance).value_or(moves::Range{0, i64{1} << 60});
    if (range.size() == 0) return true;
    least[axis] = range.low;
    if (range.size() == 1) {
      fixed.push_back(distance);
      move.conditions = move.conditions + equation(distance - Form::number(range.low));
    } else if (!open || (axis >= axes_.first_layer && axis < axes_.line())) {
      open = {axis, range};
    }
  }
  if (!tidy(move.conditions)) return true;
  if (!open) {
    if (home.heir) return false;
    move.conditions = move.conditions + region_;
    take({move, least, std::nullopt, strikes_of(move, least, std::nullopt)});
    return all.size() <= kMostStrikes;
  }

  // No ray leads from layer to layer. Failing a ray, each distance is a case of its own.
  const auto [axis, range] = *open;
  if (axis < axes_.first_layer || axis == axes_.line()) {
    const std::optional<Form> direction = direction_of(move, fixed);
    if (direction && Ray{*direction}.lead() == axis && add_along(move, home, *direction, least))
      return all.size() <= kMostStrikes;
  }
  if (home.heir) return false;
  if (Case upright = move;
      range.size() > kFewDistances && unskew(upright, move.unknowns()) == move.unknowns().size()) {
    looked_up.push_back(
        moves::loops_over({move.conditions + moves::at(region_, move.results), move.results}));
    is_monotone &= least[axes_.cut()] >= 0;
    return true;
  }
  if (all.size() + range.size() > kMostStrikes) return false;
  for (i64 distance = range.low; distance <= range.high; ++distance) {
    const Case piece{move.conditions + equation(beyond(move, {}, axis) - Form::number(distance)),
                     move.results};
    for (const Case& solved : solve_equations(piece, kFirstUnknown, kFirstTarget)) {
      if (!add(solved)) return false;
    }
  }
  return true;
}

// A strike in the row itself needs no loops, and is worth a delay.
bool Strikes::add_along(const Case& move, const Ray& home, const Form& direction,
                        const Point& least) {
  const auto is_in_row = [](const std::optional<Attempt>& tried) {
    return tried && std::ranges::none_of(tried->strikes,
                                         [](const Strike& one) { return one.parents.has_value(); });
  };
  const size_t lead = Ray{direction}.lead();
  bool may_be_at_once = true;
  for (size_t axis = 0; axis < axes_.line(); ++axis)
    may_be_at_once &= least[axis] == 0 || (axis >= lead && axis < axes_.first_layer);
  std::optional<Attempt> best = may_be_at_once ? attempt(move, home, direction, {}) : std::nullopt;
  if (best && home.heir && (!best->ray->guard.empty() || direction.by[axes_.row()] != 0))
    return false;
  if (best && !is_in_row(best) && add_to_faces(*best)) return true;
  if (!is_in_row(best) && !home.heir) {
    std::optional<Attempt> delayed = attempt(move, home, direction, least);
    if (!best || is_in_row(delayed)) best = std::move(delayed);
  }
  if (best) take(*best);
  return best.has_value();
}

// The conditions that change along the ray must hold at each row from the strike on. One on the
// parent alone may instead guard the sieve.
std::optional<Strikes::Attempt> Strikes::attempt(const Case& move, Ray ray, const Form& direction,
                                                 const Point& delay) const {
  Attempt tried{{{}, move.results}, delay};
  ray.step = direction;
  std::fill(ray.step.by.begin() + kFirstUnknown, ray.step.by.end(), 0);
  System changing;
  for (const Form& bound : move.conditions)
    (moves::growth(bound, direction) == 0 ? tried.move.conditions : changing).push_back(bound);
  const auto has_unknown = [](const Form& bound) { return !Case{{bound}, {}}.unknowns().empty(); };
  std::ranges::stable_sort(changing, {}, has_unknown);

  const System anywhere = ray.region + moves::at(region_, move.results);
  for (const Form& bound : changing) {
    if (holds_from_then_on(tried.move.conditions + anywhere + ray.guard, move, delay, bound))
      continue;
    if (has_unknown(bound)) return std::nullopt;
    ray.guard.push_back(bound);
  }

  // The row at which it is made must be among those that are visited.
  System row = move.results;
  for (size_t axis = 0; axis < axes_.row(); ++axis)
    row[axis] = row[axis] + Form::number(delay[axis]);
  for (const Form& bound : moves::at(rows_, row)) {
    if (!moves::follows(move.conditions + anywhere, bound)) return std::nullopt;
  }
  tried.ray = std::move(ray);
  tried.strikes = strikes_of(tried.move, delay, tried.ray);
  return tried;
}

bool Strikes::holds_from_then_on(const System& facts, const Case& move, const Point& delay,
                                 const Form& bound) const {
  System failing = facts + System{negation(bound)};
  for (size_t axis = 0; axis < axes_.size(); ++axis) {
    const Form ahead = beyond(move, delay, axis);
    if (axis == axes_.row() && delay != kOrigin) return !moves::is_possible({}, failing);
    if (moves::is_possible({}, failing + System{ahead - Form::number(1)})) return false;
    failing = failing + equation(ahead);
  }
  return true;
}

// A line begins where a bound holds with no room that the step loosens. This fails unless all that
// strike a line are known by then.
bool Strikes::add_to_faces(const Attempt& attempt) {
  const Ray& ray = attempt.ray.value();
  const size_t lead = ray.lead();
  if (axes_.has_layers() || !ray.guard.empty() || ray.step.by[lead] != 1 ||
      ray.step.by[axes_.row()] != 0)
    return false;
  const auto [rays_before, strikes_before, was_monotone] =
      std::tuple(rays.size(), all.size(), is_monotone);
  const size_t heir = sieve_along(ray);
  const System rows = shadow_of(ray.region, axes_.row());
  const System lines = rows + lines_through(ray.region, ray.step, axes_.row());
  const bool is_done = std::ranges::all_of(rows, [&](const Form& bound) {
    const i64 room = moves::growth(bound, ray.step);
    const Case on_face{attempt.move.conditions + equation(bound), attempt.move.results};
    return room <= 0 ||
           (room == 1 && add_to_face(on_face, {.region = lines + equation(bound), .heir = heir}));
  });
  if (!is_done) {
    rays.resize(rays_before);
    all.resize(strikes_before);
    is_monotone = was_monotone;
    return false;
  }

  // The line through the P-position itself has begun already.
  Case own = attempt.move;
  for (size_t axis = 0; axis < axes_.row(); ++axis)
    own.conditions = own.conditions +
                     equation(beyond(own, {}, axis) - beyond(own, {}, lead) * ray.step.by[axis]);
  take({own, {}, ray, strikes_of(own, {}, ray)});
  return true;
}

// A line of rows inherits before it is scanned, so the targets must lie on earlier ones.
bool Strikes::add_to_face(Case move, const Ray& face) {
  const System anywhere = face.region + moves::at(region_, move.results);
  for (size_t axis = 0; axis < axes_.row(); ++axis) {
    const Form ahead = beyond(move, {}, axis);
    const Case later{move.conditions + System{ahead - Form::number(1)}, move.results};
    if (moves::is_possible(anywhere, move.conditions + System{negation(ahead)})) return false;
    if (moves::is_possible(anywhere, later.conditions) &&
        (axis == axes_.line() || !add(later, face)))
      return false;
    move.conditions = move.conditions + equation(ahead);
  }
  return true;
}

// Turns the case around: the target is given, and the parent is sought.
std::vector<Strike> Strikes::strikes_of(const Case& move, const Point& delay,
                                        const std::optional<Ray>& ray) const {
  System parent;
  System target;
  for (size_t axis = 0; axis < axes_.size(); ++axis) {
    parent.push_back(Form::variable(kFirstTarget + axis));
    target.push_back(Form::variable(axis) - Form::number(delay[axis]));
  }
  const auto of_parent = [](System forms) {
    for (Form& form : forms)
      std::swap_ranges(&form.by[0], &form.by[kFirstUnknown], &form.by[kFirstTarget]);
    return forms;
  };
  Case turned{of_parent(move.conditions), parent};
  for (size_t axis = 0; const Form& result : of_parent(move.results))
    turned.conditions = turned.conditions + equation(result - target[axis++]);
  if (ray) {
    const size_t lead = ray->lead();
    const Form ahead = parent[lead] - Form::variable(lead);
    turned.conditions =
        turned.conditions + System{ahead, Form::number(ray->step.by[lead] - 1) - ahead};
  }

  const System known = moves::at(region_, target) + rows_;
  const System lines = ray ? lines_through(ray->region, ray->step, axes_.row()) : System();
  std::vector<Strike> strikes;
  for (Case& parents : solve_equations(turned, kFirstUnknown, moves::kVariables)) {
    parents.conditions = parents.conditions + moves::at(lines, parents.results);
    if (!tidy(parents.conditions) || !moves::is_possible(known, parents.conditions)) continue;
    Strike& strike = strikes.emplace_back(Strike{.delay = delay});
    strike.guards = shadow_of(parents.conditions);
    bool is_in_row = parents.variables(kFirstUnknown, moves::kVariables).empty();
    for (size_t axis = 0; axis < axes_.row() && is_in_row; ++axis) {
      is_in_row = fixed_value(known + parents.conditions,
                              parents.results[axis] - Form::variable(axis)) == 0;
    }
    // To bar an entry that the row does not have does no harm.
    Case barred{region_, {}};
    if (is_in_row) barred.substitute(axes_.row(), parents.results.back());
    const System given = is_in_row && !ray ? known + barred.conditions : known;
    std::erase_if(strike.guards, [&](const Form& bound) { return moves::follows(given, bound); });
    if (is_in_row && !(ray && ray->heir)) {
      strike.entry = parents.results.back();
    } else {
      strike.parents = loops_over_parents(parents);
    }
  }
  return strikes;
}

size_t Strikes::sieve_along(const Ray& ray) {
  const auto sieve = static_cast<size_t>(std::ranges::find(rays, ray) - rays.begin());
  if (sieve == rays.size()) rays.push_back(ray);
  return sieve;
}

// Seen along the first axis and the cut one, the rows that share a row of a sieve lie on a line. If
// the sieve lasts from plane to plane, that line must rise, and all its strikes come from it.
void Strikes::take(const Attempt& attempt) {
  const auto& [move, delay, ray, strikes] = attempt;
  if (strikes.empty()) return;
  const size_t cut = axes_.cut();
  is_monotone &= delay[cut] >= 0;
  if (ray && ray->lead() == 0) {
    const Form aside =
        beyond(move, delay, cut) * ray->step.by[0] - beyond(move, delay, 0) * ray->step.by[cut];
    is_monotone &=
        ray->step.by[cut] >= 0 &&
        fixed_value(move.conditions + ray->region + moves::at(region_, move.results), aside) == 0;
  }
  for (const Strike& strike : strikes)
    all.emplace_back(strike).sieve = ray ? sieve_along(*ray) : Strike::kInRow;
}

}  // namespace retronim::rows
