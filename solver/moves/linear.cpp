#include "solver/moves/linear.hpp"

#include <algorithm>
#include <numeric>

namespace retronim::moves {
namespace {

constexpr size_t kSpare = kVariables - 1;
constexpr size_t kMostDerived = 1024;  // in one elimination; leaving some out only weakens it

constexpr double kFormsASecond = 3e6;
thread_local u64 forms_left = kHuge;

std::optional<Form> combined(const Form& left, i64 left_factor, const Form& right,
                             i64 right_factor) {
  bool fits = true;
  const auto sum = [&](i64 a, i64 b, unsigned bits) {
    const i128 exact = i128{a} * left_factor + i128{b} * right_factor;
    fits &= exact < i128{1} << bits && -exact < i128{1} << bits;
    return static_cast<i64>(exact);
  };
  Form result{.constant = sum(left.constant, right.constant, 62)};
  for (size_t i = 0; i < kVariables; ++i) {
    if ((left.by[i] | right.by[i]) != 0) result.by[i] = sum(left.by[i], right.by[i], 31);
  }
  return fits ? std::optional(result) : std::nullopt;
}

Form required(const std::optional<Form>& form) { return form ? *form : throw TooLarge(); }

// Leaves only `kept`, taking the cheapest variable first. Returns false if there is no solution.
bool project(System& system, size_t kept) {
  while (tidy(system)) {
    std::optional<std::pair<i64, size_t>> cheapest;
    for (size_t variable = 0; variable < kVariables; ++variable) {
      i64 lower = 0;
      i64 upper = 0;
      for (const Form& form : system) {
        lower += form.by[variable] > 0 ? 1 : 0;
        upper += form.by[variable] < 0 ? 1 : 0;
      }
      const std::pair growth(lower * upper - lower - upper, variable);
      if (variable != kept && lower + upper > 0)
        cheapest = std::min(cheapest.value_or(growth), growth);
    }
    if (!cheapest) return true;
    system = without(system, cheapest->second);
  }
  return false;
}

}  // namespace

Form operator+(const Form& left, const Form& right) {
  return required(combined(left, 1, right, 1));
}
Form operator-(const Form& left, const Form& right) {
  return required(combined(left, 1, right, -1));
}
Form operator*(const Form& form, i64 factor) { return required(combined(form, factor, form, 0)); }

Form Form::with(size_t which, const Form& value) const {
  Form rest = *this;
  return required(combined(rest, 1, value, std::exchange(rest.by[which], 0)));
}

Patience::Patience(double seconds) { forms_left = static_cast<u64>(seconds * kFormsASecond); }
Patience::~Patience() { forms_left = kHuge; }

System operator+(System left, const System& right) {
  left.insert(left.end(), right.begin(), right.end());
  return left;
}

bool tidy(System& system) {
  forms_left = system.size() < forms_left ? forms_left - system.size() : throw TooLarge();
  for (Form& form : system) {
    i64 factor = 0;
    for (const i64 coefficient : form.by)
      factor = coefficient == 0 ? factor : std::gcd(factor, coefficient);
    if (factor == 0 && form.constant < 0) return false;
    if (factor < 2) continue;
    for (i64& coefficient : form.by) coefficient /= factor;
    form.constant = divide_down(form.constant, factor);
  }
  std::erase_if(system, std::mem_fn(&Form::is_constant));
  std::ranges::sort(system);
  system.erase(std::ranges::unique(system, {}, &Form::by).begin(), system.end());
  return std::ranges::none_of(system, [&](const Form& form) {
    const Form opposite = form * -1;
    const auto other = std::ranges::lower_bound(system, opposite.by, {}, &Form::by);
    return other != system.end() && other->by == opposite.by && other->constant < opposite.constant;
  });
}

bool mentions(const System& system, size_t variable) {
  return std::ranges::any_of(system, [&](const Form& form) { return form.by[variable] != 0; });
}

System without(const System& system, size_t variable) {
  System result;
  size_t derived = 0;
  for (const Form& lower : system) {
    if (lower.by[variable] == 0) result.push_back(lower);
    if (lower.by[variable] <= 0) continue;
    for (const Form& upper : system) {
      if (upper.by[variable] >= 0 || ++derived > kMostDerived) continue;
      if (const auto sum = combined(lower, -upper.by[variable], upper, lower.by[variable]))
        result.push_back(*sum);
    }
  }
  return result;
}

bool drops_exactly(const System& system, size_t variable) {
  const auto count = [&](auto test) {
    return static_cast<size_t>(
        std::ranges::count_if(system, test, [&](const Form& form) { return form.by[variable]; }));
  };
  const size_t pairs = count([](i64 by) { return by > 0; }) * count([](i64 by) { return by < 0; });
  const bool is_whole =
      count([](i64 by) { return by > 1; }) == 0 || count([](i64 by) { return by < -1; }) == 0;
  return is_whole &&
         without(system, variable).size() == pairs + count([](i64 by) { return by == 0; });
}

bool may_hold(System system) { return project(system, kVariables); }

bool implies(const System& system, const Form& bound) {
  return !may_hold(system + System{negation(bound)});
}

System shadow_of(System system, size_t end) {
  for (size_t variable = end; variable < kVariables; ++variable) {
    if (variable > end && !mentions(system, variable)) continue;
    system = without(system, variable);
    if (!tidy(system)) return {Form::number(-1)};
  }
  return system;
}

std::optional<Range> range_of(const System& system, const Form& form) {
  if (form.is_constant()) return Range{form.constant, form.constant};
  System bounds = system + System{form - Form::variable(kSpare), Form::variable(kSpare) - form};
  if (!project(bounds, kSpare)) return Range();
  if (bounds.size() != 2) return std::nullopt;
  return Range{-bounds[1].constant, bounds[0].constant};
}

std::optional<i64> fixed_value(const System& system, const Form& form) {
  const auto range = range_of(system, form);
  return range && range->size() == 1 ? std::optional(range->low) : std::nullopt;
}

std::vector<size_t> first_variables(size_t count) {
  std::vector<size_t> variables(count);
  std::iota(variables.begin(), variables.end(), 0);
  return variables;
}

Form sum_of(size_t coordinates) {
  Form sum;
  std::fill_n(sum.by.begin(), coordinates, 1);
  return sum;
}

System within(std::span<const u64> max) {
  System system;
  for (size_t i = 0; i < max.size(); ++i) {
    system.push_back(Form::variable(i));
    if (max[i] != kHuge)
      system.push_back(Form::number(static_cast<i64>(max[i])) - Form::variable(i));
  }
  return system;
}

}  // namespace retronim::moves
