// A case is a line if its target has one unknown, k, and the targets are p - first - k * step for
// k = 0, 1, .. from every position p. Take "x, b for x if x < a - 2 and b > 0":
//
//   turn it, so that the heap falls as x grows      -x, b          if -x < a - 2, -x >= 0, b > 0
//   count from a bound on x: x = k - (a - 3)        a - 3 - k, b   if k >= 0, k <= a - 3, b > 0
//   read off the line                               first = (3,0), step = (1,0)
//   k <= a - 3 says only that the target exists     so the line is a ray
//   what is said without k is the guard             b > 0
#include "solver/moves/lines_of.hpp"

#include "solver/moves/inclusion.hpp"

namespace retronim::moves {
namespace {

constexpr i64 kFewAmounts = 64;
constexpr u64 kPatienceForGuards = 32;

Form amount_of(const Case& move, size_t heap) { return Form::variable(heap) - move.results[heap]; }

class LineFinder {
 public:
  LineFinder(const Position& max, const System& valid)
      : heaps_(max.size()),
        valid_(valid),
        anywhere_(within(Position(heaps_, kHuge))),
        here_(within(max) + valid) {}

  Lines find(const std::vector<Case>& cases) const {
    Lines found;
    for (size_t source = 0; source < cases.size(); ++source) {
      const Case& move = cases[source];
      if (!is_possible(here_, move.conditions + move.results)) continue;
      if (!goes_down(move)) return {.rising = source};
      std::vector<GuardedLine> lines;
      if (!add_lines(move, lines)) {
        found.others.push_back(source);
        continue;
      }
      for (GuardedLine& line : lines) found.lines.emplace_back(std::move(line)).source = source;
    }
    drop_needless_guards(cases, found.lines);
    return found;
  }

 private:
  bool goes_down(const Case& move) const {
    const System facts = move.conditions + here_;
    Form total;
    for (size_t heap = 0; heap < heaps_; ++heap) {
      if (!follows(facts, amount_of(move, heap))) return false;
      total = total + amount_of(move, heap);
    }
    return follows(facts, total - Form::number(1));
  }

  // A case that is no line may be several: one for each of the few amounts that some heap can lose.
  bool add_lines(const Case& move, std::vector<GuardedLine>& lines) const {
    if (auto line = as_line(move)) {
      lines.push_back(*std::move(line));
      return lines.size() <= kMostCases;
    }
    const System facts = move.conditions + anywhere_;
    for (size_t heap = 0; heap < heaps_; ++heap) {
      const Form amount = amount_of(move, heap);
      const auto is_at_most = [&](i64 most) { return follows(facts, Form::number(most) - amount); };
      if (amount.is_constant() || !is_at_most(kFewAmounts)) continue;
      for (i64 exactly = 0; exactly <= kFewAmounts; ++exactly) {
        for (const Case& piece : taking(move, heap, exactly)) {
          if (is_possible(here_, piece.conditions) && !add_lines(piece, lines)) return false;
        }
        if (is_at_most(exactly)) break;
      }
      return true;
    }
    return false;
  }

  static std::vector<Case> taking(Case move, size_t heap, i64 amount) {
    const Form excess = amount_of(move, heap) - Form::number(amount);
    move.conditions = std::move(move.conditions) + System{excess, excess * -1};
    move.results[heap] = Form::variable(heap) - Form::number(amount);
    return solve_equations(std::move(move), kFirstUnknown, kFirstTarget);
  }

  std::optional<GuardedLine> as_line(Case move) const {
    const std::vector<size_t> unknowns = Case{move.results, {}}.unknowns();
    if (unknowns.empty()) return read_line(move, std::nullopt);
    if (unknowns.size() > 1) return std::nullopt;

    const size_t k = unknowns[0];
    const auto grows = [&](const Form& entry) { return entry.by[k] > 0; };
    if (std::ranges::any_of(move.results, grows)) move.substitute(k, Form::variable(k) * -1);
    if (std::ranges::any_of(move.results, grows)) return std::nullopt;

    // Of several lower bounds, only the one that always binds will give a line.
    for (const Form& bound : move.conditions) {
      if (bound.by[k] != 1) continue;
      Case counted = move;
      counted.substitute(k, Form::variable(k) - bound.with(k, {}));
      if (!tidy(counted.conditions)) return std::nullopt;
      if (auto line = read_line(counted, k)) return line;
    }
    return std::nullopt;
  }

  // The unknown k counts from 0. A single vector has none.
  std::optional<GuardedLine> read_line(const Case& move, std::optional<size_t> k) const {
    GuardedLine line{{Position(heaps_), Position(heaps_), k ? kHuge : 1}};
    System on_k;
    for (const Form& form : move.conditions)
      (k && form.by[*k] != 0 ? on_k : line.guard).push_back(form);

    // The guard may be what fixes the vector: "a, 0 if b == 1" takes (0,1).
    const System guarded = line.guard + here_;
    for (size_t heap = 0; heap < heaps_; ++heap) {
      Form amount = amount_of(move, heap);
      const i64 step = k ? std::exchange(amount.by[*k], 0) : 0;
      const auto first = fixed_value(guarded, amount);
      if (!first || *first < 0) return std::nullopt;
      line.move.first[heap] = static_cast<u64>(*first);
      line.move.step[heap] = static_cast<u64>(k ? step : *first);
    }
    if (total_of(line.move.first) == 0) return std::nullopt;

    // An engine stops by itself after `count` moves, and takes no target that is not a position.
    // Any further condition on k spoils the line, and any further one on the position is its guard.
    System given = here_ + has_target(line.move, k);
    for (const Form& form : on_k) {
      if (form.by[*k] != -1 || !form.with(*k, {}).is_constant()) continue;
      line.move.count = static_cast<u64>(std::max<i64>(0, form.constant + 1));
      given.push_back(form);
    }
    const System all_given = given + line.guard;
    if (!std::ranges::all_of(on_k, [&](const Form& form) { return follows(all_given, form); }))
      return std::nullopt;
    std::erase_if(line.guard, [&](const Form& form) { return follows(given, form); });
    return line;
  }

  // That move number k of the line leads to a position.
  System has_target(const LineMove& line, std::optional<size_t> k) const {
    const Form steps = k ? Form::variable(*k) : Form();
    System target;
    for (size_t heap = 0; heap < heaps_; ++heap) {
      target.push_back(Form::variable(heap) - form_of(line.first[heap]) -
                       steps * form_of(line.step[heap]).constant);
    }
    return target + at(valid_, target) + System{steps};
  }

  // Guards may come from the spelling alone. Wythoff's diagonal with "k <= min(a, b)" is one ray
  // where a <= b, and the same ray where b <= a.
  void drop_needless_guards(const std::vector<Case>& cases, std::vector<GuardedLine>& lines) const {
    const auto is_guarded = [](const GuardedLine& line) { return !line.guard.empty(); };
    if (std::ranges::none_of(lines, is_guarded)) return;
    CaseUnion all(cases, kPatienceForGuards);
    std::vector<Case> unguarded;
    for (GuardedLine& line : lines) {
      Case everywhere = subtracting(line.move);
      everywhere.conditions = everywhere.conditions + at(valid_, everywhere.results);
      if (is_guarded(line) && !all.includes(everywhere, here_)) continue;
      line.guard.clear();
      unguarded.push_back(std::move(everywhere));
    }
    CaseUnion plain(unguarded, kPatienceForGuards);
    std::erase_if(lines, [&](const GuardedLine& line) {
      return is_guarded(line) && plain.includes(cases[line.source], here_);
    });
  }

  size_t heaps_;
  const System& valid_;
  System anywhere_;  // no heap is negative
  System here_;      // the position is in the box, and valid
};

// Each line of the short form, on every choice of heaps.
std::vector<GuardedLine> on_any_heaps(const std::vector<GuardedLine>& lines) {
  std::vector<GuardedLine> all;
  for (GuardedLine line : lines) {
    assert(line.guard.empty());
    std::vector<std::pair<u64, u64>> entries;
    for (size_t i = 0; i < line.move.first.size(); ++i)
      entries.emplace_back(line.move.first[i], line.move.step[i]);
    std::ranges::sort(entries);
    do {
      for (size_t i = 0; i < entries.size(); ++i)
        std::tie(line.move.first[i], line.move.step[i]) = entries[i];
      all.push_back(line);
    } while (std::ranges::next_permutation(entries).found);
  }
  return all;
}

}  // namespace

Lines lines_of(const BoxMoves& moves, const Position& max, const System& valid) {
  if (!moves.on_any_heaps) return LineFinder(max, valid).find(moves.cases);
  // The first heaps stand for any, so they must be as large as any.
  Lines found = LineFinder(Position(max.size(), std::ranges::max(max)), valid).find(moves.cases);
  found.lines = on_any_heaps(found.lines);
  return found;
}

}  // namespace retronim::moves
