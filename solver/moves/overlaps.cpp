#include "solver/moves/overlaps.hpp"

#include "solver/moves/lattice.hpp"

namespace retronim::moves {
namespace {

constexpr size_t kMostPieces = 64;

// The unknowns of a second case are kept where a target would be.
constexpr size_t kSecond = kFirstTarget - kFirstUnknown;
constexpr size_t kEndOfSecond = kFirstTarget + kSecond;

Form renamed(Form form, size_t from, size_t to) {
  std::swap(form.by[from], form.by[to]);
  return form;
}

// When `other` reaches the target of `move`.
System meeting(const Case& move, Case other) {
  for (const size_t unknown : other.unknowns())
    other.substitute(unknown, Form::variable(unknown + kSecond));
  for (size_t i = 0; i < move.results.size(); ++i) {
    const Form difference = move.results[i] - other.results[i];
    other.conditions = other.conditions + System{difference, difference * -1};
  }
  return other.conditions;
}

bool has_repeats(const Case& move, const System& region) {
  const System twice = move.conditions + region + meeting(move, move);
  return std::ranges::any_of(move.unknowns(), [&](size_t unknown) {
    return !implies(twice, Form::variable(unknown) - Form::variable(unknown + kSecond));
  });
}

// The moves of `move` that fail the demands, as further cases. Each unknown of the demands must be
// a quotient, which has one value whether or not they hold, and so may become the move's own.
bool add_failing(Case move, System demands, const System& region, std::vector<Case>& pieces) {
  for (std::vector<size_t> open;
       !(open = Case{demands, {}}.variables(kFirstTarget, kEndOfSecond)).empty();) {
    const std::vector<Band> bands = bands_in(demands);
    size_t quotient = 0;
    const auto defining = std::ranges::find_if(bands, [&](const Band& band) {
      const auto own = Case{{band.form}, {}}.variables(kFirstTarget, kEndOfSecond);
      return own.size() == 1 && fixes(band, quotient = own[0]);
    });
    size_t spare = kFirstUnknown;
    while (spare < kFirstTarget && mentions(move.conditions, spare)) ++spare;
    if (defining == bands.end() || spare == kFirstTarget) return false;
    const Form remainder = renamed(defining->form, quotient, spare);
    move.conditions =
        move.conditions +
        System{remainder, Form::number(std::abs(remainder.by[spare]) - 1) - remainder};
    for (Form& demand : demands) demand = renamed(demand, quotient, spare);
  }
  for (const Form& demand : demands) {
    if (implies(move.conditions + region, demand)) continue;
    pieces.push_back({move.conditions + System{negation(demand)}, move.results});
    move.conditions.push_back(demand);
  }
  return pieces.size() <= kMostPieces;
}

}  // namespace

std::optional<std::vector<Case>> apart_from(const std::vector<Case>& earlier, const Case& move,
                                            const System& region) {
  if (has_repeats(move, region)) return std::nullopt;
  std::vector<Case> pieces = {move};
  for (const Case& other : earlier) {
    for (const Case& way :
         solve_equations({meeting(move, other), {}}, kFirstTarget, kEndOfSecond)) {
      for (const Case& piece : std::exchange(pieces, {})) {
        if (!may_hold(piece.conditions + region + way.conditions)) {
          pieces.push_back(piece);
        } else if (!add_failing(piece, way.conditions, region, pieces)) {
          return std::nullopt;
        }
      }
    }
  }
  return pieces;
}

}  // namespace retronim::moves
