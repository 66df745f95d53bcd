#include "tools/operations/plot/slice.hpp"

#include "solver/spaces/box.hpp"
#include "solver/study/scan.hpp"
#include "solver/support/errors.hpp"
#include "solver/support/text.hpp"

namespace retronim {

Slice::Slice(const Table& table, const View& view, size_t most_axes) : table_(table) {
  const std::vector<std::string> names = table.space().coordinates();
  std::vector<u64> max = table.space().request().max;
  max.resize(names.size(), max[0]);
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
  const u64 one_reader = 40 * table_.layout().capacity();  // as in scan_table()
  const u64 least = with_program(saturating_add(held, one_reader));
  job.reserve(least, "the picture");
  Job rest = job;
  rest.memory -= least - one_reader;
  return rest;
}

void Slice::scan(Column column, const Job& job, FunctionRef<void(const Block&)> visit) const {
  const Space& space = table_.space();
  Position low;
  Position high;
  for (const Interval& range : ranges_) {
    low.push_back(range.low);
    high.push_back(range.high);
  }
  const Interval span{space.rank(low), space.rank(high)};
  Columns columns;
  columns[column] = true;
  scan_table(
      table_, columns, job,
      [&](Interval chunk) { return chunk.low <= span.high && span.low <= chunk.high; }, visit);
}

void Slice::for_each_run(Column column, const Job& job,
                         FunctionRef<void(const SliceRun&)> visit) const {
  const bool sorted = table_.space().request().sorted;
  scan(column, job, [&](const Block& block) {
    sorted ? visit_sorted(block, block.values[column], visit)
           : visit_box(block, block.values[column], visit);
  });
}

void Slice::for_each_position(bool only_p, const Job& job, PositionSink visit) const {
  const bool sorted = table_.space().request().sorted;
  const auto within = [](u64 entry, Interval range) {
    return range.low <= entry && entry <= range.high;
  };
  scan(Column::Outcome, job, [&](const Block& block) {
    Position entries;
    std::vector<u32> chosen;
    only_p ? choose_p_positions(block, chosen) : choose_positions(block, nullptr, chosen);
    table_.space().for_each(block.first, chosen, [&](Index, PositionView position) {
      entries.clear();
      if (sorted) {
        std::ranges::set_difference(position, fixed_, std::back_inserter(entries));
      } else if (std::ranges::equal(position, ranges_, within)) {
        for (const size_t axis : free_) entries.push_back(position[axis]);
      }
      do {
        if (std::ranges::equal(entries, axes_, within, {}, &Axis::range)) visit(entries);
      } while (sorted && entries.size() == axes_.size() &&
               std::ranges::next_permutation(entries).found);
    });
  });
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
