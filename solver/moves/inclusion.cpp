#include "solver/moves/inclusion.hpp"

#include <algorithm>
#include <numeric>

#include "solver/support/bits.hpp"

namespace retronim::moves {
namespace {

// Sets of variables are bits.
static_assert(kVariables <= 64);
constexpr u64 kUnknowns = low_bits(kFirstTarget) & ~low_bits(kFirstUnknown);

u64 variables_in(const Form& form) {
  u64 variables = 0;
  for (size_t i = 0; i < kVariables; ++i) variables |= u64{form.by[i] != 0} << i;
  return variables;
}

u64 variables_in(std::span<const Form> forms) {
  u64 variables = 0;
  for (const Form& form : forms) variables |= variables_in(form);
  return variables;
}

bool plainly_follows(const System& facts, const Form& bound) {
  if (bound.is_constant()) return bound.constant >= 0;
  return std::ranges::any_of(facts, [&](const Form& fact) {
    return fact.constant <= bound.constant && fact.by == bound.by;
  });
}

// The unknowns are numbered by what is said of each, and no longer by their order in the text. So
// "a % 5 == 1 and b % 5 == 1" is the very same case after a and b are exchanged.
void renumber_unknowns(Case& whole) {
  std::vector<std::pair<System, size_t>> roles;
  for (const size_t unknown : whole.unknowns()) {
    System role;
    for (Form form : whole.conditions) {
      const i64 factor = form.by[unknown];
      std::fill(&form.by[kFirstUnknown], &form.by[kFirstTarget], 0);
      form.by[kFirstUnknown] = factor;
      if (factor != 0) role.push_back(form);
    }
    std::ranges::sort(role);
    roles.emplace_back(std::move(role), unknown);
  }
  if (roles.empty()) return;
  std::ranges::sort(roles);
  for (Form& form : whole.conditions) {
    const Form before = form;
    for (size_t i = 0; i < kFirstTarget - kFirstUnknown; ++i)
      form.by[kFirstUnknown + i] = i < roles.size() ? before.by[roles[i].second] : 0;
  }
}

Case in_amounts(Case move) {
  for (size_t i = 0; i < move.results.size(); ++i)
    move.results[i] = Form::variable(i) - move.results[i];
  for (size_t i = 0; i < move.results.size(); ++i) {
    if (move.results[i].is_constant()) continue;
    const Form amount = Form::variable(taken_from(i));
    const Form zero = std::exchange(move.results[i], amount) - amount;
    size_t name = kFirstUnknown;
    while (name < kFirstTarget && std::abs(zero.by[name]) != 1) ++name;
    if (name == kFirstTarget) {
      move.conditions = std::move(move.conditions) + System{zero, zero * -1};
      continue;
    }
    // A multiple of `zero` changes no value, and takes the name out.
    for (System* forms : {&move.conditions, &move.results}) {
      for (Form& form : *forms) {
        if (form.by[name] != 0) form = form - zero * (form.by[name] * zero.by[name]);
      }
    }
  }
  renumber_unknowns(move);
  if (!tidy(move.conditions)) move.conditions = {Form::number(-1)};
  return move;
}

// The condition that tells most about an unknown, of those that have no other of the `open` ones.
// One of a pair is best, as in 0 <= a - 5q <= 4.
const Form* defining_condition(const System& conditions, u64 open) {
  const Form* found = nullptr;
  for (const Form& form : conditions) {
    if (!std::has_single_bit(variables_in(form) & open)) continue;
    if (std::ranges::count(conditions, (form * -1).by, &Form::by) > 0) return &form;
    found = &form;
  }
  return found;
}

// What must hold for a move that takes those amounts to belong to `whole`. Nothing if it cannot.
//
// It is enough that some value of each unknown will do, so we may choose one: the last that a
// condition allows, such as q = a // 5 for a - 5q >= 0. That choice joins the facts.
std::optional<System> demands_of(const Case& whole, std::span<const Form> amounts, System& facts) {
  System demands;
  std::vector<Form> values(kVariables);
  for (size_t i = 0; i < kFirstUnknown; ++i) values[i] = Form::variable(i);
  for (size_t i = 0; i < amounts.size(); ++i) {
    values[taken_from(i)] = amounts[i];
    if (!whole.results[i].is_constant()) continue;
    const Form excess = amounts[i] - whole.results[i];
    if (excess != Form()) demands = std::move(demands) + System{excess, excess * -1};
  }
  const auto evaluate = [&](const Form& form) {
    Form sum = Form::number(form.constant);
    for (u64 left = variables_in(form); left != 0; left &= left - 1)
      sum = sum + values[lowest_bit_index(left)] * form.by[lowest_bit_index(left)];
    return sum;
  };
  for (u64 open = variables_in(whole.conditions) & kUnknowns; open != 0;) {
    const Form* condition = defining_condition(whole.conditions, open);
    const size_t spare =
        lowest_bit_index(~(variables_in(facts) | variables_in(amounts) | low_bits(kFirstUnknown)));
    if (condition == nullptr || spare >= kVariables) return std::nullopt;
    const size_t unknown = lowest_bit_index(variables_in(*condition) & open);
    values[unknown] = Form::variable(spare);
    const Form slack = evaluate(*condition);
    facts.push_back(slack);
    facts.push_back(Form::number(std::abs(condition->by[unknown]) - 1) - slack);
    open &= ~(u64{1} << unknown);
  }
  for (const Form& form : whole.conditions) demands.push_back(evaluate(form));
  return demands;
}

bool plainly_differ(std::span<const Form> amounts, std::span<const Form> others) {
  return !std::ranges::equal(amounts, others, [](const Form& one, const Form& other) {
    return one.constant == other.constant || !one.is_constant() || !other.is_constant();
  });
}

}  // namespace

bool is_possible(const System& facts, System more) {
  std::erase_if(more, [&](const Form& form) { return plainly_follows(facts, form); });
  if (more.empty()) return true;
  std::vector<u64> unused;  // the variables of each fact that has not joined `more`
  for (const Form& fact : facts) unused.push_back(variables_in(fact));
  for (u64 reached = variables_in(more), before = 0; std::exchange(before, reached) != reached;) {
    for (size_t i = 0; i < facts.size(); ++i) {
      if ((unused[i] & reached) == 0) continue;
      reached |= std::exchange(unused[i], 0);
      more.push_back(facts[i]);
    }
  }
  if (!may_hold(more)) return false;

  // Elimination can miss that a = 2p and a = 2q + 1 clash. Solving for a shows it.
  const auto has_factor = [](const Form& form) { return std::ranges::max(form.by) > 1; };
  if (std::ranges::none_of(more, has_factor)) return true;
  try {
    return std::ranges::any_of(solve_equations({more, {}}, 0, kVariables), may_hold,
                               &Case::conditions);
  } catch (const TooLarge&) {
    return true;
  }
}

bool follows(const System& facts, const Form& bound) {
  return plainly_follows(facts, bound) || !is_possible(facts, {negation(bound)});
}

CaseUnion::CaseUnion(std::span<const Case> cases, u64 patience)
    : ascending_(cases.size()), patience_(static_cast<i64>(patience * (cases.size() + 16))) {
  for (const Case& each : cases) cases_.push_back(in_amounts(each));
  std::iota(ascending_.begin(), ascending_.end(), 0);
  std::ranges::sort(ascending_, {}, [&](size_t i) -> const Case& { return cases_[i]; });
}

bool CaseUnion::includes(const Case& part, const System& here) {
  const Case asked = in_amounts(part);
  if (std::ranges::binary_search(ascending_, asked, {},
                                 [&](size_t i) -> const Case& { return cases_[i]; }))
    return true;
  System facts = asked.conditions;
  for (size_t i = 0; i < asked.results.size(); ++i)
    facts.push_back(Form::variable(i) - asked.results[i]);
  if (!is_possible(here, facts)) return true;

  // Those that change the same heaps go first, since they leave the fewest pieces.
  std::vector<const Case*> others;
  for (const Case& other : cases_) {
    if (!plainly_differ(asked.results, other.results)) others.push_back(&other);
  }
  std::ranges::stable_partition(others,
                                [&](const Case* other) { return other->results == asked.results; });
  return covers(facts + here, asked.results, others);
}

// The first case that meets the piece takes its share. What breaks one of its conditions is left to
// the cases after it.
bool CaseUnion::covers(const System& facts, std::span<const Form> amounts,
                       std::span<const Case* const> rest) {
  for (size_t i = 0; i < rest.size() && patience_ > 0; ++i) {
    --patience_;
    System known = facts;
    const auto demands = demands_of(*rest[i], amounts, known);
    if (!demands || !is_possible(known, *demands)) continue;
    for (const Form& demand : *demands) {
      --patience_;
      if (follows(known, demand)) continue;
      if (!covers(known + System{negation(demand)}, amounts, rest.subspan(i + 1))) return false;
      known.push_back(demand);
    }
    return true;
  }
  return false;
}

}  // namespace retronim::moves
