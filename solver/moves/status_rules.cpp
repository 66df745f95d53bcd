#include "solver/moves/status_rules.hpp"

#include "solver/support/errors.hpp"

namespace retronim::moves {
namespace {

// With more cases than this, it is quicker to try each position of a row.
constexpr size_t kManyCases = 128;

// The bounds that all cases have in common, each as weak as the weakest.
System hull_of(const std::vector<Case>& cases) {
  System hull = cases.empty() ? System() : shadow_of(cases[0].conditions);
  for (const Case& each : cases) {
    const System shadow = shadow_of(each.conditions);
    std::erase_if(hull, [&](Form& bound) {
      const auto same = std::ranges::find(shadow, bound.by, &Form::by);
      if (same != shadow.end()) bound.constant = std::max(bound.constant, same->constant);
      return same == shadow.end();
    });
  }
  return hull;
}

}  // namespace

Test Test::of(const Statement& condition, size_t coordinates) {
  Test test{.holds = [condition](PositionView position) { return condition.holds(position); },
            .statement = condition,
            .cases = cases_of(condition, coordinates)};
  if (test.cases) test.hull = hull_of(*test.cases);
  if (condition.obstacle() != nullptr) test.cases.reset();
  test.is_hull = test.cases && test.cases->size() == 1 && test.cases->front().unknowns().empty();
  if (test.cases && test.cases->size() <= kManyCases) {
    test.along = std::bind_front(&Region::along, Region(*test.cases, coordinates));
    return test;
  }
  test.along = [condition](PositionView first, size_t axis, u64 end, StretchSink emit) {
    Position position(first.begin(), first.end());
    for_each_stretch(
        first[axis], end,
        [&](u64 entry) { return position[axis] = entry, condition.holds(position); }, emit);
  };
  return test;
}

Test Test::narrowed(std::optional<Test> other, const System& bounds, size_t coordinates) {
  Test test = other ? *std::move(other)
                    : Test{[](PositionView) { return true; },
                           [](PositionView first, size_t axis, u64 end, StretchSink emit) {
                             emit(first[axis], end);
                           },
                           std::nullopt,
                           std::vector<Case>(1),
                           System(),
                           true};
  const Case bounded{bounds, {}};
  test.holds = [inside = Loops(bounded, {}), holds = test.holds](PositionView position) {
    Assignment values;
    std::ranges::copy(position, values.begin());
    return inside.passes(values) && holds(position);
  };
  test.along = [inside = Region({bounded}, coordinates), along = test.along](
                   PositionView first, size_t axis, u64 end, StretchSink emit) {
    std::array<u64, kMaxHeaps> start;
    std::ranges::copy(first, start.begin());
    inside.along(first, axis, end, [&](u64 from, u64 to) {
      start[axis] = from;
      along({start.data(), first.size()}, axis, to, emit);
    });
  };
  test.hull = test.hull + bounds;
  for (size_t i = 0; test.cases && i < test.cases->size(); ++i)
    (*test.cases)[i].conditions = (*test.cases)[i].conditions + bounds;
  return test;
}

void RowCutter::cut(u64 from, u64 end, FunctionRef<void(u64, u64, u64)> visit) {
  std::ranges::sort(edges_);
  std::array<std::int16_t, 64> depths{};
  u64 flags = 0;
  for (const u64 edge : edges_) {
    if (edge >> 7 > from) visit(std::exchange(from, edge >> 7), edge >> 7, flags);
    const u64 flag = edge >> 1 & 63;
    const bool is_up = (edge & 1) != 0 ? ++depths[flag] > 0 : --depths[flag] > 0;
    flags = (flags & ~(u64{1} << flag)) | u64{is_up} << flag;
  }
  if (from < end) visit(from, end, 0);
  edges_.clear();
}

PositionStatus StatusRules::at(PositionView position) const {
  if (!includes(position)) return PositionStatus::Absent;
  const u64 is_lost = lost && lost->holds(position) ? 1 : 0;
  const u64 is_won = won && won->holds(position) ? 1 : 0;
  return of_flags(u64{1} << kValid | is_lost << kLost | is_won << kWon, position, 0, position[0]);
}

PositionStatus StatusRules::of_flags(u64 flags, PositionView row, size_t axis, u64 entry) const {
  if (valid && (flags >> kValid & 1) == 0) return PositionStatus::Absent;
  if (flags >> kLost < 3)
    return std::array{PositionStatus::Playing, PositionStatus::Lost,
                      PositionStatus::Won}[flags >> kLost];
  Position position(row.begin(), row.end());
  position[axis] = entry;
  throw UsageError("{}: at position {}: both `lost` and `won` hold", game,
                   format_position(position));
}

// A function may rely on being asked only about valid positions.
void StatusRules::mark(PositionView first, size_t axis, u64 end, RowCutter& cutter) const {
  std::array<u64, kMaxHeaps> copy;
  const std::span start(copy.data(), first.size());
  std::ranges::copy(first, start.begin());
  const auto mark_valid = [&](u64 from, u64 to) {
    start[axis] = from;
    if (valid) cutter.raise(kValid)(from, to);
    if (lost) lost->along(start, axis, to, cutter.raise(kLost));
    if (won) won->along(start, axis, to, cutter.raise(kWon));
  };
  valid ? valid->along(first, axis, end, mark_valid) : mark_valid(first[axis], end);
}

bool StatusRules::looks_at_each_entry() const {
  return std::ranges::any_of(std::array{&valid, &lost, &won}, [](const std::optional<Test>* given) {
    if (!given->has_value()) return false;
    const auto& cases = (*given)->cases;
    return !cases || cases->size() > kManyCases ||
           std::ranges::any_of(*cases, [](const Case& one) { return !one.unknowns().empty(); });
  });
}

void StatusRules::cut_row(PositionView first, size_t axis, u64 end, RowCutter& cutter,
                          FunctionRef<void(u64, u64, PositionStatus)> visit) const {
  mark(first, axis, end, cutter);
  cutter.cut(first[axis], end, [&](u64 from, u64 to, u64 flags) {
    visit(from, to, of_flags(flags, first, axis, from));
  });
}

}  // namespace retronim::moves
