#include "solver/engines/rows/line_scan.hpp"

namespace retronim::rows {
namespace {

// Delays along the line share an inbox if they lie so close.
constexpr i64 kSpreadOfInbox = 4096;

}  // namespace

LineScan::LineScan(const Plan* planned)
    : plan(*planned),
      crossings(plan.sieves.size()),
      is_plain_(plan.has_one_in_row && !plan.has_statuses() &&
                plan.unguarded == plan.sieves.size() && plan.ahead.empty()),
      is_unusual_(!is_plain_ || plan.play == Play::Misere) {
  for (const Strike& strike : plan.strikes) {
    Active& active = all_.emplace_back(Active{&strike});
    if (!strike.is_delayed()) continue;
    Point delay = strike.delay;
    active.delay = std::exchange(delay[plan.axes.line()], 0);
    auto inbox = std::ranges::find_if(inboxes, [&](const Inbox& other) {
      return other.delay == delay && std::abs(other.along.low - active.delay) < kSpreadOfInbox &&
             std::abs(other.along.high - active.delay) < kSpreadOfInbox;
    });
    if (inbox == inboxes.end())
      inbox = inboxes.insert(inbox, {delay, {active.delay, active.delay}, delay == Point()});
    inbox->along = {std::min(inbox->along.low, active.delay),
                    std::max(inbox->along.high, active.delay)};
    active.inbox = static_cast<size_t>(inbox - inboxes.begin());
  }
  for (Inbox& inbox : inboxes) {
    if (inbox.is_own) own_inboxes_.push_back(&inbox.found);
  }
}

LineForm LineScan::along_line(const moves::Form& form) const {
  LineForm cut{form.constant, form.by[plan.axes.line()], form.by[plan.axes.row()]};
  for (size_t axis = 0; axis < plan.axes.line(); ++axis) cut.constant += form.by[axis] * point_[axis];
  return cut;
}

void LineScan::begin(const moves::Assignment& point, i64 last_row, std::span<Sieve* const> sieves) {
  std::copy_n(point.begin(), plan.axes.row(), point_.begin());
  first = point[plan.axes.line()];
  last = last_row;
  found.clear();
  barred_.clear();
  from_ = 0;
  to_ = static_cast<i64>(plan.axes.max.back()) + 1;
  bounds_.clear();
  for (const moves::Form& form : plan.entries) {
    const LineForm bound = along_line(form);
    bound.by_t == 0 ? bound.narrow(0, from_, to_) : bounds_.push_back(bound);
  }
  for (size_t i = 0; i < sieves.size(); ++i) cross(i, *sieves[i]);

  at_once_.clear();
  delayed_.clear();
  for (Active& active : all_) {
    if (!prepare(active)) continue;
    const Strike& strike = *active.strike;
    if (strike.is_delayed()) {
      delayed_.emplace_back(active);
    } else if (strike.sieve != Strike::kInRow && !strike.parents && strike.guards.empty() &&
               active.entry.by_z == 1 && active.entry.by_t == 0 && active.entry.constant == 0) {
      crossings[strike.sieve].takes_own = true;
    } else {
      at_once_.emplace_back(active);
    }
  }
}

void LineScan::cross(size_t number, Sieve& sieve) {
  const SieveShape& shape = plan.sieves[number];
  Crossing& crossing = crossings[number];
  const bool is_along = shape.lead == plan.axes.line();
  crossing.sieve = &sieve;
  crossing.rows = sieve.rows();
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

// Returns false if the strike is made nowhere on the line.
bool LineScan::prepare(Active& active) const {
  i64 from = first;
  i64 to = last + 1;
  active.guards.clear();
  for (const moves::Form& form : active.strike->guards) {
    const LineForm guard = along_line(form);
    if (guard.by_z != 0) active.guards.push_back(guard);
    if (guard.by_z == 0) LineForm{guard.constant, 0, guard.by_t}.narrow(0, from, to);
    if (from >= to) return false;
  }
  active.places = {from, to - 1};
  active.entry = along_line(active.strike->entry);
  active.next = 0;
  return true;
}

void LineScan::strike_parents(const Strike& strike, i64 t, i64 z) {
  const size_t last_axis = plan.axes.row();
  const moves::Loops& loops = *strike.parents;
  const i64* step = loops.steps().data();
  const bool is_along_row = std::all_of(step, step + last_axis, std::logical_not());
  point_[plan.axes.line()] = t;
  point_[last_axis] = z;
  loops.for_each_progression(point_, [&](u64 count) {
    if (count == 0) return true;
    Point parent;
    for (size_t axis = 0; axis <= last_axis; ++axis) parent[axis] = loops.result(axis, point_);
    const i64 span = step[last_axis] * static_cast<i64>(count - 1);
    if (strike.sieve == Strike::kInRow) {
      barred_.push_back({parent[last_axis] + std::min<i64>(span, 0),
                         parent[last_axis] + std::max<i64>(span, 0),
                         std::max<i64>(1, std::abs(step[last_axis]))});
      return true;
    }
    const SieveShape& shape = plan.sieves[strike.sieve];
    Sieve& sieve = *crossings[strike.sieve].sieve;
    const u64 together = step[shape.lead] == 0 ? count : 1;  // whose keys keep step with them
    for (; count > 0; count -= together) {
      const Point key = shape.key_of(parent.data());
      i64 entry = key[last_axis - shape.scope];
      if (is_along_row && std::abs(step[last_axis]) <= 1) {
        SieveRow& row = sieve.rows()[shape.layout().place_of(key.data())];
        sieve.strike(row, row.origin + entry + std::min<i64>(span, 0),
                     row.origin + entry + std::max<i64>(span, 0));
        break;
      }
      shape.layout().for_each(key, step + shape.scope, together, [&](Index place) {
        SieveRow& row = sieve.rows()[place];
        if (const i64 bit = row.origin + entry; row.start <= bit && bit < row.end)
          sieve.strike(row, bit);
        entry += step[last_axis];
      });
      for (size_t axis = 0; axis <= last_axis; ++axis) parent[axis] += step[axis];
    }
    return true;
  });
}

// Progressions with one step that start in all its residues bar all as far as the shortest goes.
i64 LineScan::pass_barred(i64 t, i64 z) {
  std::erase_if(barred_, [&](const Barred& barred) { return barred.last < z; });
  const auto covering = [&](i64 entry) {
    return std::ranges::find_if(barred_, [&](const Barred& barred) {
      return barred.first <= entry && entry <= barred.last &&
             (entry - barred.first) % barred.step == 0;
    });
  };
  const auto own = covering(z);
  if (own == barred_.end()) return is_unusual_ ? judge_further(t, z) : z;
  i64 end = own->last + 1;
  for (i64 entry = z + 1; entry < z + own->step; ++entry) {
    const auto other = covering(entry);
    if (other == barred_.end() || own->step % other->step != 0) return entry;
    end = std::min(end, other->last + 1);
  }
  return end;
}

i64 LineScan::judge_further(i64 t, i64 z) {
  for (const Crossing& crossing : std::span(crossings).subspan(plan.unguarded)) {
    i64 from = z;
    i64 to = to_;
    for (const LineForm& bound : crossing.guard) bound.narrow(t, from, to);
    if (from > z || to <= z) continue;
    const auto [row, offset] = crossing.at(t);
    const i64 free = offset + z < row.end ? crossing.sieve->next_free(offset + z, row.end) : row.end;
    if (free >= row.end) return to;
    if (free > offset + z) return std::min(to, free - offset);
  }
  if (plan.play == Play::Misere && !has_option(plan.options, t, z)) return z + 1;
  return has_option(plan.ahead, t, z) ? throw LeadsAhead() : z;
}

bool LineScan::has_option(std::span<const moves::Loops> cases, i64 t, i64 z) {
  point_[plan.axes.line()] = t;
  point_[plan.axes.row()] = z;
  return std::ranges::any_of(cases, [&](const moves::Loops& loops) {
    return !loops.for_each_progression(point_, [&](u64 count) {
      if (!plan.has_statuses()) return count == 0;
      Point option;
      for (i64 k = 0; k < static_cast<i64>(count); ++k) {
        for (size_t axis = 0; axis < plan.axes.size(); ++axis)
          option[axis] = loops.result(axis, point_) + k * loops.steps()[axis];
        plan.axes.to_position(option.data(), position_);
        if (plan.statuses->includes(position_)) return false;
      }
      return true;
    });
  });
}

void LineScan::take(i64 t, i64 z) {
  for (const Crossing& crossing : crossings) {
    const auto [row, offset] = crossing.at(t);
    if (crossing.takes_own) crossing.sieve->strike(row, offset + z);
  }
  add(t, z);
  if (found.size() > most_found) on_full();
}

void LineScan::solve_row(i64 t, FunctionRef<i64(i64, i64)> first_free) {
  i64 low = 0;
  i64 end = 0;
  entries(t, low, end);
  if (low >= end) return;
  const size_t before = found.size();
  const auto solve = [&](i64 z, i64 to, PositionStatus status) {
    for (; status == PositionStatus::Lost && z < to; ++z) take(t, z);
    while (status == PositionStatus::Playing && !(plan.has_one_in_row && found.size() > before)) {
      z = first_free(z, to);
      if (z >= to) break;
      const i64 next = judge(t, z, low);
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
                         [&](u64 from, u64 to, PositionStatus status) {
                           solve(static_cast<i64>(from), static_cast<i64>(to), status);
                         });
}

}  // namespace retronim::rows
