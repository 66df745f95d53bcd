#include "solver/games/census.hpp"

#include "solver/moves/box_moves.hpp"
#include "solver/moves/status_rules.hpp"
#include "solver/spaces/sorted_box.hpp"
#include "solver/support/bits.hpp"
#include "solver/support/parallel.hpp"

namespace retronim {
namespace {

using moves::Form;

class Census {
 public:
  // The axes are those that the bounds or the tests speak of.
  Census(const moves::System& bounds, std::vector<size_t> axes,
         std::vector<const moves::Test*> tests, const Job& job)
      : loops_({bounds, {}}, axes), axes_(std::move(axes)), tests_(std::move(tests)), job_(job) {
    is_concave_ = tests_.empty() && std::ranges::all_of(bounds, [&](const Form& bound) {
                    return std::abs(bound.by[axes_.back()]) <= 1;
                  });
  }

  u128 count() const {
    moves::Assignment point{};
    if (loops_.depth() == 0) return 0;
    const moves::Range range = loops_.range(0, point);
    if (axes_.size() == 1 || (axes_.size() == 2 && is_concave_)) return count_from(0, point);
    std::mutex mutex;
    u128 all = 0;
    parallel_ranges(0, range.size(), range.size() / 1024 + 1, [&](u64 from, u64 to) {
      moves::Assignment own{};
      u128 part = 0;
      for (u64 i = from; i < to; ++i) {
        own[axes_[0]] = range.low + static_cast<i64>(i);
        part += count_from(1, own);
      }
      const std::scoped_lock lock(mutex);
      all += part;
    });
    return all;
  }

 private:
  u128 count_from(size_t depth, moves::Assignment& point) const {
    const moves::Range range = loops_.range(depth, point);
    if (range.size() == 0) return 0;
    if (depth + 1 == axes_.size()) return tests_.empty() ? range.size() : count_row(point, range);
    if (depth + 2 == axes_.size() && is_concave_) return sum_rows(range, point);
    job_.throw_if_stopped();
    u128 all = 0;
    for (i64& entry = point[axes_[depth]] = range.low; entry <= range.high; ++entry)
      all += count_from(depth + 1, point);
    return all;
  }

  // The length of a row is a concave function of the axis before it. Where it meets its chord in
  // one place, it is that straight line.
  u128 sum_rows(moves::Range range, moves::Assignment& point) const {
    const auto length = [&](i64 entry) -> i128 {
      point[axes_[axes_.size() - 2]] = entry;
      return loops_.range(axes_.size() - 1, point).size();
    };
    const i128 first = length(range.low);
    const i128 last = length(range.high);
    if (range.size() <= 2 ||
        (first > 0 && last > 0 &&
         (length(range.low + 1) - first) * (range.high - range.low) == last - first))
      return static_cast<u128>(first + last) * range.size() / 2;
    const i64 middle = range.low + (range.high - range.low) / 2;
    return sum_rows({range.low, middle}, point) + sum_rows({middle + 1, range.high}, point);
  }

  u64 count_row(const moves::Assignment& point, moves::Range range) const {
    job_.throw_if_stopped();
    Position first(point.begin(), point.begin() + std::ssize(axes_));
    first.back() = static_cast<u64>(range.low);
    const u64 end = first.back() + range.size();
    moves::RowCutter cutter;
    for (unsigned flag = 0; flag < tests_.size(); ++flag)
      tests_[flag]->along(first, first.size() - 1, end, cutter.raise(flag));
    u64 all = 0;
    cutter.cut(first.back(), end, [&](u64 from, u64 to, u64 flags) {
      all += flags == low_bits(tests_.size()) ? to - from : 0;
    });
    return all;
  }

  moves::Loops loops_;
  std::vector<size_t> axes_;
  std::vector<const moves::Test*> tests_;
  const Job& job_;
  bool is_concave_;
};

}  // namespace

u128 count_positions(std::span<const Game* const> games, const Position& max, bool sorted,
                     const Job& job) {
  moves::System bounds;
  std::vector<const moves::Test*> tests;
  for (const Game* game : games) {
    const moves::StatusRules* statuses = game->structure().statuses;
    if (statuses == nullptr || !statuses->valid) continue;
    bounds = bounds + statuses->hull();
    if (!statuses->valid->is_hull) tests.push_back(&*statuses->valid);
  }
  if (!tidy(bounds)) return 0;
  if (bounds.empty() && tests.empty())
    return exact_size(*make_box(max, {.sorted = sorted, .sparse = true}));
  for (size_t i = 1; sorted && i < max.size(); ++i)
    bounds.push_back(Form::variable(i) - Form::variable(i - 1));

  u128 others = 1;
  std::vector<size_t> axes;
  for (size_t i = 0; i < max.size(); ++i) {
    if (tests.empty() && !mentions(bounds, i)) {
      others *= u128{max[i]} + 1;
      continue;
    }
    axes.push_back(i);
    bounds = bounds + moves::System{Form::variable(i), moves::form_of(max[i]) - Form::variable(i)};
  }
  // The longest axes go last, where they cost nothing.
  if (tests.empty()) std::ranges::stable_sort(axes, {}, [&](size_t i) { return max[i]; });
  return others * Census(bounds, std::move(axes), std::move(tests), job).count();
}

}  // namespace retronim
