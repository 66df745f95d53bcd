#include "solver/moves/declared_local_rules.hpp"

#include <atomic>
#include <map>
#include <numeric>
#include <set>

#include "solver/support/bits.hpp"

namespace retronim::moves {
namespace {

// The flags of a row: one for each guard, then this for "has a move", and then those of
// StatusRules.
constexpr unsigned kMovable = 60;

// Loops over the positions that reach a given target. The target becomes the given variables, and
// the position the unknown ones: "a, x, x for x if x < c" reaches (5,2,2) from each (5,b,c) with
// c > 2.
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

class DeclaredLocalRules : public LocalRules {
 public:
  DeclaredLocalRules(const Declaration& declaration, const Position& bounds, Ending ending,
                     std::vector<Region> guards, std::vector<Loops> parents)
      : declaration_(declaration),
        statuses_(declaration.statuses()),
        finds_ends_(ending.is_won()),
        guards_(std::move(guards)),
        parents_(std::move(parents)) {
    max = bounds;
    leaves_out = statuses_.valid.has_value();
    has_other_moves = !parents_.empty();
    if (has_other_moves) options = declaration.mean_options(max);
  }

  void cut(PositionView first, size_t axis, u64 end, std::vector<Stretch>& out) const override {
    thread_local RowCutter spare;
    RowCutter cutter = std::move(spare);
    if (statuses_.any()) statuses_.mark(first, axis, end, cutter);
    for (unsigned i = 0; i < guards_.size(); ++i)
      guards_[i].along(first, axis, end, cutter.raise(i));
    if (finds_ends_) declaration_.find_movable(first, axis, end, max, cutter.raise(kMovable));
    out.clear();
    cutter.cut(first[axis], end, [&](u64 from, u64 to, u64 flags) {
      PositionStatus status = statuses_.of_flags(flags, first, axis, from);
      if (status == PositionStatus::Playing && finds_ends_ && (flags >> kMovable & 1) == 0)
        status = PositionStatus::Won;
      const u64 guards = status == PositionStatus::Playing ? flags & low_bits(kMovable) : 0;
      if (!out.empty() && out.back().status == status && out.back().guards == guards)
        out.pop_back();
      out.push_back({to, guards, status});
    });
    spare = std::move(cutter);
  }

  // The innermost loop steps through the positions evenly, and so through their indices.
  void mark_parents(PositionView position, const ParentMarks& marks) const override {
    Assignment values;
    std::ranges::copy(position, &values[kFirstTarget]);
    const bool is_part = marks.high - marks.low <= max[marks.axis];
    for (const Loops& loops : parents_) {
      const u64 stride = marks.first + marks.index_of([&](size_t i) {
        return static_cast<u64>(loops.steps()[i]);
      });
      loops.for_each_progression(values, [&](u64 count) {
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
  static u64 clip(const Loops& loops, const Assignment& values, const ParentMarks& marks,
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

  // Neighbours are marked a word at a time. Most are marked already, and then nothing is written.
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
  const StatusRules& statuses_;
  bool finds_ends_;
  std::vector<Region> guards_;
  std::vector<Loops> parents_;
};

}  // namespace

LineGame line_game_of(Lines found, const Declaration* declaration, const Position& max,
                      Ending ending) {
  LineGame game = std::vector<LineMove>();
  std::set<size_t> others(found.others.begin(), found.others.end());
  std::map<System, u64> bits = {{System(), 0}};  // of the guards
  std::vector<Region> guards;
  for (GuardedLine& line : found.lines) {
    if (!bits.contains(line.guard) && guards.size() < kMovable) {
      bits[line.guard] = u64{1} << guards.size();
      guards.emplace_back(std::vector{Case{line.guard, {}}}, max.size());
    }
    if (const auto bit = bits.find(line.guard); bit != bits.end()) {
      game.moves.emplace_back(std::move(line.move)).guard = bit->second;
    } else {
      others.insert(line.source);  // no flag is left for its guard
    }
  }
  std::ranges::sort(game.moves);
  game.moves.erase(std::unique(game.moves.begin(), game.moves.end()), game.moves.end());
  if (guards.empty() && others.empty() && (!declaration || !declaration->statuses().any()))
    return game;

  const System here = within(max) + declaration->statuses().bounds();
  std::vector<Loops> parents;
  for (const size_t source : others)
    std::ranges::move(backward(declaration->cases()[source], here), std::back_inserter(parents));
  game.local_rules = std::make_shared<DeclaredLocalRules>(*declaration, max, ending,
                                                          std::move(guards), std::move(parents));
  game.axes.resize(max.size());
  std::iota(game.axes.begin(), game.axes.end(), 0);
  return game;
}

}  // namespace retronim::moves
