// A line of rows while it is scanned. All that is linear in a position has been cut down to the
// place t along the line and the entry z in the row.
#pragma once

#include "solver/engines/rows/plan.hpp"

namespace retronim::rows {

struct Found {
  i64 t;
  i64 z;

  auto operator<=>(const Found&) const = default;
};

struct LineForm {
  i64 constant = 0;
  i64 by_t = 0;
  i64 by_z = 0;

  i64 at(i64 t, i64 z = 0) const { return constant + by_t * t + by_z * z; }

  // Narrows [from, to) to the z at which it is not negative.
  void narrow(i64 t, i64& from, i64& to) const {
    const i64 rest = std::abs(by_z) > 1 ? divide_down(at(t), std::abs(by_z)) : at(t);
    if (by_z > 0) from = std::max(from, -rest);
    if (by_z < 0) to = std::min(to, rest + 1);
    if (by_z == 0 && rest < 0) to = from;
  }
};

// Where the line meets a sieve.
struct Crossing {
  // Entry z of the box's row is entry z + shift of the sieve's.
  struct Row {
    SieveRow* row;
    i64 shift;
  };

  Row at(i64 t) const {
    const i64 steps = period == 1 ? t : t / period;
    return {sieve->rows() + (place + t - steps * back), shift + steps * slope};
  }

  const Sieve* sieve = nullptr;
  i64 place = 0;
  i64 shift = 0;
  i64 period = 1;  // of a ray along the line, which then goes so many rows `back` in the sieve
  i64 back = 0;
  i64 slope = 0;
  bool takes_own = false;  // each P-position strikes the line that it lies on
  std::vector<LineForm> guard;
};

// P-positions of one line, in order. After the last stands one that no row ever reaches.
struct FoundList {
  static constexpr Found kEnd = {moves::Bound::kFar, 0};

  void clear() { all[size = 0] = kEnd; }
  void make_room(size_t more) { all.resize(std::max(all.size(), std::bit_ceil(size + more + 1))); }

  void push_back(Found found) {
    if (size + 1 == all.size()) make_room(1);
    all[size] = found;
    all[++size] = kEnd;
  }

  std::vector<Found> all = {kEnd};
  size_t size = 0;
};

class LineScan {
 public:
  // The P-positions of another line, whose delayed strikes fall on this one. The first inbox is
  // this line's own, and those that are found join it.
  struct Inbox {
    Point delay{};       // but along the line
    moves::Range along;  // the delays there
    FoundList found;
  };

  // A strike that can be made somewhere on the line.
  struct Active {
    bool may_strike(i64 t, i64 z) const { return low <= t && t <= high && guard.at(t, z) >= 0; }

    i64 low = 0;
    i64 high = 0;
    LineForm guard;  // the first of those on the entry
    LineForm entry;
    i64 delay = 0;
    size_t inbox = 0;
    size_t next = 0;  // in that
    const Strike* strike = nullptr;
    bool has_more_guards = false;
  };

  // No line is longer than `longest`.
  LineScan(const Plan& planned, i64 longest);

  // Finds the P-positions of the rows from point[line] to `last_row`, and strikes out their
  // parents. The inboxes must have been filled.
  std::span<const Found> run(const moves::Assignment& point, i64 last_row,
                             std::span<Sieve* const> sieves);

  const Plan& plan;
  std::vector<Inbox> inboxes;
  const Job* job = nullptr;
  u64 most_found = kHuge;  // past that, `on_full` is called
  std::function<void()> on_full;
  std::function<bool(const Point&)> is_p;  // for a position of an earlier row

  // The rest is for scan_kernel.cpp.

  // Whether each row is one search for at most one P-position, and all sieves count everywhere.
  const bool is_plain;

  i64 first = 0;
  i64 last = 0;
  std::vector<Crossing> crossings;
  std::vector<Active> at_once;  // by `low`, without those that Crossing::takes_own stands for
  std::vector<Active> delayed;

  // In a plain line, the first few delayed strikes that just bar one entry in each row.
  static constexpr size_t kMostEchoes = 2;
  std::vector<Active> echoes;

  // The region's entries in a row are from `from` to below `to`, at most the ceiling, and within
  // any further bounds. Most regions have just one that changes along a line, such as d <= c.
  i64 from = 0;
  i64 to = 0;
  LineForm ceiling;
  std::vector<LineForm> bounds;

  // Makes the delayed strikes that are due.
  void enter(i64 t);

  // For an entry that the sieves without a guard leave free, and may be the first of its row.
  // Returns z if it is P, and else a later one.
  i64 judge(i64 t, i64 z, bool is_first);

  void strike(const Active& active, i64 t, i64 z);

  // For a line that is not plain. `first_free(from, to)` searches the sieves without a guard.
  void solve_row(i64 t, FunctionRef<i64(i64, i64)> first_free);

 private:
  // Entries of this row that are struck out.
  struct Barred {
    i64 first;
    i64 last;
    i64 step;
  };

  void scan();
  LineForm along_line(const moves::Form& form) const;
  void cross(size_t number, const Sieve& sieve);
  void inherit(size_t number);
  bool prepare(Active& active) const;
  void strike_parents(const Strike& strike, i64 t, i64 z);
  void strike_progression(const Strike& strike, u64 count);
  i64 pass_barred(i64 z);
  bool has_option(std::span<const moves::Loops> cases, i64 t, i64 z, const auto& counts);
  void take(i64 t, i64 z);

  moves::Assignment point_{};
  std::span<Sieve* const> sieves_;
  std::vector<Active> all_;  // one for each strike
  std::vector<Barred> barred_;

  // Where those are many, the single entries among them are also bits, from an entry on.
  std::array<u64, 64> barred_bits_{};
  std::optional<i64> barred_from_;

  moves::RowCutter cutter_;
  Position position_;
};

}  // namespace retronim::rows
