#include "solver/engines/lines/lines.hpp"

#include <cmath>

#include "solver/engines/box_tiles.hpp"
#include "solver/engines/lines/marked_parents.hpp"
#include "solver/engines/lines/summaries.hpp"
#include "solver/engines/lines/window.hpp"
#include "solver/engines/step_length.hpp"
#include "solver/support/parallel.hpp"

namespace retronim {
namespace lines {
namespace {

class LinesEngine : public SlabEngine {
 public:
  LinesEngine(const Box& box, const LineGame& game, const Task& task, LinesTuning tuning)
      : plan_(box, game, task), task_(task), tuning_(tuning), marked_(plan_) {
    for (const Column column : listed(task.columns)) {
      check_value_bound(column, largest_present(column));
    }
    if (task.columns.grundy) evaluators_.push_back(make_grundy_evaluator(plan_));
    if (task.columns.remoteness) evaluators_.push_back(make_remoteness_evaluator(plan_));
    if (plan_.outcomes_only)
      evaluators_.push_back(plan_.packed ? make_outcome_evaluator(plan_)
                                         : make_count_evaluator(plan_, marked_.marks()));

    const u64 unit = plane_unit();
    history_ =
        round_up(std::max(plan_.reach, divide_up(task.overlap, plan_.plane_positions())), unit);
    for (u64 planes = preferred_thickness();; planes /= 2) {
      set_thickness(round_up(planes, unit));
      if (planes == 1 || LinesEngine::memory() <= task.memory) break;
    }
  }

  std::string_view name() const override { return "lines"; }
  u64 memory() const override {
    u64 bytes = plan_.crossings.size() * (sizeof(PlannedMove) + thread_count() * sizeof(SheetMove));
    for (const auto& evaluator : evaluators_) bytes = saturating_add(bytes, evaluator->memory());
    for (const Window& window : windows_) bytes = saturating_add(bytes, window.memory());
    return saturating_add(saturating_add(bytes, marked_.memory()), bytes_in_transit());
  }

  const Subdomains* subdomains() const override { return &plan_.subdomains; }

  u64 largest_possible(Column column) const override {
    if (!plan_.leaves_out()) return largest_present(column);
    return column == Column::Outcome ? 3 : kMissing;
  }

  void start() override {
    if (!has_strip()) return;
    marked_.allocate();
    for (const auto& evaluator : evaluators_) evaluator->allocate();
    for (Window& window : windows_) window.allocate();
  }

  Solved advance(const Job& job) override {
    Tile slab{.high = plan_.extent, .slab_start = planes_done_, .job = &job};
    planes_done_ = std::min(planes_done_ + next_thickness(), plan_.extent[plan_.slab_axis]);
    if (!has_strip()) return {positions_done()};
    slab.low[1] = plan_.low;
    slab.high[1] = plan_.high;
    slab.low[plan_.slab_axis] = slab.slab_start;
    slab.high[plan_.slab_axis] = planes_done_;
    for (Window& window : windows_) window.open(slab.slab_start, planes_done_);
    slab.origin = windows_[0].origin();
    if (slab.slab_start == 0) marked_.touch(job);
    if (slab.slab_start > 0) ready_lines(plan_, evaluators_, slab.slab_start);
    take_border(slab.slab_start);
    solve_slab(slab, job);
    pass_border(slab.slab_start);

    const std::array<const u8*, 2> held = {windows_.front().data(), windows_.back().data()};
    const u64 origin = windows_[0].first_plane() * plan_.plane_pitch();
    return {positions_done(),
            [this, held, origin](Column column, Index first, u64 count, Values& out) {
              const bool second = column == Column::Remoteness;
              (second ? evaluators_.back() : evaluators_.front())
                  ->read(held[second ? 1 : 0], origin, column, plan_.held_index(first), count, out);
            }};
  }

  u64 longest_step() const override { return plan_.thickness * plan_.plane_positions(); }
  u64 positions_done() const override { return planes_done_ * plan_.plane_positions(); }

  void checkpoint(Archive& own) override {
    JointArchive archive(own, *task_.exchange);
    archive.value(planes_done_);
    checkpoint_lines(plan_, evaluators_, archive, planes_done_);
    length_.pause();
    marked_.checkpoint(archive, task_.exchange->ranks() == 1);
    for (Window& window : windows_) window.checkpoint(archive, planes_done_);
  }

 private:
  bool has_strip() const { return plan_.low < plan_.high; }

  // In a single row, a plane is one position, and slabs start on whole segments.
  u64 plane_unit() const { return plan_.slab_axis == plan_.last() ? kSegment : 1; }

  // The plan knows what lines cost, but not how many parents the P-positions will mark.
  u64 next_thickness() {
    if (!plan_.local_rules || !plan_.local_rules->has_other_moves) return plan_.thickness;
    return plane_unit() * length_.next(plan_.thickness / plane_unit(), *task_.exchange);
  }

  // What the subdomain from `cut` on needs of those before it, for the slab from that plane on.
  BitRanges border(Message& heading, u64 cut, u64 plane) {
    BitRanges ranges = marked_.border(plane, planes_done_);
    for (size_t i = 0; i < evaluators_.size(); ++i) {
      u64 arrays = evaluators_[i]->arrays();
      heading.value(arrays);
      evaluators_[i]->use_arrays(arrays);
      list_crossing_lines(plan_, *evaluators_[i], arrays, cut, plane, planes_done_, ranges);
      for (u64 at = plane; at < planes_done_; ++at)
        ranges.push_back(windows_[i].part(at, plan_.halo_start(cut), cut));
    }
    return ranges;
  }

  void take_border(u64 plane) {
    Exchange& exchange = *task_.exchange;
    if (exchange.leads()) return;
    Message heading = exchange.receive(exchange.rank() - 1, Topic::Border);
    receive_bits(exchange, exchange.rank() - 1, border(heading, plan_.low, plane));
    marked_.follow_border(plane, planes_done_);
  }

  void pass_border(u64 plane) {
    Exchange& exchange = *task_.exchange;
    if (exchange.rank() + 1 == plan_.subdomains.count()) return;
    marked_.add_to_border(plane, planes_done_, [&](Index first, u64 count, Values& out) {
      const Window& window = windows_[0];
      evaluators_[0]->read(window.data(), window.first_plane() * plan_.plane_pitch(),
                           Column::Outcome, plan_.held_index(first), count, out);
    });
    Message heading;
    const BitRanges ranges = border(heading, plan_.high, plane);
    exchange.send(exchange.rank() + 1, Topic::Border, heading);
    send_bits(exchange, exchange.rank() + 1, ranges);
  }

  // Borders on their way, and values that wait for the rest of their chunks.
  u64 bytes_in_transit() const {
    if (plan_.subdomains.count() == 1) return 0;
    u64 border = marked_.border_memory();
    u64 bits = 0;
    for (const auto& evaluator : evaluators_) {
      const u128 lines =
          u128{evaluator->memory()} * count_crossing_lines(plan_) / (plan_.lines + 1);
      border += static_cast<u64>(lines) +
                plan_.thickness * plan_.halo * plan_.stride[1] * evaluator->width() / 8;
      bits += plan_.leaves_out() ? 40 : evaluator->width() + 1;
    }
    return saturating_add(saturating_mul(border, Exchange::kAhead + 2),
                          plan_.subdomains.waiting_bytes(plan_.thickness, task_.overlap, bits));
  }

  u64 largest_present(Column column) const {
    if (column == Column::Outcome) return 1;
    return column == Column::Grundy ? std::max<u64>(1, plan_.most_options) : plan_.longest_game;
  }

  // About how many positions cost as much as one with a Grundy value.
  u64 lightness() const { return plan_.packed ? 32 : plan_.outcomes_only ? 16 : 1; }

  // Thick slabs reuse each line while it is in the cache, and give the wavefront more tiles. But a
  // slab is stored while the next is solved, so even a small box needs several.
  u64 preferred_thickness() const {
    if (tuning_.slab > 0) return divide_up(tuning_.slab, plan_.plane_positions());
    const u64 plane = plan_.plane_positions() / plan_.subdomains.count();
    const u64 scale = divide_up(lightness(), 2) * std::max(1U, thread_count() / 2);
    const u64 moves = plan_.crossings.size() + plan_.near.size() + 1;
    const u64 wanted = std::min({scale << 21, (scale << 30) / moves, plan_.positions / 4});
    const u64 planes = plan_.extent[plan_.slab_axis];
    const u64 least = plan_.axes > 3 ? 8 : std::max(8U, 4 * thread_count());  // for the wavefront
    return std::min(
        plan_.subdomains.thickest(),
        std::max({wanted / plane, std::min(planes / 4, least), divide_up(u64{1} << 14, plane)}));
  }

  void set_thickness(u64 planes) {
    plan_.set_thickness(planes);
    windows_.clear();
    for (const auto& evaluator : evaluators_)
      windows_.emplace_back(plan_, evaluator->width(), history_);
  }

  // Once the wavefront is wide enough, halves the longest side until the tile is small enough. Rows
  // count as short, since vectors want long ones, and they are cut only between segments.
  Point tile_shape(const Tile& slab) const {
    const size_t last = plan_.last();
    Point shape{};
    u64 volume = 1;
    for (size_t i = 0; i < plan_.axes; ++i) volume *= shape[i] = slab.high[i] - slab.low[i];
    if (plan_.slab_axis == last) return shape;
    const u64 scale = lightness();
    const u64 wanted = tuning_.tile > 0
                           ? tuning_.tile
                           : std::clamp(volume / 16 / thread_count(), scale << 12, scale << 15);
    const u64 row_unit =
        tuning_.tile > 0 ? kSegment : kSegment * std::max<u64>(scale, plan_.local_rules ? 4 : 1);
    const auto halve = [&](size_t axis) {
      volume /= shape[axis];
      shape[axis] = round_up(divide_up(shape[axis], 2), axis == last ? kSegment : 1);
      volume *= shape[axis];
    };
    const auto can_halve = [&](size_t axis) { return shape[axis] > (axis == last ? row_unit : 1); };
    while (volume > scale << 12) {
      const auto axis = axis_to_widen(slab, std::span(shape).first(plan_.axes), can_halve);
      if (!axis) break;
      halve(*axis);
    }
    while (volume > wanted) {
      auto axis = static_cast<size_t>(std::max_element(&shape[0], &shape[last]) - &shape[0]);
      if (can_halve(last) && shape[last] * 32 / row_unit > shape[axis]) axis = last;
      if (shape[axis] == 1) break;
      halve(axis);
    }
    return shape;
  }

  void solve_slab(const Tile& slab, const Job& job) {
    const Point shape = tile_shape(slab);
    sweep_tiles(slab, std::span(shape).first(plan_.axes), job, [&](const Tile& tile) {
      for (size_t i = 0; i < evaluators_.size(); ++i)
        evaluators_[i]->solve(tile, windows_[i].data());
    });
  }

  Plan plan_;
  Task task_;
  LinesTuning tuning_;
  MarkedParents marked_;
  Evaluators evaluators_;
  std::vector<Window> windows_;  // one for each evaluator
  StepLength length_;
  u64 history_ = 0;
  u64 planes_done_ = 0;
};

// Stands for a lines engine whose very plan would pass the memory limit.
class Unaffordable : public Engine {
 public:
  explicit Unaffordable(u64 memory) : memory_(memory) {}

  std::string_view name() const override { return "lines"; }
  u64 memory() const override { return memory_; }
  std::string_view memory_caveat() const override { return "just to list the moves"; }
  u64 largest_possible(Column column) const override {
    return column == Column::Outcome ? 1 : kMissing;
  }
  u64 positions_done() const override { return 0; }
  void start() override { throw std::bad_alloc(); }
  Solved advance(const Job& /*job*/) override { return {}; }
  void checkpoint(Archive& /*archive*/) override {}

 private:
  u64 memory_;
};

}  // namespace
}  // namespace lines

std::shared_ptr<const LineGame> lines_for(const Shape& shape, PositionView max, const Task& task) {
  if (!shape.lines) return nullptr;
  const bool has_other_moves =
      shape.lines->local_rules && shape.lines->local_rules->has_other_moves;
  if (has_other_moves && (task.ending.blocks() || task.columns != Columns{.outcome = true}))
    return nullptr;
  if (!task.ending.blocks()) return {std::shared_ptr<void>(), &*shape.lines};  // with no copy
  const auto distinct = without_overlaps(shape.lines->moves, max);
  if (!distinct) return nullptr;
  const auto game = std::make_shared<LineGame>(*shape.lines);
  game->moves = *distinct;
  return game;
}

double cost_of_lines(const Box& box, const LineGame& game, const Task& task) {
  size_t row = 0;
  for (size_t i = 0; i < box.heaps(); ++i) row = box.max()[i] > 0 ? i : row;
  const auto in_row = [&](const Position& by) { return total_of(by) == by[row]; };
  const bool is_one_row = long_axes(box) < 2;

  // A ray is one step however long it is, but its set of Grundy values grows with it.
  double steps = 1;
  double for_sets = 0;
  double lost_share = 0.25;  // of the positions; but a long move meets few P-positions
  for (const LineMove& move : game.moves) {
    const u64 count = move.count_from(box.max());
    bool is_ray = false;  // one more of its moves would leave the box
    for (size_t i = 0; i < box.heaps(); ++i)
      is_ray |= saturating_add(move.first[i], saturating_mul(count, move.step[i])) > box.max()[i];
    steps += is_ray && (in_row(move.first) || !in_row(move.step)) ? 1 : static_cast<double>(count);
    if (move.guard == 0) lost_share = std::min(lost_share, 1 / static_cast<double>(count + 1));
    if (is_ray && count > 1 && task.columns.grundy && !is_one_row)
      for_sets += std::sqrt(static_cast<double>(std::min<u64>(count, 4096))) / 24;
  }
  const double per_bit = game.local_rules || task.ending.blocks() ? 0.1 : is_one_row ? 0.04 : 0.005;
  const double per_value = task.columns.grundy ? 0.6 : task.columns.remoteness ? 0.3 : per_bit;
  const double per_row = game.local_rules ? 25 : 12;

  // In a single row, each value waits for the one before.
  const double waiting = is_one_row && task.columns != Columns{.outcome = true} ? 8 : 0;
  const double marking = game.local_rules ? lost_share * game.local_rules->options : 0;
  return steps * (per_value + per_row / static_cast<double>(box.max()[row] + 1)) + for_sets +
         waiting + marking;
}

std::unique_ptr<SlabEngine> make_lines_engine(const Box& box, const LineGame& game,
                                              const Task& task, LinesTuning tuning) {
  return std::make_unique<lines::LinesEngine>(box, game, task, tuning);
}

Offers offer_lines(const Problem& problem, const Shape& shape, const Task& task) {
  const Box* box = problem.space->as<Box>();
  if (box == nullptr) return "it needs a whole box";
  const bool divides = long_axes(*box) > 1;
  if (const u64 bytes = shape.bytes_to_list; bytes != 0) {
    return Offer{seconds_on(*box, 1e-5 * static_cast<double>(bytes)),
                 [bytes] { return std::make_unique<lines::Unaffordable>(bytes); }, divides};
  }
  const auto game = lines_for(shape, box->max(), task);
  if (!game) return kNoLines;
  return Offer{seconds_on(*box, cost_of_lines(*box, *game, task)),
               [box, game, &task] { return make_lines_engine(*box, *game, task); }, divides};
}

}  // namespace retronim
