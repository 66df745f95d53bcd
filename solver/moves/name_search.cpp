#include "solver/moves/name_search.hpp"

namespace retronim::moves {
namespace {

constexpr i64 kEndless = i64{1} << 62;
constexpr i128 kFewToTry = 16;

}  // namespace

// Gives each step a range that holds all its values. Returns false if those grow too large.
bool NameSearch::evaluate(const language::Program& program, const Range* variables,
                          std::vector<Range>& values) {
  using language::Op;
  constexpr i128 kLargest = i128{1} << 120;
  values.resize(program.steps.size());
  for (size_t i = 0; i < values.size(); ++i) {
    const language::Step& step = program.steps[i];
    const Range a = values[step.left];
    const Range b = values[step.right];
    Range& out = values[i];
    const bool is_logic = step.op == Op::And || step.op == Op::Or || step.op == Op::Not;
    switch (step.obstacle && !is_logic ? Op::Unknown : step.op) {
      case Op::Number: out = {step.number, step.number}; break;
      case Op::Variable: out = variables[step.number]; break;
      case Op::Add: out = {a.low + b.low, a.high + b.high}; break;
      case Op::Subtract: out = {a.low - b.high, a.high - b.low}; break;
      case Op::Times:
        if (__builtin_mul_overflow(a.low, b.low, &out.low) ||
            __builtin_mul_overflow(a.high, b.low, &out.high))
          return false;
        if (b.low < 0) std::swap(out.low, out.high);
        break;
      case Op::Divide: out = {divide_down(a.low, b.low), divide_down(a.high, b.low)}; break;
      case Op::Modulo: {
        const i128 whole = divide_down(a.low, b.low) * b.low;
        out = a.high - whole < b.low ? Range{a.low - whole, a.high - whole} : Range{0, b.low - 1};
        break;
      }
      case Op::Min:
      case Op::And: out = {std::min(a.low, b.low), std::min(a.high, b.high)}; break;
      case Op::Max:
      case Op::Or: out = {std::max(a.low, b.low), std::max(a.high, b.high)}; break;
      case Op::Abs: out = {std::max({i128{0}, a.low, -a.high}), std::max(-a.low, a.high)}; break;
      case Op::Choose: {
        const Range test = values[step.test];
        out = test.low == 1    ? a
              : test.high == 0 ? b
                               : Range{std::min(a.low, b.low), std::max(a.high, b.high)};
        break;
      }
      case Op::AtLeast: out = {a.low >= b.high, a.high >= b.low}; break;
      case Op::Equal:
        out = {a.low == b.high && a.high == b.low, a.low <= b.high && b.low <= a.high};
        break;
      case Op::Not: out = {1 - a.high, 1 - a.low}; break;
      default: out = {0, 1};  // a condition that may or may not hold, or a part of one
    }
    if (out.low < -kLargest || out.high > kLargest) return false;
  }
  return true;
}

// 0..0 if the ranges never make a move, 1..1 if they always do, and else 0..1.
NameSearch::Range NameSearch::verdict(const Ranges& ranges, std::vector<Range>& values) const {
  if (!evaluate(move_.program(), ranges.data(), values)) return {0, 1};
  Range holds = values[move_.test()];
  std::array<Range, kMaxHeaps> target;
  auto* entry = target.begin();
  for (const u32 step : move_.target()) {
    const auto [low, high] = values[step];
    if (high < 0) return {0, 0};
    if (low < 0) holds.low = 0;
    *entry++ = {std::max<i128>(0, low), high};
  }
  if (valid_ == nullptr || holds.high == 0) return holds;
  if (!evaluate(valid_->program(), target.data(), values)) return {0, 1};
  return {std::min(holds.low, values[valid_->test()].low), values[valid_->test()].high};
}

// Cuts off the top of each name's range where that makes no move, for as long as it helps. One cut
// may allow the next, as in 2 * j <= k + a and k <= j.
NameSearch::NameSearch(const Statement& move, const Statement* valid, std::span<const u64> max)
    : move_(move), valid_(valid) {
  for (size_t i = 0; i < move.target().size(); ++i) widest_[i] = {0, max[max.size() > 1 ? i : 0]};
  const std::span names = std::span(widest_).subspan(kFirstName, move.names().size());
  std::ranges::fill(names, Range{0, kEndless});
  std::vector<Range> values;
  bool has_cut = true;
  for (int round = 0; round < 256 && std::exchange(has_cut, false); ++round) {
    for (Range& name : names) {
      const i128 last = last_passing(static_cast<u64>(name.high) + 1, [&](u64 low) {
        name.low = low;
        return verdict(widest_, values).high == 1;
      });
      has_cut |= last < name.high;
      name = {0, last};
    }
  }
  is_bounded_ =
      std::ranges::all_of(names, [](const Range& name) { return name.high < kEndless / 16; });
}

struct NameSearch::Walk {
  const NameSearch& search;
  FunctionRef<void(const i64*)> visit;
  Ranges ranges;
  std::span<Range> names = std::span(ranges).subspan(kFirstName, search.move_.names().size());
  std::array<i64, kFirstName + kMostNames> variables{};
  std::vector<Range> values;

  void halve() {
    const Range holds = search.verdict(ranges, values);
    if (holds.high == 0) return;
    i128 count = 1;
    for (const Range& name : names)
      count = std::min(count * (name.high - name.low + 1), kFewToTry + 1);
    const bool is_linear = search.move_.program().obstacles.empty();
    if (holds.low == 1 || count <= (is_linear ? kFewToTry : 1)) return try_each(0);
    Range& widest = *std::ranges::max_element(
        names, {}, [](const Range& name) { return name.high - name.low; });
    const Range whole = widest;
    widest.high = (whole.low + whole.high) / 2;
    halve();
    widest = {widest.high + 1, whole.high};
    halve();
    widest = whole;
  }

  void try_each(size_t name) {
    if (name == names.size()) return visit(variables.data());
    i64& value = variables[kFirstName + name];
    for (value = static_cast<i64>(names[name].low); value <= names[name].high; ++value)
      try_each(name + 1);
  }
};

void NameSearch::for_each(PositionView position, FunctionRef<void(const i64*)> visit) const {
  Walk walk{*this, visit, widest_};
  for (size_t i = 0; i < position.size(); ++i) {
    walk.ranges[i] = {position[i], position[i]};
    walk.variables[i] = static_cast<i64>(position[i]);
  }
  walk.halve();
}

}  // namespace retronim::moves
