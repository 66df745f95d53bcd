#include "solver/moves/region.hpp"

namespace retronim::moves {

Region::Region(const std::vector<Case>& cases, size_t coordinates) {
  for (const Case& whole : cases) {
    Part part;
    System shadow = whole.conditions;
    for (const size_t unknown : whole.unknowns()) {
      if (!part.search && !drops_exactly(shadow, unknown))
        part.search.emplace(whole, whole.unknowns());
      shadow = without(shadow, unknown);
      if (!tidy(shadow)) shadow = {Form::number(-1)};
    }
    for (size_t axis = 0; axis < coordinates; ++axis) {
      std::vector<Bound>& bounds = part.bounds.emplace_back();
      for (const Form& form : shadow) bounds.emplace_back(form, axis);
    }
    parts_.push_back(std::move(part));
  }
}

void Region::along(PositionView first, size_t axis, u64 end, StretchSink emit) const {
  Assignment values;
  std::ranges::copy(first, values.begin());
  for (const Part& part : parts_) {
    auto low = static_cast<i64>(first[axis]);
    auto high = static_cast<i64>(end - 1);
    for (const Bound& bound : part.bounds[axis]) bound.narrow(values, low, high);
    if (low > high) continue;
    const auto has_solution = [&](u64 entry) {
      values[axis] = static_cast<i64>(entry);
      return !part.search->for_each_progression(values, [](u64 count) { return count == 0; });
    };
    const auto [from, to] = std::pair(static_cast<u64>(low), static_cast<u64>(high + 1));
    part.search ? for_each_stretch(from, to, has_solution, emit) : emit(from, to);
  }
}

void for_each_stretch(u64 from, u64 end, FunctionRef<bool(u64)> holds, StretchSink emit) {
  for (u64 to = from; from < end; from = ++to) {
    while (to < end && holds(to)) ++to;
    if (to > from) emit(from, to);
  }
}

}  // namespace retronim::moves
