#include "solver/moves/lines_of.hpp"

#include <atomic>
#include <map>
#include <numeric>
#include <set>

#include "solver/support/bits.hpp"

namespace retronim::moves {
namespace {

constexpr unsigned kMovable = 60;  // a flag; the guards are those below

bool goes_down(const Case& move, const System& here) {
  const System all = move.conditions + here;
  Form fall = Form::number(-1);
  for (size_t i = 0; i < move.results.size(); ++i) {
    const Form drop = Form::variable(i) - move.results[i];
    if (drop.is_constant() ? drop.constant < 0 : !implies(all, drop)) return false;
    fall = fall + drop;
  }
  return fall.is_constant() ? fall.constant >= 0 : implies(all, fall);
}

struct GuardedLine {
  LineMove move;
  System guard;
};

// For a case whose unknown k, if it has one, counts from 0 along the line.
std::optional<GuardedLine> as_counted_line(const Case& move, size_t k, const System& here,
                                           const System& valid) {
  const size_t size = move.results.size();
  const bool is_single = !mentions(move.results, k);
  GuardedLine line{{Position(size), Position(size), is_single ? 1 : kHuge}};
  System along;
  for (const Form& form : move.conditions)
    (form.by[k] == 0 || is_single ? line.guard : along).push_back(form);

  std::vector<Form> target;
  for (size_t i = 0; i < size; ++i) {
    const auto drop =
        fixed_value(line.guard + here, Form::variable(i) - move.results[i].with(k, {}));
    if (!drop || *drop < 0) return std::nullopt;
    line.move.first[i] = static_cast<u64>(*drop);
    line.move.step[i] = static_cast<u64>(is_single ? *drop : -move.results[i].by[k]);
    target.push_back(Form::variable(i) - Form::number(*drop) +
                     Form::variable(k) * move.results[i].by[k]);
  }
  if (total_of(line.move.first) == 0) return std::nullopt;

  // A condition is not needed where the engine would find no target anyway.
  System reached = here + target + at(valid, target);
  if (!is_single) reached.push_back(Form::variable(k));
  for (const Form& form : along) {
    if (form.by[k] != -1 || !form.with(k, {}).is_constant()) continue;
    line.move.count = static_cast<u64>(std::max<i64>(0, form.constant + 1));
    reached.push_back(form);
  }
  const System guarded = reached + line.guard;
  if (!std::ranges::all_of(along, [&](const Form& form) { return implies(guarded, form); }))
    return std::nullopt;
  std::erase_if(line.guard, [&](const Form& form) { return implies(reached, form); });
  return line;
}

std::optional<GuardedLine> as_line(Case move, const System& here, const System& valid) {
  std::vector<size_t> used = move.unknowns();
  std::erase_if(used, [&](size_t unknown) { return !mentions(move.results, unknown); });
  if (used.empty()) return as_counted_line(move, kFirstTarget, here, valid);
  const size_t k = used[0];
  if (std::ranges::any_of(move.results, [&](const Form& form) { return form.by[k] > 0; }))
    move.substitute(k, Form::variable(k) * -1);
  if (used.size() > 1 ||
      std::ranges::any_of(move.results, [&](const Form& form) { return form.by[k] > 0; }))
    return std::nullopt;
  for (const Form& start : move.conditions) {
    if (start.by[k] != 1) continue;
    Case counted = move;
    counted.substitute(k, Form::variable(k) - start.with(k, {}));
    if (!tidy(counted.conditions)) return std::nullopt;
    if (auto line = as_counted_line(counted, k, here, valid)) return line;
  }
  return std::nullopt;
}

// Loops over the positions that reach a given target.
std::vector<Loops> backward(Case move, const System& here) {
  move.conditions = move.conditions + here;
  for (size_t i = 0; i < move.results.size(); ++i) {
    const Form difference =
        std::exchange(move.results[i], Form::variable(i)) - Form::variable(kFirstTarget + i);
    move.conditions = move.conditions + System{difference, difference * -1};
  }
  std::vector<Loops> all;
  for (const Case& solved : solve_equations(move, 0, kFirstTarget)) {
    std::vector<size_t> order = solved.unknowns();
    for (const size_t coordinate : solved.variables(0, kFirstUnknown)) order.push_back(coordinate);
    if (all.emplace_back(solved, loop_order(solved, order)).is_endless()) throw TooLarge();
  }
  return all;
}

class DeclaredTerrain : public Terrain {
 public:
  DeclaredTerrain(const Declaration& declaration, const Position& bounds, Ending ending,
                  std::vector<Region> guards, std::vector<Loops> parents)
      : declaration_(declaration),
        standings_(declaration.standings()),
        finds_ends_(ending.is_won()),
        guards_(std::move(guards)),
        parents_(std::move(parents)) {
    max = bounds;
    leaves_out = standings_.valid.has_value();
    has_other_moves = !parents_.empty();
  }

  void cut(PositionView first, size_t axis, u64 end, std::vector<Stretch>& out) const override {
    thread_local RowCutter spare;
    RowCutter cutter = std::move(spare);
    if (standings_.any()) standings_.mark(first, axis, end, cutter);
    for (unsigned i = 0; i < guards_.size(); ++i)
      guards_[i].along(first, axis, end, cutter.raise(i));
    if (finds_ends_) declaration_.find_movable(first, axis, end, max, cutter.raise(kMovable));
    out.clear();
    cutter.cut(first[axis], end, [&](u64 from, u64 to, u64 flags) {
      Standing standing = standings_.of_flags(flags, first, axis, from);
      if (standing == Standing::Playing && finds_ends_ && (flags >> kMovable & 1) == 0)
        standing = Standing::Won;
      const u64 guards = standing == Standing::Playing ? flags & low_bits(kMovable) : 0;
      if (!out.empty() && out.back().standing == standing && out.back().guards == guards)
        out.pop_back();
      out.push_back({to, guards, standing});
    });
    spare = std::move(cutter);
  }

  void mark_parents(PositionView position, const ParentMarks& marks) const override {
    Variables values;
    std::ranges::copy(position, &values[kFirstTarget]);
    const bool is_part = marks.high - marks.low <= max[marks.axis];
    for (const Loops& loops : parents_) {
      const u64 stride = marks.first + marks.index_of([&](size_t i) {
        return static_cast<u64>(loops.steps()[i]);
      });
      loops.for_each_run(values, [&](u64 count) {
        const u64 skipped = is_part ? clip(loops, values, marks, count) : 0;
        if (count == 0) return true;
        const Index index =
            marks.index_of([&](size_t i) { return static_cast<u64>(loops.result(i, values)); });
        mark(index + skipped * stride, stride, stride == 0 ? 1 : count, marks.bits);
        return true;
      });
    }
  }

 private:
  // Shortens a run to the part that has marks, and returns how many come before that.
  static u64 clip(const Loops& loops, const Variables& values, const ParentMarks& marks,
                  u64& count) {
    const i64 step = loops.steps()[marks.axis];
    const i64 start = loops.result(marks.axis, values);
    const i64 to_low = static_cast<i64>(marks.low) - start;
    const i64 to_high = static_cast<i64>(marks.high) - 1 - start;
    if (step == 0) {
      count = to_low <= 0 && to_high >= 0 ? count : 0;
      return 0;
    }
    const i64 first = std::max<i64>(0, -divide_down(step > 0 ? -to_low : to_high, std::abs(step)));
    const i64 end = std::min(static_cast<i64>(count),
                             divide_down(step > 0 ? to_high : -to_low, std::abs(step)) + 1);
    count = static_cast<u64>(std::max<i64>(0, end - first));
    return static_cast<u64>(first);
  }

  static void mark(Index index, u64 stride, u64 count, u64* bits) {
    while (count > 0) {
      const u64 taken = stride == 1 ? std::min(count, 64 - index % 64) : 1;
      const u64 mask = low_bits(taken) << index % 64;
      const std::atomic_ref word(bits[index / 64]);
      if ((word.load(std::memory_order_relaxed) & mask) != mask)
        word.fetch_or(mask, std::memory_order_relaxed);
      index += taken * stride;
      count -= taken;
    }
  }

  const Declaration& declaration_;
  const Standings& standings_;
  bool finds_ends_;
  std::vector<Region> guards_;
  std::vector<Loops> parents_;
};

LineGame sort_out(const Declaration& declaration, const std::vector<Case>& cases,
                  const System& here, const Position& max, Ending ending) {
  std::set<LineMove> moves;
  std::map<System, u64> bits;  // of the guards
  std::vector<Region> guards;
  std::vector<Loops> parents;
  const System valid = declaration.standings().bounds();
  for (const Case& move : cases) {
    auto line = as_line(move, here, valid);
    if (line && !line->guard.empty() && !bits.contains(line->guard) && guards.size() < kMovable) {
      bits[line->guard] = u64{1} << guards.size();
      guards.emplace_back(std::vector{Case{line->guard, {}}}, max.size());
    }
    if (line && (line->guard.empty() || bits.contains(line->guard))) {
      line->move.guard = line->guard.empty() ? 0 : bits[line->guard];
      moves.insert(line->move);
    } else {
      std::ranges::move(backward(move, here), std::back_inserter(parents));
    }
  }
  LineGame game({moves.begin(), moves.end()});
  if (guards.empty() && parents.empty() && !declaration.standings().any()) return game;
  game.terrain = std::make_shared<DeclaredTerrain>(declaration, max, ending, std::move(guards),
                                                   std::move(parents));
  game.axes.resize(max.size());
  std::iota(game.axes.begin(), game.axes.end(), 0);
  return game;
}

}  // namespace

std::optional<LineGame> lines_of(const Declaration& declaration, const Position& max,
                                 Ending ending) {
  try {
    const System here = within(max) + declaration.standings().bounds();
    std::vector<Case> cases = declaration.cases();
    std::erase_if(cases, [&](const Case& move) { return !may_hold(move.conditions + here); });
    if (!std::ranges::all_of(cases, [&](const Case& move) { return goes_down(move, here); }))
      return std::nullopt;
    return sort_out(declaration, cases, here, max, ending);
  } catch (const TooLarge&) {
    return std::nullopt;
  }
}

}  // namespace retronim::moves
