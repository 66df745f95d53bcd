#include "solver/moves/differences.hpp"

#include <cmath>
#include <numeric>
#include <set>

#include "solver/moves/lattice.hpp"

namespace retronim::moves {
namespace {

// Work is counted in single options.
constexpr double kWorkOfPart = 2;
constexpr double kWorkOfWholeRows = 16;  // that threads cannot share
constexpr double kFewOptions = 4;        // are never worth a part

constexpr u64 kSamples = 24;
constexpr u64 kMostAttempts = 4096;
constexpr u64 kDeepest = 2 * kMaxHeaps;

bool has_unknown(const Form& form) {
  return std::any_of(&form.by[kFirstUnknown], &form.by[kFirstTarget], [](i64 by) { return by; });
}

// The greatest common divisor of the factors of those variables.
i64 common_factor(const Form& form, size_t first, size_t end) {
  return std::accumulate(&form.by[first], &form.by[end], i64{0}, std::gcd<i64, i64>);
}

Form on_position(Form form) {
  std::fill(form.by.begin() + kFirstUnknown, form.by.end(), 0);
  return form;
}

// The options of a piece of a row. If each position has few, the innermost loop runs along the row.
Loops loops_along(Case move, const Form& row, double size) {
  const Form offset = Form::variable(kOffset);
  for (System* forms : {&move.conditions, &move.results}) {
    for (Form& form : *forms) form = form + offset * growth(form, row);
  }
  move.conditions = move.conditions + System{offset, Form::variable(kLastOffset) - offset};
  move.results.push_back(offset);
  std::vector<size_t> variables = move.unknowns();
  variables.insert(variables.begin(), kOffset);
  if (!tidy(move.conditions)) move.conditions = {Form::number(-1)};
  const size_t narrow = unskew(move, variables, offset);
  if (size < kManyOptions && narrow < variables.size())
    std::ranges::rotate(std::span(variables).subspan(narrow),
                        std::span(variables).subspan(narrow).begin() + 1);
  Loops loops(move, variables);
  return loops.is_endless() ? throw TooLarge() : loops;
}

// Drops each condition that the others imply.
void drop_needless(System& conditions, const System& facts) {
  for (size_t i = conditions.size(); i-- > 0;) {
    System others = conditions;
    others.erase(others.begin() + static_cast<i64>(i));
    if (implies(others + facts, conditions[i])) conditions = std::move(others);
  }
}

}  // namespace

RowBounds::RowBounds(const System& bounds, const Form& row) {
  for (const Form& bound : bounds)
    bounds_.emplace_back(bound + Form::variable(kOffset) * growth(bound, row), kOffset);
}

// A direction of the position and the unknowns together, which leaves the target as it is.
struct Differences::Step {
  Form direction;
  bool is_along_row;
  double work;  // a guess
};

Differences::Differences(const Sector& sector, std::span<const u64> max, bool subtracts)
    : sector_(sector), max_(max), subtracts_(subtracts) {
  const Loops positions({sector.region, {}}, first_variables(max.size()));
  for (u64 sample = 0, draw = 0; sample < kSamples; ++sample) {
    Assignment& values = samples_.emplace_back();
    for (size_t i = 0; i < positions.depth(); ++i) {
      const Range range = positions.range(i, values);
      ++draw;
      values[i] = range.low + static_cast<i64>(spread(draw * draw, range.size()));
    }
  }
}

// Each loop is taken at its middle. A remainder may rule a sample out by chance, so it is let pass.
double Differences::size_of(const Case& move) const {
  Case upright = move;
  const std::vector<size_t> unknowns = move.unknowns();
  const size_t narrow = unskew(upright, unknowns);
  const Loops loops(upright, unknowns);
  double most = 1;
  for (Assignment values : samples_) {
    double size = 1;
    for (size_t depth = 0; depth < loops.depth() && size > 0; ++depth) {
      const Range range = loops.range(depth, values);
      size *= static_cast<double>(std::max<u64>(range.size(), depth < narrow ? 1 : 0));
      values[loops.variable(depth)] = range.low + static_cast<i64>(range.size() / 2);
    }
    most = std::max(most, size);
  }
  return most;
}

double Differences::share_of(const Case& move) const {
  const System sources = shadow_of(move.conditions);
  const Loops shadow({sources, {}}, {});
  const auto count =
      std::ranges::count_if(samples_, [&](const Assignment& at) { return shadow.passes(at); });
  const std::vector<Band> bands = bands_in(sources);
  if (count > 0 || bands.empty()) return static_cast<double>(count + 1) / (kSamples + 1);
  return std::min(1.0 / kSamples, static_cast<double>(bands[0].gap + 1) /
                                      static_cast<double>(std::ranges::max(max_) + 1));
}

std::optional<double> Differences::add(const Case& move) {
  const auto before = std::array{std::ssize(moves.few), std::ssize(moves.parts), std::ssize(parts)};
  const double widest_before = widest;
  const double more = add(move, sector_.region, {}, moves);
  if (more < kManyOptions || more < size_of(move) / 8) {
    work += more * share_of(move);
    return more;
  }
  moves.few.erase(moves.few.begin() + before[0], moves.few.end());
  moves.parts.erase(moves.parts.begin() + before[1], moves.parts.end());
  parts.erase(parts.begin() + before[2], parts.end());
  widest = widest_before;
  return std::nullopt;
}

// It returns the work. The options are needed only at the positions `where`.
double Differences::add(const Case& whole, const System& where, Use use, Options& to) {
  double sum = 0;
  for (const Case& solved : solve_equations(whole, kFirstUnknown, kFirstTarget)) {
    const Case move = use.is_counted ? solved : without_idle_unknowns(solved);
    if (!may_hold(move.conditions + where)) continue;
    const double size = size_of(move);
    const double as_part =
        use.takes_parts && size > kFewOptions ? add_part(move, where, size, use, to) : size;
    sum += as_part;
    if (as_part < size) continue;
    to.few.push_back(loops_along(move, sector_.row(), size));
    widest += size;
  }
  return sum;
}

// Tries the likeliest steps. It adds nothing, and returns the size, unless one of them does better.
double Differences::add_part(Case move, const System& given, double size, Use use, Options& to) {
  // What is said of the position alone only tells where the part is needed.
  System where = given;
  std::erase_if(move.conditions, [&](const Form& condition) {
    if (!has_unknown(condition) && !implies(given, condition)) where.push_back(condition);
    return !has_unknown(condition);
  });
  tidy(where);
  drop_needless(move.conditions, where);

  const std::vector<Step> steps = steps_for(move, where, size);
  const auto first = static_cast<i64>(parts.size());
  const double widest_before = widest;
  std::vector<Part> best;
  double least = size;
  double best_widest = widest;
  for (size_t i = 0;
       i < std::min<size_t>(3, steps.size()) && attempts_ < kMostAttempts && depth_ < kDeepest;
       ++i) {
    ++attempts_;
    ++depth_;
    const double tried = try_step(move, where, size, use, steps[i]);
    --depth_;
    if (tried < least) {
      best.assign(parts.begin() + first, parts.end());
      least = tried;
      best_widest = widest;
    }
    parts.erase(parts.begin() + first, parts.end());
    widest = widest_before;
    if (least < std::min(size, 4 * steps[i].work + kManyOptions / 4)) break;
  }
  if (best.empty()) return size;
  std::ranges::move(best, std::back_inserter(parts));
  to.parts.push_back(parts.size() - 1);
  widest = best_widest;
  return least;
}

double Differences::try_step(const Case& move, const System& where, double size, Use use,
                             const Step& step) {
  const Form& row = sector_.row();
  const Form stride = on_position(step.direction);
  const System shadow = shadow_of(move.conditions);
  const System where_before = shifted(where, stride * -1);
  Part part{loops_over(move), RowBounds(where + shadow, row),
            RowBounds(shifted(shadow, stride * -1), row)};
  part.is_along_row = step.is_along_row;
  number_lines(part, stride, where);

  // An option of one position is not the other's if some condition fails there. The first such
  // condition tells which slice it is in, so that no two slices meet.
  double sum = kWorkOfPart;
  const System& now = move.conditions;
  const System then = shifted(now, step.direction * -1);
  const bool loses =
      !std::ranges::equal(now, then, std::greater_equal(), &Form::constant, &Form::constant);
  const Use of_gains{use.is_counted || loses, !loses || subtracts_};
  // A position against the order may leave options unsolved, which must enter no summary.
  const Use of_losses{true, subtracts_ && sector_.against.empty()};
  Case gained = move;
  Case lost{then + where_before, move.results};
  for (size_t i = 0; i < now.size(); ++i) {
    if (now[i].constant == then[i].constant) continue;
    const bool gains = now[i].constant > then[i].constant;
    Case& rest = gains ? gained : lost;
    const Form& other = gains ? then[i] : now[i];
    sum += add({rest.conditions + System{negation(other)}, move.results}, where,
               gains ? of_gains : of_losses, gains ? part.gained : part.lost);
    rest.conditions.push_back(other);
  }

  // Where a line begins, its summary comes from all the options, unless the neighbour has none.
  const double length = line_length(stride, where);
  for (size_t i = 0; i < where.size(); ++i) {
    const System beginning = where + System{negation(where_before[i])};
    if (where[i].constant <= where_before[i].constant || !may_hold(beginning + then)) continue;
    Options whole;
    const double widest_before = widest;
    const bool is_dear = size > kFewOptions * length && of_gains.takes_parts;
    sum += (is_dear ? add_part(move, beginning, size, of_gains, whole) : size) / length;
    if (growth(where[i], row) != 0) widest = widest_before;  // a row has few such positions
    part.beginnings.insert(part.beginnings.end(), whole.parts.begin(), whole.parts.end());
  }
  part.wants_whole_rows = step.is_along_row && size / length > kWorkOfWholeRows;
  if (step.is_along_row && !sector_.has_chains) sum += std::min(kWorkOfWholeRows, size / length);
  System in_front = now + where;
  for (const Form& measure : sector_.measures) in_front.push_back(rise_of(measure, move));
  part.is_independent = !step.is_along_row && !(sector_.has_chains && may_hold(in_front));
  for (const auto* others : {&part.gained.parts, &part.lost.parts, &part.beginnings}) {
    for (const size_t other : *others) part.is_independent &= parts[other].is_independent;
  }
  parts.push_back(std::move(part));
  return sum;
}

double Differences::line_length(const Form& step, const System& where) const {
  double length = steps_across(step, max_);
  for (const Band& band : bands_in(where)) {
    if (const i64 by = std::abs(growth(band.form, step)); by != 0)
      length = std::min(length, static_cast<double>(divide_down(band.gap, by) + 1));
  }
  return length;
}

// The best steps change few conditions. So it keeps some of them as they are, or the position on
// one axis or row, and sees what freedom is left.
std::vector<Differences::Step> Differences::steps_for(const Case& move, const System& where,
                                                      double size) const {
  const std::vector<size_t> unknowns = move.unknowns();
  const std::vector<size_t> coordinates = first_variables(max_.size());
  std::vector<size_t> variables = unknowns;
  variables.insert(variables.end(), coordinates.begin(), coordinates.end());
  System kept = move.results;
  for (const Band& band : bands_in(move.conditions)) {
    if (std::ranges::any_of(unknowns, std::bind_front(fixes, band))) kept.push_back(band.form);
  }
  const Basis free = basis_for(kept, variables);
  System changing;
  for (const Form& condition : move.conditions) {
    const auto changes = [&](const Form& direction) { return growth(condition, direction) != 0; };
    if (std::ranges::any_of(free.still(), changes)) changing.push_back(condition);
  }

  std::set<Form> directions;
  const auto also_keep = [&](const System& more) {
    const Basis basis = basis_for(kept + more, variables);
    for (const Form& direction : basis.still()) directions.insert({direction, direction * -1});
  };
  const Basis across_row = basis_for({&sector_.row(), 1}, coordinates);
  const System off_row(across_row.still().begin(), across_row.still().end());
  System edges;
  for (const Band& band : bands_in(where)) {
    if (band.gap < kNarrowBand) edges.push_back(band.form);
  }
  also_keep(off_row);
  also_keep(edges);
  also_keep(edges + changing);
  for (const size_t axis : coordinates) {
    System off_axis;
    for (const size_t other : coordinates)
      off_axis.push_back(other == axis ? Form() : Form::variable(other));
    also_keep(off_axis);
  }
  for (size_t i = 0; i < changing.size(); ++i) {
    also_keep(edges + System{changing[i]});
    for (size_t j = i; j < changing.size() && changing.size() <= 8; ++j) {
      System others = changing;
      others[i] = others[j] = Form();
      also_keep(edges + others);
    }
  }

  const double slice = std::max(1.0, size / static_cast<double>(std::ranges::max(max_) + 1));
  std::vector<Step> steps;
  for (const Form& direction : directions) {
    const Form stride = on_position(direction);
    const bool is_along_row =
        growth(across_row.directions[0], stride) > 0 &&
        std::ranges::all_of(off_row, [&](const Form& form) { return growth(form, stride) == 0; });
    const double length = line_length(stride, where);
    if ((!is_along_row && !sector_.advances(stride)) || length < 2) continue;
    double guess = std::min(kFewOptions, size / length) + 16 / length;
    guess += !is_along_row ? 1 : sector_.has_chains ? 0 : std::min(kWorkOfWholeRows, size / length);
    for (const Form& condition : changing) {
      const i64 by = growth(condition, direction);
      const auto slices =
          divide_up(static_cast<u64>(std::abs(by)),
                    static_cast<u64>(common_factor(condition, kFirstUnknown, kFirstTarget)));
      guess += static_cast<double>(slices) * (by > 0 ? 1 : subtracts_ ? 1.5 : 3 * slice);
    }
    steps.push_back({direction, is_along_row, guess});
  }
  std::ranges::stable_sort(steps, {}, &Step::work);
  return steps;
}

void Differences::number_lines(Part& part, const Form& step, const System& where) const {
  const i64 period = common_factor(step, 0, kFirstUnknown);
  Form unit = step;
  for (i64& by : unit.by) by /= period;
  const Basis basis = basis_for({&unit, 1}, first_variables(max_.size()));
  const auto range_in = [&](const Form& form) {
    const auto range = range_of(where, form);
    return range ? *range : throw TooLarge();
  };
  part.period = static_cast<u64>(period);
  part.place = basis.directions[0] - Form::number(range_in(basis.directions[0]).low);
  if (part.is_along_row) return;

  // The lines that one row crosses lie side by side.
  part.across.assign(basis.still().begin(), basis.still().end());
  std::ranges::stable_partition(part.across,
                                [&](const Form& form) { return growth(form, sector_.row()) == 0; });
  const std::vector<size_t> coordinates = first_variables(max_.size());
  System bounds =
      coordinates_by(part.across, coordinates).rewrite({where, {}}, coordinates).conditions;
  bounds = without(bounds, coordinates.back());
  for (size_t i = 0; i < part.across.size(); ++i) {
    const Range range = range_in(part.across[i]);
    part.across[i] = part.across[i] - Form::number(range.low);
    part.across_max.push_back(saturating_sub(range.size(), 1));
    bounds = shifted(bounds, Form::variable(i) * range.low);
  }
  if (!tidy(bounds)) return;
  std::ranges::copy_if(bounds, std::back_inserter(part.across_bounds),
                       [&](const Form& bound) { return !implies(within(part.across_max), bound); });
}

}  // namespace retronim::moves
