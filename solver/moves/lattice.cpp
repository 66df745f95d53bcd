#include "solver/moves/lattice.hpp"

#include <algorithm>

namespace retronim::moves {

i64 growth(const Form& form, const Form& direction) {
  i128 sum = 0;
  for (size_t i = 0; i < kVariables; ++i) sum += i128{form.by[i]} * direction.by[i];
  return sum >> 61 == 0 || sum >> 61 == -1 ? static_cast<i64>(sum) : throw TooLarge();
}

System shifted(System bounds, const Form& direction) {
  for (Form& bound : bounds) bound = bound + Form::number(growth(bound, direction));
  return bounds;
}

Case Basis::rewrite(Case whole, std::span<const size_t> variables) const {
  for (System* forms : {&whole.conditions, &whole.results}) {
    for (Form& form : *forms) {
      const Form before = form;
      for (const size_t variable : variables) form.by[variable] = 0;
      for (size_t k = 0; k < variables.size(); ++k)
        form = form + Form::variable(variables[k]) * growth(before, directions[k]);
    }
  }
  return whole;
}

Basis basis_for(std::span<const Form> forms, std::span<const size_t> variables) {
  Basis basis;
  for (const size_t variable : variables) basis.directions.push_back(Form::variable(variable));
  for (const Form& form : forms) {
    const std::span rest = std::span(basis.directions).subspan(basis.moving);
    const auto size = [&](const Form& direction) {
      return static_cast<u64>(std::abs(growth(form, direction))) - 1;  // 0 comes last
    };
    for (bool is_alone = rest.empty(); !is_alone;) {
      const auto least = std::ranges::min_element(rest, {}, size);
      const i64 by = growth(form, *least);
      if (by == 0) break;
      is_alone = true;
      for (Form& other : rest) {
        if (&other == &*least) continue;
        other = other - *least * (growth(form, other) / by);
        is_alone &= growth(form, other) == 0;
      }
      if (!is_alone) continue;
      if (by < 0) *least = *least * -1;
      std::rotate(rest.begin(), least, least + 1);
      ++basis.moving;
    }
  }
  return basis;
}

Basis coordinates_by(std::span<const Form> forms, std::span<const size_t> variables) {
  Basis basis = basis_for(forms, variables);
  for (size_t later = 0; later < forms.size(); ++later) {
    for (Form& direction : std::span(basis.directions).first(later))
      direction = direction - basis.directions[later] * growth(forms[later], direction);
  }
  return basis;
}

std::vector<Band> bands_in(const System& conditions) {
  std::vector<Band> bands;
  for (const Form& form : conditions) {
    const auto other = std::ranges::find(conditions, (form * -1).by, &Form::by);
    if (other != conditions.end() && other->by < form.by)
      bands.push_back({form, form.constant + other->constant});
  }
  std::ranges::stable_sort(bands, {}, &Band::gap);
  return bands;
}

}  // namespace retronim::moves
