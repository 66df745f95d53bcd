#include "solver/moves/status_rules.hpp"

#include "solver/support/errors.hpp"

namespace retronim::moves {
namespace {

// With more cases than this, it is quicker to try each position of a row.
constexpr size_t kManyCases = 128;

}  // namespace

Test Test::of(const Statement& condition, size_t coordinates) {
  Test test{
      .holds = [condition](PositionView position) { return condition.holds(position); },
      .statement = condition,
      .cases = condition.obstacle() != nullptr ? std::nullopt : cases_of(condition, coordinates)};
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

System StatusRules::bounds() const {
  if (!valid || !valid->cases || valid->cases->size() != 1) return {};
  const Case& only = valid->cases->front();
  return only.unknowns().empty() ? only.conditions : System();
}

}  // namespace retronim::moves
