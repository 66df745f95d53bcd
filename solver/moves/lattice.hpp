// Directions among the whole points of a space, and coordinates that suit given forms.
//
// For the form a + b, Euclid's algorithm on the axes gives the basis (1,0), (-1,1). The first
// vector raises the form by 1 and the second leaves it alone, and every point is a sum of the two.
// A direction is kept as a Form with no constant.
#pragma once

#include "solver/moves/cases.hpp"

namespace retronim::moves {

// How much the form grows with a step in that direction. It may throw TooLarge, as all of these
// may.
i64 growth(const Form& form, const Form& direction);

// The bounds at a point that is `direction` further on.
System shifted(System bounds, const Form& direction);

struct Basis {
  // Each form in turn changes along one more of these than those before it, if it has to, and
  // rises along that one. No form changes along any from `moving` on.
  std::vector<Form> directions;
  size_t moving = 0;

  std::span<const Form> still() const { return std::span(directions).subspan(moving); }

  // The case in new variables: `variables[k]` now counts steps along direction k.
  Case rewrite(Case whole, std::span<const size_t> variables) const;
};

Basis basis_for(std::span<const Form> forms, std::span<const size_t> variables);

// The basis whose first variables are those forms, which must be part of some system of
// coordinates.
Basis coordinates_by(std::span<const Form> forms, std::span<const size_t> variables);

// A form that some conditions hold between 0 and `gap`, as they do a remainder.
struct Band {
  Form form;
  i64 gap;
};

// One for each pair of opposite conditions, the narrowest first.
std::vector<Band> bands_in(const System& conditions);

// Whether the band leaves that unknown at most one value, once all else is given.
inline bool fixes(const Band& band, size_t unknown) {
  return band.gap < std::abs(band.form.by[unknown]);
}

}  // namespace retronim::moves
