#include "solver/moves/unknowns.hpp"

#include "solver/moves/lattice.hpp"

namespace retronim::moves {

size_t unskew(Case& move, const std::vector<size_t>& variables, const Form& moved) {
  std::vector<Form> forms;
  for (const Band& band : bands_in(move.conditions)) {
    if (band.gap < kNarrowBand) forms.push_back(band.form);
  }
  const size_t narrow = basis_for(forms, variables).moving;
  forms.push_back(moved);
  move = basis_for(forms, variables).rewrite(std::move(move), variables);
  return narrow;
}

Loops loops_over(const Case& move) {
  Case upright = move;
  const std::vector<size_t> unknowns = move.unknowns();
  unskew(upright, unknowns);
  Loops loops(upright, unknowns);
  return loops.is_endless() ? throw TooLarge() : loops;
}

// Between a lower and an upper bound on an unknown lies a whole number, if it does as a fraction
// and either has the factor 1. The same goes for the two sides of a quotient's remainder.
Case without_idle_unknowns(Case move) {
  // In "a - j - k" only the sum counts, so that becomes one unknown and the other is idle.
  const std::vector<size_t> in_target = Case{move.results, {}}.unknowns();
  if (const Basis basis = basis_for(move.results, in_target); !basis.still().empty())
    move = basis.rewrite(std::move(move), in_target);
  for (const size_t unknown : move.unknowns()) {
    bool is_exact = !mentions(move.results, unknown);
    size_t pairs = 0;
    for (const Form& lower : move.conditions) {
      pairs += lower.by[unknown] == 0 ? 1U : 0U;
      for (const Form& upper : move.conditions) {
        if (!is_exact || lower.by[unknown] <= 0 || upper.by[unknown] >= 0) continue;
        const Form sum = lower + upper;
        is_exact = lower.by[unknown] == 1 || upper.by[unknown] == -1 ||
                   (sum.is_constant() && sum.constant + 1 >= lower.by[unknown]);
        ++pairs;
      }
    }
    if (!is_exact) continue;
    System rest = without(move.conditions, unknown);
    if (rest.size() != pairs) continue;  // some were too many or too large
    move.conditions = tidy(rest) ? std::move(rest) : System{Form::number(-1)};
  }
  return move;
}

}  // namespace retronim::moves
