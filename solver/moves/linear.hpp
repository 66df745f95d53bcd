// Linear inequalities over whole numbers, and what follows from them by Fourier and Motzkin.
//
// Eliminating a variable may let in points that were not there, but never loses one. So "there is
// no solution" and every bound are certain, and their opposites are not.
#pragma once

#include <array>
#include <optional>
#include <vector>

#include "solver/spaces/space.hpp"

namespace retronim::moves {

// The variables: a position, the unknowns of a move, its target, and a spare one.
inline constexpr size_t kFirstUnknown = kMaxHeaps;
inline constexpr size_t kFirstTarget = 2 * kMaxHeaps;
inline constexpr size_t kVariables = 3 * kMaxHeaps + 1;

// A coefficient has reached 2^31, or a constant 2^62.
struct TooLarge {};

struct Form {
  std::array<i64, kVariables> by{};
  i64 constant = 0;

  static Form number(i64 value) { return {.constant = value}; }
  static Form variable(size_t which) {
    Form form;
    form.by[which] = 1;
    return form;
  }

  bool is_constant() const { return by == Form().by; }

  // With `value` in the place of that variable.
  Form with(size_t which, const Form& value) const;

  auto operator<=>(const Form&) const = default;
};

// These throw TooLarge.
Form operator+(const Form& left, const Form& right);
Form operator-(const Form& left, const Form& right);
Form operator*(const Form& form, i64 factor);

// While one of these lives, the work on systems in its thread throws TooLarge after about so many
// seconds, since elimination can take exponential time. It counts forms, as a clock would make the
// plans of ranks and of runs differ.
class Patience {
 public:
  explicit Patience(double seconds);
  Patience(const Patience&) = delete;
  ~Patience();
};

// Each form is at least 0.
using System = std::vector<Form>;

System operator+(System left, const System& right);

// Divides out common factors, sorts, and keeps the tighter of parallel bounds. Returns false if
// there is plainly no solution.
bool tidy(System& system);

bool mentions(const System& system, size_t variable);
System without(const System& system, size_t variable);

// Whether without() lets in no point.
bool drops_exactly(const System& system, size_t variable);

// What the system says of the variables before `end`, by default the position, with all others
// eliminated.
System shadow_of(System system, size_t end = kFirstUnknown);

// The bound that holds just where this one fails.
inline Form negation(const Form& bound) { return Form::number(-1) - bound; }

// That the form is 0.
inline System equation(const Form& zero) { return {zero, zero * -1}; }

bool may_hold(System system);
bool implies(const System& system, const Form& bound);

// The values from `low` to `high`.
struct Range {
  i64 low = 0;
  i64 high = -1;

  u64 size() const { return low > high ? 0 : static_cast<u64>(high - low) + 1; }
};

// Bounds on the form wherever the system holds, if both can be shown.
std::optional<Range> range_of(const System& system, const Form& form);

// The one value that the form has wherever the system holds, if that can be shown.
std::optional<i64> fixed_value(const System& system, const Form& form);

// The variables 0, 1, .. of a position.
std::vector<size_t> first_variables(size_t count);

// The sum of those variables.
Form sum_of(size_t coordinates);

// 0 <= variable i <= max[i].
System within(std::span<const u64> max);

}  // namespace retronim::moves
