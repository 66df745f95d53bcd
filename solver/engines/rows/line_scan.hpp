// A line of rows while it is scanned. All that is linear in a position has been cut down to the
// place t along the line and the entry z in the row.
#pragma once

#include "solver/engines/rows/plan.hpp"

namespace retronim::rows {

struct Found {
  i64 t;
  i64 z;
};

struct LineForm {
  i64 constant = 0;
  i64 by_t = 0;
  i64 by_z = 0;

  i64 at(i64 t, i64 z = 0) const { return constant + by_t * t + by_z * z; }

  // As a bound on z.
  void narrow(i64 t, i64& from, i64& to) const {
    const i64 rest = std::abs(by_z) > 1 ? divide_down(at(t), std::abs(by_z)) : at(t);
    if (by_z > 0) from = std::max(from, -rest);
    if (by_z < 0) to = std::min(to, rest + 1);
    if (by_z == 0 && rest < 0) to = from;
  }
};

// Where the line meets a sieve.
struct Crossing {
  struct Row {
    SieveRow& row;
    i64 offset;  // the bit of z = 0
  };

  Row at(i64 t) const {
    const i64 steps = period == 1 ? t : t / period;
    SieveRow& row = rows[place + t - steps * back];
    return {row, row.origin + shift + steps * slope};
  }

  Sieve* sieve = nullptr;
  SieveRow* rows = nullptr;
  i64 place = 0;
  i64 shift = 0;
  i64 period = 1;  // of a ray along the line, which then goes so many rows `back` in the sieve
  i64 back = 0;
  i64 slope = 0;
  bool takes_own = false;  // each P-position strikes the line that it lies on
  std::vector<LineForm> guard;
};

class LineScan {
 public:
  // P-positions whose delayed strikes fall on this line. They all lie on one line too.
  struct Inbox {
    Point delay;         // but along the line
    moves::Range along;  // the delays there
    bool is_own = false;
    std::vector<Found> found;
  };

  explicit LineScan(const Plan* planned);

  // For the rows from point[line] to `last`. The inboxes must have been filled.
  void begin(const moves::Assignment& point, i64 last, std::span<Sieve* const> sieves);

  // Finds their P-positions, and strikes out the parents. It is compiled for each instruction set.
  void scan();

  const Plan& plan;
  std::vector<Inbox> inboxes;
  std::vector<Found> found;
  u64 most_found = kHuge;  // past that, `on_full` is called
  std::function<void()> on_full;

  // The rest is for the scan.
  i64 first = 0;
  i64 last = 0;
  std::vector<Crossing> crossings;

  // The entries of the region, from `from` to below `to`.
  void entries(i64 t, i64& from, i64& to) const {
    from = from_;
    to = to_;
    for (const LineForm& bound : bounds_) bound.narrow(t, from, to);
  }

  bool has_delayed() const { return !delayed_.empty(); }

  // Makes the delayed strikes that are due.
  void enter(i64 t) {
    barred_.clear();
    for (Active& active : delayed_) {
      const std::vector<Found>& inbox = inboxes[active.inbox].found;
      for (; active.next < inbox.size() && inbox[active.next].t + active.delay <= t; ++active.next) {
        if (inbox[active.next].t + active.delay == t) strike(active, t, inbox[active.next].z);
      }
    }
  }

  // For an entry that the plain sieves leave free. Returns z if it is P, and else a later one.
  i64 judge(i64 t, i64 z, i64 least) {
    for (const Barred& barred : barred_) {
      if (barred.first <= z && z <= barred.last) return barred.first == barred.last ? z + 1 : pass_barred(t, z);
    }
    return is_unusual_ && (z == least || !is_plain_) ? judge_further(t, z) : z;
  }

  // All but the strikes that Crossing::takes_own stands for.
  void add(i64 t, i64 z) {
    found.push_back({t, z});
    for (std::vector<Found>* inbox : own_inboxes_) inbox->push_back({t, z});
    for (const Active& active : at_once_) strike(active, t, z);
  }

  // Whether each row is one search for at most one P-position, and all sieves count everywhere.
  bool is_plain() const { return is_plain_; }

  // For the others. `first_free(from, to)` searches the sieves without a guard.
  void solve_row(i64 t, FunctionRef<i64(i64, i64)> first_free);

 private:
  struct Active {
    const Strike* strike;
    moves::Range places;  // at which it can be made
    std::vector<LineForm> guards;
    LineForm entry;
    size_t inbox = 0;
    size_t next = 0;
    i64 delay = 0;
  };

  // Entries of this row that are struck out.
  struct Barred {
    i64 first;
    i64 last;
    i64 step;
  };

  void strike(const Active& active, i64 t, i64 z) {
    if (t < active.places.low || t > active.places.high) return;
    for (const LineForm& guard : active.guards) {
      if (guard.at(t, z) < 0) return;
    }
    if (active.strike->parents) return strike_parents(*active.strike, t, z);
    const i64 entry = active.entry.at(t, z);
    if (active.strike->sieve == Strike::kInRow) return barred_.push_back({entry, entry, 1});
    const Crossing& crossing = crossings[active.strike->sieve];
    const auto [row, offset] = crossing.at(t);
    crossing.sieve->strike(row, offset + entry);
  }

  LineForm along_line(const moves::Form& form) const;
  void cross(size_t number, Sieve& sieve);
  bool prepare(Active& active) const;
  void strike_parents(const Strike& strike, i64 t, i64 z);
  i64 pass_barred(i64 t, i64 z);
  i64 judge_further(i64 t, i64 z);
  bool has_option(std::span<const moves::Loops> cases, i64 t, i64 z);
  void take(i64 t, i64 z);

  bool is_plain_;
  bool is_unusual_;
  moves::Assignment point_{};
  i64 from_ = 0;
  i64 to_ = 0;
  std::vector<LineForm> bounds_;
  std::vector<Active> all_;  // one for each strike
  std::vector<std::reference_wrapper<Active>> at_once_;
  std::vector<std::reference_wrapper<Active>> delayed_;
  std::vector<std::vector<Found>*> own_inboxes_;
  std::vector<Barred> barred_;
  moves::RowCutter cutter_;
  Position position_;
};

}  // namespace retronim::rows
