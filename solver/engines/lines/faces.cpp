#include "solver/engines/lines/faces.hpp"

#include "solver/engines/box_tiles.hpp"
#include "solver/engines/lines/face_kernel.hpp"
#include "solver/ranks/joint_archive.hpp"

namespace retronim {
namespace {

// The box whose last axis counts words of 64 positions.
Box in_words(const Box& box) {
  std::vector<u64> max = box.max();
  max.back() /= 64;
  return Box(max);
}

// In bits, with room for the sum of two. It is also how many words 64 of them take.
unsigned width_of_counts(const Task& task) { return width_for(2 * *task.ending.blocks() + 2); }

// Only the lines along axis 0 last; the others are kept for one slab. A rank has the values and
// lines of its own subdomain, and passes on the lines along axis 1.
class FaceEngine : public Engine {
 public:
  FaceEngine(const Box& box, FaceMoves moves, const Task& task)
      : task_(task),
        packed_(!task.columns.grundy && !task.columns.remoteness),
        columns_(box.max().back() + 1),
        box_(packed_ ? in_words(box) : box),
        lines_(std::move(moves)),
        kernel_(box, lines_, task.ending),
        subdomains_(box.shape(), task.exchange->ranks()),
        own_(subdomains_.share(task.exchange->rank())),
        pitch_(subdomains_.count() == 1 ? own_.period : round_up(subdomains_.largest_share(), 64)),
        values_(pitch_ * (box.max()[0] + 1), task.columns, kHuge, total_of(box.max()), true),
        words_(task.ending.blocks()  ? width_of_counts(task)
               : task.columns.grundy ? values_.largest_possible(Column::Grundy) / 64 + 2
                                     : 1),
        step_(std::min(box_.size() / 4 + 1, (u64{1} << 25) * thread_count() * subdomains_.count() /
                                                (lines_.size() * words_))),
        held_(box_.shape()) {
    if (task.exchange->ranks() > 1) step_ = std::max(step_, plane());
    held_[0] = std::min(slab_at(box_, 0, step_).high[0], subdomains_.thickest());
    if (box.heaps() > 1) {
      low_ = in_box(subdomains_.start(task.exchange->rank()));
      held_[1] = in_box(subdomains_.widest());
    }
    for (const FaceLine& line : lines_) {
      assert(std::ranges::all_of(line.inputs, [&](size_t i) { return i < starts_.size(); }));
      starts_.push_back(state_words_);
      state_words_ = saturating_add(state_words_, words_of(line));
    }
  }

  std::string_view name() const override { return "faces"; }
  u64 largest_possible(Column column) const override { return values_.largest_possible(column); }
  const Subdomains* subdomains() const override { return &subdomains_; }

  u64 memory() const override {
    u64 words = state_words_;
    for (const FaceLine& line : lines_) {
      if (line.axis == 1 && subdomains_.count() > 1)
        words = saturating_add(words, saturating_mul(words_of(line), Exchange::kAhead + 2));
    }
    return saturating_add(
        saturating_add(values_.memory(), saturating_mul(words, 8)),
        subdomains_.waiting_bytes(held_[0], task_.overlap, values_.bits_per_position() + 1));
  }

  u64 positions_done() const override {
    const u64 per_row = box_.max().back() + 1;
    return done_ / per_row * columns_ + done_ % per_row * (packed_ ? 64 : 1);
  }

  void start() override {
    if (own_.size() == 0) return;
    values_.allocate();
    state_ = Buffer<u64>::touched(state_words_);
    if (packed_) kernel_.prepare_words();
  }

  // One rank alone may stop within a plane. Several finish it, for their pipeline's sake.
  Solved advance(const Job& job) override {
    const bool has_subdomain = own_.size() > 0;
    if (has_subdomain && done_ > 0 && done_ % plane() == 0) empty_slab_lines();
    std::vector<BoxTile> slabs;
    do {
      BoxTile& slab = slabs.emplace_back(slab_at(box_, done_, step_));
      slab.high[0] = std::min(slab.high[0], slab.low[0] + held_[0]);
      done_ += slab.size();
    } while (task_.exchange->ranks() > 1 && done_ % plane() != 0);
    for (u64 slice = 0; has_subdomain && slice < slices(); ++slice) solve_slice(slabs, slice, job);
    return {done_ == box_.size() ? positions_done() : positions_done() / 64 * 64,
            [this](Column column, Index first, u64 count, Values& out) {
              values_.read(column, first - shift(first / own_.period), count, out);
            }};
  }

  void checkpoint(Archive& own) override {
    JointArchive archive(own, *task_.exchange);
    archive.value(done_);
    checkpoint_values(archive);
    for (size_t i = 0; i < lines_.size(); ++i) {
      if (lines_[i].axis == 0 || done_ % plane() != 0) checkpoint_line(archive, i);
    }
  }

 private:
  u64 plane() const { return box_.size() / (box_.max()[0] + 1); }

  // From a place on axis 1 to that in box_.
  u64 in_box(u64 place) const { return packed_ && box_.heaps() == 2 ? words_for(place) : place; }

  // What to take from the index of a position in that plane, for its place in values_.
  u64 shift(u64 plane) const { return plane * (own_.period - pitch_) + own_.first; }

  // A line along rows of one word, or of one position, carries nothing from a visit to another.
  bool is_point(const FaceLine& line) const {
    return line.axis + 1 == box_.heaps() && box_.max().back() == 0;
  }

  u64 words_of(const FaceLine& line) const {
    u64 words = is_point(line) ? 0 : words_;
    for (size_t axis = 0; axis < held_.size(); ++axis)
      words = saturating_mul(words, axis == line.axis ? 1 : held_[axis]);
    return words;
  }

  BitRange bits_of(size_t line) const {
    return BitRange::of(state_.data(), 64, starts_[line], words_of(lines_[line]));
  }

  // The lines along axis 1 that lie in a slice.
  BitRanges border(Share slice) const {
    BitRanges ranges;
    for (size_t i = 0; i < lines_.size(); ++i) {
      if (lines_[i].axis != 1) continue;
      const BitRange all = bits_of(i);
      slice.times(all.size / held_[0] / slice.period)
          .for_each_run(0, all.size,
                        [&](u64 at, u64 count) { ranges.push_back(all.part(at, count)); });
    }
    return ranges;
  }

  void empty_slab_lines() const {
    parallel_for(lines_.size(), [&](u64 i) {
      if (lines_[i].axis == 0) return;
      parallel_ranges(starts_[i], starts_[i] + words_of(lines_[i]), u64{1} << 15,
                      [&](u64 from, u64 to) { std::fill_n(&state_[from], to - from, 0); });
    });
  }

  // Only the planes that can still be read.
  void checkpoint_values(JointArchive& archive) const {
    const u64 first = saturating_sub(positions_done(), task_.overlap + 64) / own_.period;
    const u64 planes = divide_up(positions_done(), own_.period) - first;
    BitRanges arrays;
    values_.list_bits({first * pitch_, first * pitch_ + 1}, arrays);
    for (const BitRange& value : arrays) {
      archive.divided(
          planes * own_.period * value.size,
          [&](u64 rank) { return subdomains_.share(rank).times(value.size); }, value,
          pitch_ * value.size);
    }
  }

  // Of one plane. Rank 0 takes the lines along axis 1, and passes them on as usual.
  void checkpoint_line(JointArchive& archive, size_t i) const {
    const size_t axis = lines_[i].axis;
    const u64 bits = bits_of(i).size / (axis == 0 ? 1 : held_[0]);
    const bool is_divided = axis != 1 && box_.heaps() > 1;
    const auto share = [&](u64 rank) {
      if (!is_divided) return Share{bits, 0, rank == 0 ? bits : 0};
      return Share{box_.max()[1] + 1, in_box(subdomains_.start(rank)),
                   in_box(subdomains_.start(rank + 1))}
          .times(bits / held_[1]);
    };
    archive.divided(share(0).period, share, bits_of(i));
  }

  u64 depth() const { return box_.heaps() < 3 ? 1 : held_[2]; }

  // A box of many heaps has too few planes to fill a pipeline. So ranks take each slab in slices of
  // axis 2, and the next rank is only one slice behind.
  u64 slices() const {
    const u64 wanted = divide_up(32 * (subdomains_.count() - 1) * held_[0], box_.max()[0] + 1);
    return std::clamp<u64>(wanted, 1, depth());
  }

  void solve_slice(const std::vector<BoxTile>& slabs, u64 slice, const Job& job) const {
    Exchange& exchange = *task_.exchange;
    const u64 rank = exchange.rank();
    const Share within{depth(), depth() * slice / slices(), depth() * (slice + 1) / slices()};
    if (rank > 0) {
      exchange.receive(rank - 1, Topic::Border);
      receive_bits(exchange, rank - 1, border(within));
    }
    for (BoxTile slab : slabs) {
      const auto clip = [&](size_t axis, u64 low, u64 high) {
        if (axis >= box_.heaps()) return;
        slab.low[axis] = std::max(slab.low[axis], low);
        slab.high[axis] = std::min(slab.high[axis], high);
      };
      clip(1, low_, in_box(subdomains_.start(rank + 1)));
      clip(2, within.first, within.end);
      if (slab.size() > 0)
        sweep_slab(slab, job, [&](const BoxTile& tile) { solve(tile, slab.low[0]); });
    }
    if (rank + 1 == subdomains_.count()) return;
    exchange.send(rank + 1, Topic::Border, {});
    send_bits(exchange, rank + 1, border(within));
  }

  // `points` has room for the lines that are points.
  TileWalk walk_summaries(const BoxTile& tile, u64 first_plane, u64* points) const {
    Position corner = tile.low;
    corner[0] -= first_plane;
    if (corner.size() > 1) corner[1] -= low_;
    TileWalk walk(tile, lines_.size());
    std::vector<u64> strides(corner.size());
    for (size_t i = 0; i < lines_.size(); ++i) {
      const bool is_kept = !is_point(lines_[i]);
      u64* summary = is_kept ? &state_[starts_[i]] : std::exchange(points, points + words_);
      u64 stride = is_kept ? words_ : 0;
      for (size_t axis = corner.size(); axis-- > 0;) {
        strides[axis] = axis == lines_[i].axis ? 0 : std::exchange(stride, stride * held_[axis]);
        summary += corner[axis] * strides[axis];
      }
      walk.follow(i, summary, strides);
    }
    return walk;
  }

  void solve(const BoxTile& tile, u64 first_plane) const {
    const auto count = std::ranges::count_if(lines_, [&](auto& line) { return is_point(line); });
    std::vector<u64> points(static_cast<u64>(count) * words_);
    std::vector<u64> arriving(lines_.size());
    TileWalk held = walk_summaries(tile, first_plane, points.data());
    if (task_.ending.blocks()) return solve_blocking(tile, held, points);
    tile.for_each([&](Index index, PositionView position, size_t risen) {
      held.step(risen);
      std::ranges::fill(points, 0);
      if (packed_)
        return store_word(index, position,
                          kernel_.visit_word(position, held.places(), arriving.data()));
      const auto [grundy, score] = kernel_.visit(held.places(), words_);
      values_.set(index - shift(position[0]), grundy, score);
    });
  }

  [[gnu::noinline]] void solve_blocking(const BoxTile& tile, TileWalk held,
                                        std::span<u64> points) const {
    with_type_of_width(static_cast<unsigned>(words_), [&]<class Count>(Count) {
      tile.for_each([&](Index index, PositionView position, size_t risen) {
        held.step(risen);
        std::ranges::fill(points, 0);
        store_word(index, position, kernel_.visit_counts<Count>(position, held.places()));
      });
    });
  }

  void store_word(Index index, PositionView word, u64 lost) const {
    if (lost == 0) return;
    const Index first =
        index / (box_.max().back() + 1) * columns_ + 64 * word.back() - shift(word[0]);
    u64* bits = values_.array<u64>(Column::Outcome) + first / 64;
    std::atomic_ref(bits[0]).fetch_or(lost << first % 64, std::memory_order_relaxed);
    if (const u64 over = lost >> 1 >> (63 - first % 64); over != 0)
      std::atomic_ref(bits[1]).fetch_or(over, std::memory_order_relaxed);
  }

  Task task_;
  bool packed_;
  u64 columns_;
  Box box_;  // of positions, or of words if packed_
  FaceMoves lines_;
  FaceKernel kernel_;
  Subdomains subdomains_;
  Share own_;  // of the positions
  u64 pitch_;  // of a plane in values_
  StoredValues values_;
  u64 words_;  // of a summary
  u64 step_;   // in box_

  // The part of box_ that has lines: a slab of this rank's subdomain, which starts at low_ on
  // axis 1.
  std::vector<u64> held_;
  u64 low_ = 0;
  std::vector<u64> starts_;
  u64 state_words_ = 0;
  Buffer<u64> state_;
  Index done_ = 0;
};

}  // namespace

Offers offer_faces(const Problem& problem, const Shape& shape, const Task& task) {
  const Box* box = problem.space->as<Box>();
  if (box == nullptr) return "it needs a whole box";
  if (!shape.faces) return "it needs moves that lower several heaps, each by any amount";
  if (task.ending.blocks() >= u64{1} << 30) return "it counts no further than 2^30";
  const auto in_word = static_cast<double>(std::min<u64>(box->max().back() + 1, 64));
  const double per_line = task.columns.grundy ? 10
                          : task.columns.remoteness
                              ? 4
                              : (task.ending.blocks() ? 2.0 * width_of_counts(task) : 7) / in_word;
  return Offer{
      seconds_on(*box, per_line * static_cast<double>(shape.faces->size())),
      [box, &shape, &task] { return std::make_unique<FaceEngine>(*box, *shape.faces, task); },
      long_axes(*box) > 1};
}

}  // namespace retronim
