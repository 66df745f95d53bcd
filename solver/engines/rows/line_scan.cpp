#include "solver/engines/rows/line_scan.hpp"

namespace retronim::rows {
namespace {

// Delays along the line share an inbox if they lie so close.
constexpr i64 kSpreadOfInbox = 4096;

}  // namespace

LineScan::LineScan(const Plan& planned, i64 longest)
    : plan(planned),
      inboxes(1),
      is_plain(plan.ends_at_first && !plan.has_statuses() && plan.unguarded == plan.crossed &&
               plan.ahead.empty()),
      crossings(plan.crossed) {
  for (const Strike& strike : plan.strikes) {
    Point delay = strike.delay;
    const i64 along = std::exchange(delay[plan.axes.line()], 0);
    auto inbox = inboxes.begin();
    if (delay != kOrigin || along >= longest) {
      inbox = std::find_if(inbox + 1, inboxes.end(), [&](const Inbox& other) {
        return other.delay == delay && std::abs(other.along.low - along) < kSpreadOfInbox &&
               std::abs(other.along.high - along) < kSpreadOfInbox;
      });
    }
    if (inbox == inboxes.end()) inbox = inboxes.insert(inbox, {delay, {along, along}});
    if (strike.is_delayed())
      inbox->along = {std::min(inbox->along.low, along), std::max(inbox->along.high, along)};
    all_.push_back(
        {.delay = along, .inbox = static_cast<size_t>(inbox - inboxes.begin()), .strike = &strike});
  }
}

LineForm LineScan::along_line(const moves::Form& form) const {
  LineForm cut{form.constant, form.by[plan.axes.line()], form.by[plan.axes.row()]};
  for (size_t axis = 0; axis < plan.axes.line(); ++axis)
    cut.constant += form.by[axis] * point_[axis];
  return cut;
}

std::span<const Found> LineScan::run(const moves::Assignment& point, i64 last_row,
                                     std::span<Sieve* const> sieves) {
  std::copy_n(point.begin(), plan.axes.row(), point_.begin());
  first = point[plan.axes.line()];
  last = last_row;
  from = 0;
  to = static_cast<i64>(plan.axes.max.back()) + 1;
  bounds.clear();
  for (const moves::Form& form : plan.entries) {
    const LineForm bound = along_line(form);
    bound.by_t == 0 ? bound.narrow(0, from, to) : bounds.push_back(bound);
  }
  ceiling = {to};
  if (const auto first_ceiling = std::ranges::find(bounds, -1, &LineForm::by_z);
      first_ceiling != bounds.end()) {
    ceiling = *first_ceiling;
    bounds.erase(first_ceiling);
  }
  sieves_ = sieves;
  for (size_t i = 0; i < plan.crossed; ++i) cross(i, *sieves[i]);
  for (size_t i = sieves.size(); i-- > plan.crossed;) inherit(i);

  for (std::vector<Active>* list : {&at_once, &delayed, &echoes}) list->clear();
  for (Active& active : all_) {
    if (!prepare(active)) continue;
    const Strike& strike = *active.strike;
    const LineForm& entry = active.entry;
    const bool is_shift = !strike.parents && entry.by_z == 1 && entry.by_t == 0 &&
                          active.low == first && active.high == last && active.guard.by_z == 0;
    if (strike.is_delayed()) {
      const bool is_echo = is_plain && is_shift && strike.sieve == Strike::kInRow;
      (is_echo && echoes.size() < kMostEchoes ? echoes : delayed).push_back(active);
    } else if (is_shift && entry.constant == 0 && strike.sieve != Strike::kInRow) {
      crossings[strike.sieve].takes_own = true;
    } else {
      at_once.push_back(active);
    }
  }
  std::ranges::sort(at_once, {}, &Active::low);
  FoundList& found = inboxes[0].found;
  const size_t earlier = found.size;
  found.make_room(static_cast<size_t>(last - first) + 1);
  barred_.clear();
  scan();
  return std::span(found.all).first(found.size).subspan(earlier);
}

void LineScan::cross(size_t number, const Sieve& sieve) {
  const SieveShape& shape = plan.sieves[number];
  Crossing& crossing = crossings[number];
  const bool is_along = shape.lead == plan.axes.line();
  crossing.sieve = &sieve;
  crossing.period = is_along ? shape.ray.step.by[shape.lead] : 1;
  crossing.back = is_along ? crossing.period : 0;
  crossing.slope = is_along ? -shape.ray.step.by[plan.axes.row()] : 0;
  point_[plan.axes.row()] = 0;
  const Point key = shape.key_of(point_.data());
  const i64 steps = first / crossing.period;
  crossing.place =
      static_cast<i64>(shape.layout().place_of(key.data())) - first + steps * crossing.back;
  crossing.shift = key[plan.axes.row() - shape.scope] - steps * crossing.slope;
  crossing.takes_own = false;
  crossing.guard.clear();
  for (const moves::Form& bound : shape.ray.guard) crossing.guard.push_back(along_line(bound));
}

// From the sieve of a face, in the rows of the line that lie on it.
void LineScan::inherit(size_t number) {
  const SieveShape& face = plan.sieves[number];
  i64 t = first;
  i64 end = last + 1;
  for (const moves::Form& form : face.rows) {
    const LineForm bound = along_line(form);
    LineForm{bound.constant, 0, bound.by_t}.narrow(0, t, end);
    if (t >= end) return;
  }
  const size_t heir = face.ray.heir.value();
  for (moves::Assignment row = point_; t < end; ++t) {
    row[plan.axes.line()] = t;
    sieves_[heir]->inherit(sieves_[heir]->rows()[plan.sieves[heir].place_of(row.data())],
                           *sieves_[number], sieves_[number]->rows()[face.place_of(row.data())]);
  }
}

// Returns false if the strike is made nowhere on the line.
bool LineScan::prepare(Active& active) const {
  active.low = first;
  i64 end = last + 1;
  active.guard = {};
  active.has_more_guards = false;
  for (const moves::Form& form : active.strike->guards) {
    const LineForm guard = along_line(form);
    if (guard.by_z == 0) LineForm{guard.constant, 0, guard.by_t}.narrow(0, active.low, end);
    if (active.low >= end) return false;
    const i64 worst = guard.by_z > 0 ? 0 : static_cast<i64>(plan.axes.max.back());
    if (guard.by_z == 0 || std::min(guard.at(first, worst), guard.at(last, worst)) >= 0) continue;
    active.has_more_guards = active.guard.by_z != 0;
    if (!active.has_more_guards) active.guard = guard;
  }
  active.high = end - 1;
  active.entry = along_line(active.strike->entry);
  const std::vector<Found>& inbox = inboxes[active.inbox].found.all;
  for (active.next = 0; inbox[active.next].t + active.delay < first;) ++active.next;
  return true;
}

void LineScan::enter(i64 t) {
  barred_from_.reset();
  barred_.clear();
  for (Active& active : delayed) {
    const Found* inbox = inboxes[active.inbox].found.all.data();
    for (; inbox[active.next].t + active.delay == t; ++active.next) {
      if (const i64 z = inbox[active.next].z; active.may_strike(t, z)) strike(active, t, z);
    }
  }
}

void LineScan::strike(const Active& active, i64 t, i64 z) {
  const Strike& strike = *active.strike;
  const auto fails = [&](const moves::Form& guard) { return along_line(guard).at(t, z) < 0; };
  if (active.has_more_guards && std::ranges::any_of(strike.guards, fails)) return;
  if (strike.parents) return strike_parents(strike, t, z);
  const i64 entry = active.entry.at(t, z);
  if (strike.sieve == Strike::kInRow) return barred_.push_back({entry, entry, 1});
  const Crossing& crossing = crossings[strike.sieve];
  const auto [row, shift] = crossing.at(t);
  crossing.sieve->strike(*row, entry + shift);
}

void LineScan::strike_parents(const Strike& strike, i64 t, i64 z) {
  point_[plan.axes.line()] = t;
  point_[plan.axes.row()] = z;
  strike.parents.value().for_each_progression(point_, [&](u64 count) {
    if (count > 0) strike_progression(strike, count);
    return true;
  });
}

// The loops stand at its first parent.
void LineScan::strike_progression(const Strike& strike, u64 count) {
  const size_t last_axis = plan.axes.row();
  const moves::Loops& loops = strike.parents.value();
  const i64* step = loops.steps().data();
  Point parent;
  for (size_t axis = 0; axis <= last_axis; ++axis) parent[axis] = loops.result(axis, point_);
  const i64 by = step[last_axis];
  const auto [below, above] = std::minmax({i64{0}, by * static_cast<i64>(count - 1)});
  if (strike.sieve == Strike::kInRow) {
    barred_.push_back(
        {parent[last_axis] + below, parent[last_axis] + above, std::max<i64>(1, std::abs(by))});
    return;
  }
  const SieveShape& shape = plan.sieves[strike.sieve];
  const Sieve& sieve = *sieves_[strike.sieve];
  const bool is_stretch =
      std::all_of(step, step + last_axis, std::logical_not()) && std::abs(by) <= 1;
  const u64 together = step[shape.lead] == 0 ? count : 1;  // whose keys keep step with them
  for (; count > 0; count -= together) {
    const Point key = shape.key_of(parent.data());
    const i64 first_entry = key[last_axis - shape.scope];
    if (is_stretch) {
      return sieve.strike(sieve.rows()[shape.layout().place_of(key.data())], first_entry + below,
                          first_entry + above);
    }
    shape.layout().for_each(key, step + shape.scope, together,
                            [&sieve, by, entry = first_entry - by](Index place) mutable {
                              sieve.strike(sieve.rows()[place], entry += by);
                            });
    for (size_t axis = 0; axis <= last_axis; ++axis) parent[axis] += step[axis];
  }
}

// Progressions with one step that start in all its residues bar all as far as the shortest goes.
i64 LineScan::pass_barred(i64 z) {
  if (constexpr u64 kBits = 64 * 64; barred_.size() > 16) {
    if (!barred_from_ || static_cast<u64>(z - *barred_from_) >= kBits) {
      barred_from_ = z;
      barred_bits_ = {};
      for (const Barred& barred : barred_) {
        if (const auto bit = static_cast<u64>(barred.first - z); bit < kBits)
          set_bit(barred_bits_.data(), bit);
      }
    }
    const auto bit = static_cast<u64>(z - *barred_from_);
    if (const int run = std::countr_one(barred_bits_[bit / 64] >> bit % 64); run > 0)
      return z + run;
  }
  const auto covering = [&](i64 entry) {
    return std::ranges::find_if(barred_, [&](const Barred& barred) {
      return barred.first <= entry && entry <= barred.last &&
             (entry - barred.first) % barred.step == 0;
    });
  };
  if (!plan.ends_at_first)
    std::erase_if(barred_, [&](const Barred& barred) { return barred.last < z; });
  const auto own = covering(z);
  if (own == barred_.end()) return z;
  i64 end = own->last + 1;
  for (i64 entry = z + 1; entry < z + own->step; ++entry) {
    const auto other = covering(entry);
    if (other == barred_.end() || own->step % other->step != 0) return entry;
    end = std::min(end, other->last + 1);
  }
  return end;
}

bool LineScan::has_option(std::span<const moves::Loops> cases, i64 t, i64 z, const auto& counts) {
  point_[plan.axes.line()] = t;
  point_[plan.axes.row()] = z;
  return std::ranges::any_of(cases, [&](const moves::Loops& loops) {
    return !loops.for_each_progression(point_, [&](u64 count) {
      Point option;
      for (i64 k = 0; k < static_cast<i64>(count); ++k) {
        for (size_t axis = 0; axis < plan.axes.size(); ++axis)
          option[axis] = loops.result(axis, point_) + k * loops.steps()[axis];
        if (counts(option)) return false;
      }
      return true;
    });
  });
}

i64 LineScan::judge(i64 t, i64 z, bool is_first) {
  if (const i64 next = pass_barred(z); next > z) return next;
  for (const Crossing& crossing : std::span(crossings).subspan(plan.unguarded)) {
    i64 low = z;
    i64 end = to;
    for (const LineForm& bound : crossing.guard) bound.narrow(t, low, end);
    if (low > z || end <= z) continue;
    const auto [row, shift] = crossing.at(t);
    const i64 free = z + shift < row->end ? crossing.sieve->next_free(*row, z + shift) : row->end;
    if (free >= row->end) return end;
    if (free > z + shift) return std::min(end, free - shift);
  }
  const bool may_end = is_first || !plan.ends_at_first || plan.has_statuses();
  const auto is_valid = [&](const Point& option) {
    plan.axes.to_position(option.data(), position_);
    return !plan.has_statuses() || plan.statuses->includes(position_);
  };
  if (plan.play == Play::Misere && may_end && !has_option(plan.options, t, z, is_valid))
    return z + 1;
  if (has_option(plan.looked_up, t, z, is_p)) return z + 1;
  return has_option(plan.ahead, t, z, is_valid) ? throw LeadsAhead() : z;
}

void LineScan::take(i64 t, i64 z) {
  for (const Crossing& crossing : crossings) {
    const auto [row, shift] = crossing.at(t);
    if (crossing.takes_own) crossing.sieve->strike(*row, z + shift);
  }
  for (const Active& active : at_once) {
    if (active.may_strike(t, z)) strike(active, t, z);
  }
  inboxes[0].found.push_back({t, z});
  if (inboxes[0].found.size > most_found) on_full();
}

void LineScan::solve_row(i64 t, FunctionRef<i64(i64, i64)> first_free) {
  if (plan.has_statuses() || t % 64 == 0) job->throw_if_stopped();
  enter(t);
  i64 low = from;
  i64 end = std::min(to, ceiling.at(t) + 1);
  for (const LineForm& bound : bounds) bound.narrow(t, low, end);
  if (low >= end) return;
  const FoundList& found = inboxes[0].found;
  const size_t before = found.size;
  const auto solve = [&](i64 z, i64 stop, PositionStatus status) {
    for (; status == PositionStatus::Lost && z < stop; ++z) take(t, z);
    while (status == PositionStatus::Playing && (!plan.ends_at_first || found.size == before)) {
      z = first_free(z, stop);
      if (z >= stop) break;
      const i64 next = judge(t, z, z == low);
      if (next == z) take(t, z);
      z = std::max(next, z + 1);
    }
  };
  if (!plan.has_statuses()) return solve(low, end, PositionStatus::Playing);
  point_[plan.axes.line()] = t;
  point_[plan.axes.row()] = low;
  Position start;
  plan.axes.to_position(point_.data(), start);
  plan.statuses->cut_row(start, plan.axes.heap.back(), static_cast<u64>(end), cutter_,
                         [&](u64 begin, u64 stop, PositionStatus status) {
                           solve(static_cast<i64>(begin), static_cast<i64>(stop), status);
                         });
}

}  // namespace retronim::rows
