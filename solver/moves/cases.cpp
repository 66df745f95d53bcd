#include "solver/moves/cases.hpp"

#include <algorithm>

#include "solver/support/function_ref.hpp"

namespace retronim::moves {
namespace {

static_assert(kFirstName == kFirstUnknown);

constexpr i64 kFewValues = 64;
constexpr u64 kMostSteps = u64{1} << 18;

using language::Op;

// A case as far as it is known. The terms that are being read lie on top of its results.
struct Branch : Case {
  size_t next_unknown = kFirstUnknown;

  bool operator==(const Branch&) const = default;

  Form pop() {
    const Form top = results.back();
    results.pop_back();
    return top;
  }
};

using Branches = std::vector<Branch>;

class Splitter {
 public:
  // The coordinates are the first results of each branch if `of_results`, else the variables.
  Splitter(const Statement& statement, bool of_results)
      : program_(statement.program()), of_results_(of_results) {
    for (const language::Step& step : program_.steps) {
      divides_.push_back(step.op == Op::Divide || step.op == Op::Modulo ||
                         (step.has_operands() &&
                          (divides_[step.left] || divides_[step.right] || divides_[step.test])));
    }
  }

  // Puts the term on top of each branch.
  void push(u32 term, Branches& branches) {
    const language::Step& node = visit(term);
    if (branches.empty()) return;
    if (node.op == Op::Choose) {
      Branches others = branches;
      keep(node.test, true, branches);
      push(node.left, branches);
      keep(node.test, false, others);
      push(node.right, others);
      return join(branches, others);
    }
    if (!node.has_operands()) {
      const auto which = static_cast<size_t>(node.number);
      for (Branch& branch : branches) {
        branch.results.push_back(node.op == Op::Number ? Form::number(node.number)
                                 : of_results_         ? branch.results[which]
                                                       : Form::variable(which));
      }
      return;
    }
    push(node.left, branches);
    if (node.op != Op::Abs) push(node.right, branches);
    apply(node.op, branches);
  }

  // Keeps the parts of the branches in which the condition has that value. A comparison that is
  // not linear may have either.
  void keep(u32 condition, bool wanted, Branches& branches) {
    const language::Step& node = visit(condition);
    if (node.op == Op::Number && (node.number != 0) != wanted) branches.clear();
    if (node.op == Op::Number || branches.empty()) return;
    if (node.op == Op::Not) return keep(node.left, !wanted, branches);
    if (node.op != Op::And && node.op != Op::Or) {
      if (node.obstacle) return;
      if (!divides_[condition] && (is_extreme(node.left) || is_extreme(node.right)))
        return compare_extremes(node, wanted, branches);
      push(node.left, branches);
      push(node.right, branches);
      return compare(node.op, wanted, branches);
    }
    if ((node.op == Op::And) == wanted) {
      keep(node.left, wanted, branches);
      return keep(node.right, wanted, branches);
    }
    Branches others = branches;
    keep(node.left, wanted, branches);
    keep(node.right, wanted, others);
    join(branches, others);
  }

 private:
  const language::Step& visit(u32 step) {
    if (++steps_ > kMostSteps) throw TooLarge();
    return program_.steps[step];
  }

  bool is_extreme(u32 term) const {
    return program_.steps[term].op == Op::Min || program_.steps[term].op == Op::Max;
  }

  // To ask which of seven heaps is the least makes 64 cases, and a <= min(pos) needs only one.
  void compare_extremes(const language::Step& node, bool wanted, Branches& branches) {
    if (wanted) {
      order(node.left, node.right, false, branches);
      if (node.op == Op::Equal) order(node.right, node.left, false, branches);
      return;
    }
    Branches others = node.op == Op::Equal ? branches : Branches();
    order(node.right, node.left, true, branches);
    order(node.left, node.right, true, others);
    join(branches, others);
  }

  // Keeps the parts in which high >= low, or high > low.
  void order(u32 high, u32 low, bool is_strict, Branches& branches) {
    if (branches.empty()) return;
    if (!is_extreme(high) && !is_extreme(low)) {
      push(is_strict ? low : high, branches);
      push(is_strict ? high : low, branches);
      return compare(Op::AtLeast, !is_strict, branches);
    }
    const bool opens_high =
        visit(high).op == Op::Min || (is_extreme(high) && visit(low).op != Op::Max);
    const language::Step& opened = visit(opens_high ? high : low);
    const bool needs_both = (opened.op == Op::Min) == opens_high;
    const auto order_operand = [&](u32 operand, Branches& some) {
      order(opens_high ? operand : high, opens_high ? low : operand, is_strict, some);
    };
    const Branches before = needs_both ? Branches() : branches;
    order_operand(opened.left, branches);
    if (needs_both) return order_operand(opened.right, branches);
    if (branches == before) return;
    Branches others = before;
    order_operand(opened.right, others);
    if (others == before) branches.clear();
    join(branches, others);
  }

  void join(Branches& branches, const Branches& others) {
    for (const Branch& other : others) {
      if (std::ranges::find(branches, other) == branches.end()) add(branches, other, {});
    }
  }

  void add(Branches& branches, Branch branch, const System& conditions) {
    if (++steps_ > kMostSteps || branches.size() == kMostCases) throw TooLarge();
    branch.conditions = std::move(branch.conditions) + conditions;
    if (conditions.empty() || tidy(branch.conditions)) branches.push_back(std::move(branch));
  }

  [[gnu::noinline]] void apply(Op op, Branches& branches) {
    for (Branch& branch : std::exchange(branches, {})) {
      const Form right = op == Op::Abs ? branch.results.back() * -1 : branch.pop();
      const Form left = branch.pop();
      const auto yield = [&](const Form& value, const System& conditions) {
        Branch part = branch;
        part.results.push_back(value);
        add(branches, std::move(part), conditions);
      };
      if (op == Op::Add || op == Op::Subtract || op == Op::Times) {
        yield(op == Op::Add        ? left + right
              : op == Op::Subtract ? left - right
                                   : left * right.constant,
              {});
      } else if (op == Op::Divide || op == Op::Modulo) {
        if (branch.next_unknown == kFirstTarget) throw TooLarge();
        // The unknown stands only for what whole multiples leave, so that it has few values.
        Form quotient = Form::variable(branch.next_unknown++);
        for (size_t i = 0; i < kVariables; ++i) quotient.by[i] += left.by[i] / right.constant;
        const Form rest = left - quotient * right.constant;
        yield(op == Op::Divide ? quotient : rest, {rest, right - Form::number(1) - rest});
      } else {
        yield(op == Op::Min ? left : right, {right - left});
        yield(op == Op::Min ? right : left, {left - right});
      }
    }
  }

  [[gnu::noinline]] void compare(Op op, bool wanted, Branches& branches) {
    const Form one = Form::number(1);
    for (Branch& branch : std::exchange(branches, {})) {
      const Form right = branch.pop();
      const Form left = branch.pop();
      if (wanted) {
        add(branches, branch,
            op == Op::Equal ? System{left - right, right - left} : System{left - right});
        continue;
      }
      add(branches, branch, {right - left - one});
      if (op == Op::Equal) add(branches, branch, {left - right - one});
    }
  }

  const language::Program& program_;
  bool of_results_;
  std::vector<bool>
      divides_;  // of each step; such a term makes a new unknown each time that it is read
  u64 steps_ = 0;
};

struct Equation {
  Form form;  // it is from 0 to `gap`
  i64 gap;
  size_t variable;
};

std::optional<Equation> tightest_equation(const Case& whole, size_t first, size_t end) {
  const std::vector<size_t> variables = whole.variables(first, end);
  std::optional<Equation> best;
  for (const Form& form : whole.conditions) {
    const auto other = std::ranges::find(whole.conditions, (form * -1).by, &Form::by);
    const auto unit = std::ranges::find_if(variables, [&](size_t i) { return form.by[i] == 1; });
    if (other == whole.conditions.end() || unit == variables.end()) continue;
    const i64 gap = form.constant + other->constant;
    const auto involved =
        std::ranges::count_if(variables, [&](size_t i) { return form.by[i] != 0; });
    const bool helps = gap == 0 || (gap < kFewValues && involved > 1);
    if (helps && (!best || gap < best->gap)) best = {form, gap, *unit};
  }
  return best;
}

}  // namespace

std::vector<size_t> Case::variables(size_t first, size_t end) const {
  std::vector<size_t> found;
  for (size_t variable = first; variable < end; ++variable) {
    if (mentions(conditions, variable)) found.push_back(variable);
  }
  return found;
}

void Case::substitute(size_t variable, const Form& value) {
  for (Form& form : conditions) form = form.with(variable, value);
  for (Form& form : results) form = form.with(variable, value);
}

std::vector<Case> solve_equations(Case whole, size_t first, size_t end) {
  std::vector<Case> solved;
  for (std::vector<Case> open = {std::move(whole)}; !open.empty();) {
    Case next = std::move(open.back());
    open.pop_back();
    if (!tidy(next.conditions)) continue;
    const auto equation = tightest_equation(next, first, end);
    const bool has_room =
        equation && solved.size() + open.size() + static_cast<u64>(equation->gap) < 2 * kFewValues;
    if (!equation || (equation->gap > 0 && !has_room)) {
      solved.push_back(std::move(next));
      continue;
    }
    const Form rest = equation->form.with(equation->variable, {});
    for (i64 value = 0; value <= equation->gap; ++value)
      open.emplace_back(next).substitute(equation->variable, Form::number(value) - rest);
  }
  return solved;
}

std::optional<std::vector<Case>> cases_of(const Statement& statement, size_t coordinates,
                                          const Statement* of_target,
                                          std::optional<size_t> negative) {
  const size_t names = statement.names().size();
  Branches branches = {{{}, kFirstUnknown + names}};
  try {
    for (size_t name = kFirstName; name < kFirstName + names; ++name) {
      const Form value = Form::variable(name);
      branches[0].conditions.push_back(name == negative ? Form::number(-1) - value : value);
    }
    Splitter splitter(statement, false);
    splitter.keep(statement.test(), true, branches);
    for (const u32 entry : statement.target()) splitter.push(entry, branches);
    if (of_target != nullptr) Splitter(*of_target, true).keep(of_target->test(), true, branches);

    const System anywhere = within(Position(coordinates, kHuge));
    std::vector<Case> cases;
    for (Branch& branch : branches) {
      branch.conditions = branch.conditions + branch.results;
      for (size_t i = 0; i < names; ++i) branch.results.push_back(Form::variable(kFirstName + i));
      for (Case& solved : solve_equations(branch, kFirstUnknown, kFirstTarget)) {
        std::erase_if(solved.conditions,
                      [&](const Form& form) { return std::ranges::count(anywhere, form) > 0; });
        if (may_hold(solved.conditions + anywhere)) cases.push_back(std::move(solved));
      }
      if (cases.size() > kMostCases) return std::nullopt;
    }
    std::ranges::sort(cases);
    cases.erase(std::unique(cases.begin(), cases.end()), cases.end());
    return cases;
  } catch (const TooLarge&) {
    return std::nullopt;
  }
}

System at(const System& conditions, std::span<const Form> position) {
  System moved;
  for (const Form& form : conditions) {
    Form& sum = moved.emplace_back(Form::number(form.constant));
    for (size_t i = 0; i < position.size(); ++i) sum = sum + position[i] * form.by[i];
  }
  return moved;
}

Form rise_of(const Form& measure, const Case& move) {
  return at({measure}, move.results)[0] - measure;
}

}  // namespace retronim::moves
