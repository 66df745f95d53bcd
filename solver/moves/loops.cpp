#include "solver/moves/loops.hpp"

namespace retronim::moves {

SparseForm::SparseForm(const Form& form) : constant_(form.constant) {
  for (size_t variable = 0; variable < kVariables; ++variable) {
    if (form.by[variable] != 0) terms_.emplace_back(variable, form.by[variable]);
  }
}

std::vector<size_t> loop_order(const Case& solved, std::vector<size_t> variables) {
  std::vector<size_t> inner;
  for (size_t variable = kVariables; variable-- > 0;) {
    const auto is_fixed_by = [&](const Form& form) {
      const auto other = std::ranges::find(solved.conditions, (form * -1).by, &Form::by);
      return other != solved.conditions.end() &&
             form.constant + other->constant < form.by[variable] &&
             std::ranges::any_of(
                 variables, [&](size_t i) { return i != variable && std::abs(form.by[i]) > 1; });
    };
    if (std::ranges::count(variables, variable) == 0 ||
        std::ranges::none_of(solved.conditions, is_fixed_by))
      continue;
    std::erase(variables, variable);
    inner.push_back(variable);
  }
  variables.insert(variables.end(), inner.rbegin(), inner.rend());
  return variables;
}

Loops::Loops(const Case& solved, const std::vector<size_t>& unknowns) {
  for (const Form& form : solved.results) {
    results_.emplace_back(form);
    steps_.push_back(unknowns.empty() ? 0 : form.by[unknowns.back()]);
  }
  System system = solved.conditions;
  for (size_t i = unknowns.size(); i-- > 0;) {
    const size_t unknown = unknowns[i];
    Level& level = *levels_.insert(levels_.begin(), {unknown, {}});
    for (const Form& form : system) {
      if (form.by[unknown] != 0) level.bounds.emplace_back(form, unknown);
    }
    system = without(system, unknown);
    if (tidy(system)) continue;
    system = {Form::number(-1)};
    levels_.clear();
    break;
  }
  for (const Form& form : system) guards_.emplace_back(form);
}

bool Loops::is_endless() const {
  return std::ranges::any_of(levels_, [](const Level& level) {
    const auto lower =
        std::ranges::count_if(level.bounds, [](const Bound& bound) { return bound.by > 0; });
    return lower == 0 || lower == std::ssize(level.bounds);
  });
}

u64 most_points(const System& system, std::span<const u64> box, u64 patience) {
  Position max(box.begin(), box.end());
  for (const Form& bound : system) {
    for (size_t i = 0; i < max.size(); ++i) {
      if (bound.by[i] == -1 && bound.with(i, {}).is_constant() && bound.constant >= 0)
        max[i] = std::min(max[i], static_cast<u64>(bound.constant));
    }
  }
  const size_t last = max.size() - 1;
  u64 known = kHuge;
  for (u64 parts = 1;; parts += parts / 2 + 1) {
    // A block counts if each bound holds at its best corner.
    System coarse = system + within(max);
    u64 volume = 1;
    for (size_t i = 0; i < last; ++i) {
      const auto side = static_cast<i64>(divide_up(max[i] + 1, parts));
      volume *= static_cast<u64>(side);
      for (Form& form : coarse)
        form = form.with(i, Form::variable(i) * side + Form::number(form.by[i] > 0 ? side - 1 : 0));
    }
    u64 blocks = 0;
    u64 rows = 0;
    Assignment values;
    if (!Loops({coarse, {}}, first_variables(max.size()))
             .for_each_progression(values, [&](u64 count) {
               blocks += count;
               return ++rows <= patience;
             }))
      return known;
    known = std::min(known, saturating_mul(blocks, volume));
    if (volume == 1 || known == 0) return known;
  }
}

}  // namespace retronim::moves
