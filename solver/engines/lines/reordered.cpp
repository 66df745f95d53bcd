#include "solver/engines/lines/reordered.hpp"

#include <atomic>

#include "solver/engines/graph/pace.hpp"
#include "solver/ranks/joint_archive.hpp"
#include "solver/support/buffer.hpp"
#include "solver/values/kernels.hpp"

namespace retronim {
namespace {

u64 product(std::span<const u64> extents) {
  u64 all = 1;
  for (const u64 extent : extents) all *= extent;
  return all;
}

// The lead, the axes before it, the others as they were, and the row.
std::vector<u64> reordered(const std::vector<u64>& entries, AxisOrder order) {
  std::vector<u64> result;
  if (order.lead != order.row) result.push_back(entries[order.lead]);
  for (size_t i = 0; i < entries.size(); ++i) {
    if (i != order.lead && i != order.row) result.push_back(entries[i]);
  }
  result.push_back(entries[order.row]);
  return result;
}

LineGame reordered(LineGame game, AxisOrder order) {
  for (LineMove& move : game.moves) {
    move.first = reordered(move.first, order);
    move.step = reordered(move.step, order);
  }
  if (game.terrain) game.axes = reordered(game.axes, order);
  return game;
}

// The values of this rank's positions in their stored order, from that one of them on.
struct Placed {
  Index first = 0;
  PerColumn<Buffer<u64>> words;
};

//   the stored box     front axes | lead, more axes | row | back axes
//   the solved box     lead, front axes, more axes, back axes, row
class Reordered : public Engine {
 public:
  Reordered(const Box& box, const LineGame& game, const Task& task, AxisOrder order,
            LinesTuning tuning)
      : box_(box),
        game_(reordered(game, order)),
        task_(task),
        order_(order),
        tuning_(tuning),
        whole_(order.lead == order.row) {
    const std::vector<u64> shape = box.shape();
    columns_ = shape[order.row];
    back_ = product(std::span(shape).subspan(order.row + 1));
    plane_ = product(std::span(shape).subspan(order.lead + 1));
    per_sweep_ = plane_ * shape[order.lead];
    assert(order.lead <= order.row && (!whole_ || per_sweep_ == box.size()));

    if (task.exchange->ranks() > 1) {
      std::vector<u64> kept = shape;
      std::erase(kept, 1);
      strips_ = Strips(kept, task.exchange->ranks());
    }
    own_ = share(task.exchange->rank());

    // The last sweep is the largest.
    const auto last = engine_for(box.size() - 1);
    engine_memory_ = last->memory();
    step_ = std::min(per_sweep_, last->longest_step() / (box.size() / per_sweep_));
    capacity_ = whole_ ? box.size()
                       : (divide_up(task.overlap, plane_) + step_ / plane_) *
                             (strips_ ? strips_->largest_share() : plane_);
    for (const Column column : kColumns) largest_[column] = last->largest_possible(column);
    for (const Column column : listed(task.columns))
      widths_[column] = width_for(column, largest_[column]);
  }

  std::string_view name() const override { return "reordered-lines"; }
  std::string variant() const override { return fmt::format(" {} {}", order_.lead, order_.row); }
  u64 largest_possible(Column column) const override { return largest_[column]; }
  const Strips* strips() const override { return strips_ ? &*strips_ : nullptr; }

  u64 memory() const override {
    const u64 bits = widths_.outcome + widths_.grundy + widths_.remoteness;
    const u64 waiting = strips_ ? strips_->waiting_bytes(step_ / plane_, task_.overlap, bits) : 0;
    return saturating_add(saturating_add(engine_memory_, waiting),
                          (whole_ ? 1 : 2) * capacity_ * bits / 8 + (u64{thread_count()} << 19));
  }

  u64 positions_done() const override { return done_; }

  void start() override {
    for (Placed& placed : std::span(placed_).first(whole_ ? 1 : 2)) {
      for (const Column column : listed(task_.columns))
        placed.words[column] = Buffer<u64>(words_for(capacity_ * widths_[column]));
    }
  }

  Solved advance(const Job& job) override {
    if (done_ < box_.size()) solve_more(job);
    const Index end = !whole_ ? done_ : done_ < box_.size() ? 0 : hand_over(handed_over_, done_);
    return {end, [this, &placed = placed_[current_]](Column column, Index first, u64 count,
                                                     Values& out) {
              const u64 width = widths_[column];
              out.reset(widths_[column], count);
              append_bits(out.bits(), 0, placed.words[column].data(),
                          (own_.count_below(first) - placed.first) * width, count * width);
            }};
  }

  void checkpoint(Archive& own) override {
    JointArchive archive(own, *task_.exchange);
    archive.value(done_);
    if (done_ % per_sweep_ != 0) {
      if (archive.loading()) begin_sweep();
      engine_->checkpoint(own);
    }
    Placed& placed = placed_[current_];
    const Index first = whole_ ? 0 : oldest();
    if (archive.loading()) placed.first = own_.count_below(first);
    for (const Column column : listed(task_.columns)) {
      const u64 width = widths_[column];
      archive.divided(
          ((whole_ ? box_.size() : done_) - first) * width,
          [&](u64 rank) { return share(rank).times(width); },
          {placed.words[column].data(), (own_.count_below(first) - placed.first) * width},
          own_.size() * width);
    }
  }

 private:
  Share share(u64 rank) const { return strips_ ? strips_->share(rank) : Share{plane_, 0, plane_}; }
  Index oldest() const { return saturating_sub(done_, task_.overlap) / plane_ * plane_; }

  // For the sweep that holds that position.
  std::unique_ptr<SlabEngine> engine_for(Index index) {
    Position max;
    box_.unrank(index, max);
    std::copy(box_.max().begin() + static_cast<i64>(order_.lead), box_.max().end(),
              max.begin() + static_cast<i64>(order_.lead));
    const Box solved(reordered(max, order_));
    fronts_ = solved.size() / per_sweep_;
    const u64 beside = whole_ ? task_.memory / 2 : task_.memory / 4;
    return make_lines_engine(solved, game_,
                             {.ending = task_.ending,
                              .columns = task_.columns,
                              .memory = task_.memory - beside,
                              .exchange = task_.exchange},
                             {step_ > 0 && !whole_ ? step_ * fronts_ : tuning_.slab, tuning_.tile});
  }

  void begin_sweep() {
    engine_.reset();
    engine_ = engine_for(done_);
    engine_->start();
  }

  void solve_more(const Job& job) {
    if (done_ % per_sweep_ == 0) begin_sweep();
    const Solved step = engine_->advance(job);
    const Index end = done_ / per_sweep_ * per_sweep_ + step.end / fronts_;
    if (!whole_) make_room(end);
    for (const Column column : listed(task_.columns)) place(column, step.read, end);
    done_ = end;
  }

  // Carries the last values over to the other buffer, so that this one stays readable.
  void make_room(Index end) {
    const Placed& old = placed_[current_];
    Placed& fresh = placed_[current_ ^= 1];
    fresh.first = own_.count_below(oldest());
    for (const Column column : listed(task_.columns)) {
      const u64 width = widths_[column];
      u64* words = fresh.words[column].data();
      const u64 kept = own_.count(oldest(), done_) * width;
      append_bits(words, 0, old.words[column].data(), (fresh.first - old.first) * width, kept);
      if (width > 1) continue;
      parallel_ranges(words_for(kept), words_for(own_.count(oldest(), end)), u64{1} << 14,
                      [&](u64 from, u64 to) { std::fill(words + from, words + to, 0); });
    }
  }

  // Solved rows are numbered as if the sweep had solved only its own value of the front axes, and
  // only this rank's strip.
  void place(Column column, const ValueReader& read, Index end) const {
    const u64 area = u64{1} << (widths_[column] == 1 ? 20 : 15);
    const u64 first_row = own_.count_below(done_) / columns_;
    const u64 end_row = own_.count_below(end) / columns_;
    const u64 width = std::min(columns_, round_up(area / std::min<u64>(back_, 256), 64));
    const u64 strips = divide_up(columns_, width);
    const u64 height = round_up(divide_up(area, width), std::min<u64>(back_, 256));
    parallel_for(divide_up(end_row - first_row, height) * strips, [&](u64 task) {
      const auto scratch = scratch_.borrow();
      auto& [values, converted] = *scratch;
      const u64 from = task % strips * width;
      const u64 count = std::min(width, columns_ - from);
      const u64 top = first_row + task / strips * height;
      for (u64 row = top; row < std::min(end_row, top + height); ++row) {
        const Index own = own_.item(row * columns_) % per_sweep_ + from;
        read(column, own + (own / plane_ + 1) * (fronts_ - 1) * plane_, count, values);
        if (values.width() != widths_[column]) {
          convert(values, 0, count, widths_[column], converted);
          std::swap(values, converted);
        }
        spread(values, column, (row / back_ * columns_ + from) * back_ + row % back_);
      }
    });
  }

  // Writes part of a row, from that index on.
  void spread(const Values& values, Column column, Index index) const {
    u64* words = placed_[current_].words[column].data();
    const u64 first = index - placed_[current_].first;
    const u64 stride = back_;
    if (values.width() > 1) {
      return with_type_of_width(values.width(), [&]<class T>(T) {
        const T* from = values.as<T>();
        T* to = reinterpret_cast<T*>(words) + first;
        for (u64 i = 0, count = values.size(); i < count; ++i) to[i * stride] = from[i];
      });
    }
    u64 word = 0;
    u64 gathered = 0;
    const auto flush = [&] {
      if (gathered != 0)
        std::atomic_ref(words[word])
            .fetch_or(std::exchange(gathered, 0), std::memory_order_relaxed);
    };
    for_each_set_bit(values.bits(), words_for(values.size()), [&](u64 i) {
      const u64 at = first + i * stride;
      if (at / 64 != word) flush();
      word = at / 64;
      gathered |= u64{1} << at % 64;
    });
    flush();
  }

  const Box& box_;
  LineGame game_;
  Task task_;
  AxisOrder order_;
  LinesTuning tuning_;
  bool whole_;

  // In positions of the stored box.
  u64 columns_ = 0;  // of a row
  u64 back_ = 0;     // between two of them
  u64 plane_ = 0;    // between two values of the lead
  u64 per_sweep_ = 0;
  u64 step_ = 0;
  u64 capacity_ = 0;

  std::optional<Strips> strips_;  // if there are several ranks
  Share own_;

  u64 engine_memory_ = 0;
  PerColumn<u64> largest_;
  PerColumn<unsigned> widths_;
  Pool<std::pair<Values, Values>> scratch_;

  std::unique_ptr<SlabEngine> engine_;
  u64 fronts_ = 1;  // the values of the front axes that this sweep solves; the last is its own
  std::array<Placed, 2> placed_;
  size_t current_ = 0;
  Index done_ = 0;
  Index handed_over_ = 0;
};

}  // namespace

std::vector<PricedOrder> other_orders(const Box& box, const LineGame& game, const Task& task) {
  const std::vector<u64> shape = box.shape();
  std::vector<size_t> axes;
  for (size_t i = 0; i < shape.size(); ++i) {
    if (shape[i] > 1) axes.push_back(i);
  }
  const bool packed = !task.columns.grundy && !task.columns.remoteness;
  const double stored = cost_of_lines(box, game, task);
  std::vector<PricedOrder> orders;
  for (size_t lead = 0; lead + 1 < axes.size(); ++lead) {
    const u64 sweeps = product(std::span(shape).first(axes[lead]));
    const u64 old_plane = box.size() / shape[axes[0]];
    if (lead > 0 && (sweeps > 64 || old_plane >> (packed ? 29 : 25) == 0)) break;
    for (size_t row = lead == 0 ? 0 : lead + 1; row < axes.size(); ++row) {
      if (lead == 0 && row + 1 == axes.size()) continue;
      const AxisOrder order{axes[lead], axes[row]};
      const double solving =
          cost_of_lines(Box(reordered(box.max(), order)), reordered(game, order), task);
      const double moving =
          (packed ? 0.01 : 0.8) * (row == 0 ? 3 : 1) + 60 / static_cast<double>(shape[order.row]);
      // Planes that large are not in any cache, and a step takes too long.
      const double gain = lead > 0 && sweeps <= 4 ? 4 : 1;
      orders.push_back({order,
                        (solving * static_cast<double>(sweeps + 1) / 2 + moving) / stored / gain,
                        lead == 0 && row > 1});
    }
  }
  return orders;
}

std::unique_ptr<Engine> make_reordered_engine(const Box& box, const LineGame& game,
                                              const Task& task, AxisOrder order,
                                              LinesTuning tuning) {
  return std::make_unique<Reordered>(box, game, task, order, tuning);
}

}  // namespace retronim
