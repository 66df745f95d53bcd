#include "tools/operations/plot/slice.hpp"

#include "solver/moves/status_rules.hpp"
#include "solver/spaces/box.hpp"
#include "solver/study/p_list.hpp"
#include "solver/study/scan.hpp"
#include "solver/support/errors.hpp"
#include "solver/support/text.hpp"

namespace retronim {

Slice::Slice(const Table& table, const View& view, size_t most_axes)
    : table_(table), sorted_(table.space().request().sorted) {
  const std::vector<std::string> names = table.space().coordinates();
  const Position max = bounds_of(table.space());
  const bool own_names =
      table.problem().game->rule_file() != nullptr || &table.whole().space() != &table.space();
  const auto given = view.fixed(names);
  for (size_t i = 0; i < names.size(); ++i) {
    if (!given[i] && free_.size() < most_axes) {
      ranges_.push_back(view.clip(free_.size(), {0, max[i]}));
      free_.push_back(i);
      axes_.push_back({own_names           ? names[i]
                       : names.size() == 1 ? "heap"
                                           : "heap " + names[i],
                       ranges_.back()});
      continue;
    }
    const u64 value = parse_number(given[i].value_or("0"), "--slice");
    if (value > max[i])
      throw UsageError("--slice: {} is above the bound {} of {}", value, max[i], names[i]);
    ranges_.push_back({value, value});
    fixed_.push_back(value);
    description_ += fmt::format(", {} = {}", names[i], value);
  }
  std::ranges::sort(fixed_);
}

Job Slice::beside(u64 held, const Job& job) const {
  // As in scan_table().
  const u64 one_reader =
      40 * (table_.sparse() != nullptr ? PList::kChunk : table_.layout().capacity());
  const u64 least = with_program(saturating_add(held, one_reader));
  job.reserve(least, "the picture");
  Job rest = job;
  rest.memory -= least - one_reader;
  return rest;
}

bool Slice::is_too_large() const {
  return table_.sparse() != nullptr &&
         saturating_mul(axes_[0].range.size(), axes_.size() > 1 ? axes_[1].range.size() : 1) >
             u64{1} << 24;
}

Position Slice::corner(u64 Interval::*end) const {
  Position position;
  for (const Interval& range : ranges_) position.push_back(range.*end);
  return position;
}

bool Slice::has_position(u64 x, u64 y) const {
  const moves::StatusRules* statuses = table_.problem().game->structure().statuses;
  if (statuses == nullptr || !statuses->valid) return true;
  Position first = corner(&Interval::low);
  first[free_[0]] = x;
  if (free_.size() > 1) first[free_[1]] = y;
  if (free_.size() < 3) return statuses->includes(first);
  bool found = false;
  statuses->valid->along(first, free_[2], axes_[2].range.high + 1, [&](u64, u64) { found = true; });
  return found;
}

void Slice::scan(Column column, const Job& job, FunctionRef<void(const Block&)> visit) const {
  const Space& space = table_.space();
  const Interval span{space.rank(corner(&Interval::low)), space.rank(corner(&Interval::high))};
  Columns columns;
  columns[column] = true;
  scan_table(
      table_, columns, job,
      [&](Interval chunk) { return chunk.low <= span.high && span.low <= chunk.high; }, visit);
}

void Slice::for_each_run(Column column, const Job& job,
                         FunctionRef<void(const SliceRun&)> visit) const {
  if (table_.sparse() != nullptr) return visit_sparse(job, visit);
  scan(column, job, [&](const Block& block) {
    sorted_ ? visit_sorted(block, block.values[column], visit)
            : visit_box(block, block.values[column], visit);
  });
}

void Slice::for_each_position(bool only_p, const Job& job, PositionSink visit) const {
  if (only_p) {
    return scan_p_positions(*listed_, where_, corner(&Interval::low), corner(&Interval::high), job,
                            [&](const PositionList& some) {
                              Position position;
                              Position entries;
                              for (u64 i = 0; i < some.size(); ++i) {
                                some.get(i, position);
                                offer(position, entries, visit);
                              }
                            });
  }
  if (table_.sparse() != nullptr) {
    return parallel_for(axes_[0].range.size(), [&](u64 i) {
      job.throw_if_stopped();
      for (u64 x = axes_[0].range.low + i, y = axes_[1].range.low; y <= axes_[1].range.high; ++y) {
        if (has_position(x, y)) visit(std::array{x, y});
      }
    });
  }
  scan(Column::Outcome, job, [&](const Block& block) {
    Position entries;
    std::vector<u32> chosen;
    choose_positions(block, nullptr, chosen);
    table_.space().for_each(block.first, chosen,
                            [&](Index, PositionView position) { offer(position, entries, visit); });
  });
}

void Slice::offer(PositionView position, Position& entries, PositionSink visit) const {
  const auto within = [](u64 entry, Interval range) {
    return range.low <= entry && entry <= range.high;
  };
  entries.clear();
  if (sorted_) {
    std::ranges::set_difference(position, fixed_, std::back_inserter(entries));
  } else if (std::ranges::equal(position, ranges_, within)) {
    for (const size_t axis : free_) entries.push_back(position[axis]);
  }
  do {
    if (std::ranges::equal(entries, axes_, within, {}, &Axis::range)) visit(entries);
  } while (sorted_ && entries.size() == axes_.size() &&
           std::ranges::next_permutation(entries).found);
}

// The outcomes of the slice alone are laid out, so the rest of the box costs nothing.
void Slice::visit_sparse(const Job& job, FunctionRef<void(const SliceRun&)> visit) const {
  const Interval x = axes_[0].range;
  const Interval y = axes_.size() > 1 ? axes_[1].range : Interval{0, 0};
  const Job rest = beside(x.size() * y.size(), job);
  Values values;
  auto* outcomes = values.reset_as<Outcome>(x.size() * y.size());
  parallel_ranges(0, values.size(), 1U << 16, [&](u64 from, u64 to) {
    job.throw_if_stopped();
    for (u64 i = from; i < to; ++i) {
      outcomes[i] = has_position(x.low + i / y.size(), y.low + i % y.size())
                        ? Outcome::N
                        : Outcome::NotAPosition;
    }
  });
  for_each_position(true, rest, [&](PositionView entries) {
    outcomes[(entries[0] - x.low) * y.size() + (entries.size() > 1 ? entries[1] - y.low : 0)] =
        Outcome::P;
  });
  if (axes_.size() == 1) return visit({x.low, 0, x.size(), values, 0});
  parallel_for(x.size(), [&](u64 i) { visit({x.low + i, y.low, y.size(), values, i * y.size()}); });
}

void Slice::visit_box(const Block& block, const Values& values,
                      FunctionRef<void(const SliceRun&)> visit) const {
  const size_t last = ranges_.size() - 1;
  table_.space().as<Box>()->for_each_row(
      block.first, block.size, [&](u64 offset, u64 length, PositionView start) {
        for (size_t i = 0; i < last; ++i) {
          if (start[i] < ranges_[i].low || start[i] > ranges_[i].high) return;
        }
        const u64 from = std::max(start[last], ranges_[last].low);
        const u64 end = std::min(start[last] + length, ranges_[last].high + 1);
        const auto entry = [&](size_t axis) {
          return free_[axis] == last ? from : start[free_[axis]];
        };
        if (from < end)
          visit({entry(0), free_.size() > 1 ? entry(1) : 0, end - from, values,
                 offset + from - start[last]});
      });
}

// A sorted position is on the slice if it has the fixed heaps. Its others may come in either order.
void Slice::visit_sorted(const Block& block, const Values& values,
                         FunctionRef<void(const SliceRun&)> visit) const {
  const auto within = [&](size_t axis, u64 heap) {
    return axis == axes_.size() ||
           (axes_[axis].range.low <= heap && heap <= axes_[axis].range.high);
  };
  Position others;
  table_.space().for_each(
      block.first, block.first + block.size, [&](Index index, PositionView position) {
        others.clear();
        std::ranges::set_difference(position, fixed_, std::back_inserter(others));
        if (others.size() != free_.size()) return;
        others.resize(2);
        const auto offer = [&](u64 x, u64 y) {
          if (within(0, x) && within(1, y)) visit({x, y, 1, values, index - block.first});
        };
        offer(others[0], others[1]);
        if (free_.size() == 2 && others[0] != others[1]) offer(others[1], others[0]);
      });
}

}  // namespace retronim
