#include "solver/engines/rows/planes.hpp"

#include "solver/support/stopwatch.hpp"

namespace retronim::rows {
namespace {

// For each thread. A step should have the first many rows, and rather fewer planes in a band than
// more than the second.
constexpr u64 kRowsOfStep = u64{1} << 20;
constexpr u64 kMostRowsOfStep = u64{1} << 25;
constexpr u64 kPlanesInBand = 8;
constexpr u64 kMostTilesOfStep = u64{1} << 15;

}  // namespace

Planes::Planes(std::shared_ptr<Plan> plan, u64 memory)
    : plan_(std::move(plan)),
      axes_(plan_->axes),
      grid_(axes_),
      size_(saturating_mul(grid_.planes, grid_.tiles)),
      rows_in_tile_(grid_.width) {
  for (size_t axis = 1; axis < axes_.row(); ++axis)
    rows_in_tile_ = saturating_mul(rows_in_tile_, axis == axes_.cut() ? 1 : axes_.max[axis] + 1);
  rows_in_tile_ = std::min(rows_in_tile_, plan_->rows_in_plane);
  for (const Strike& strike : plan_->strikes) {
    const auto along = static_cast<u64>(std::max<i64>(0, strike.delay[axes_.cut()]));
    reach_ = std::max(
        reach_, static_cast<u64>(strike.delay[0]) * grid_.tiles + divide_up(along, grid_.width));
  }
  if (!plan_->looked_up.empty()) reach_ = size_;
  const u64 rows = std::max<u64>(1, plan_->rows_in_plane);
  const u64 each = std::min({std::max(kRowsOfStep / rows, kPlanesInBand), kMostRowsOfStep / rows,
                             kMostTilesOfStep / grid_.tiles});
  planes_at_once_ = std::min(grid_.planes, std::max<u64>(each, 1) * thread_count());
  while (planes_at_once_ > 1 && memory_with(planes_at_once_) > memory) planes_at_once_ /= 2;
}

// Two steps are alive at once, and as many more as the delays reach into.
u64 Planes::memory_of_steps(u64 planes) const {
  const u64 of_rows =
      sizeof(u64) * (plan_->sorted ? 2 : 1) * (plan_->has_at_most_one_in_row() ? 1 : 4);
  const u64 of_lines = 8 * (axes_.first_layer + 1);
  const auto of_tiles = [&](u64 tiles) {
    const u64 rows = std::min(saturating_mul(tiles, rows_in_tile_),
                              saturating_mul(tiles / grid_.tiles + 1, plan_->rows_in_plane));
    const u64 lines = tiles + 4 * (rows / (axes_.max[axes_.line()] + 1));
    return 2 * sizeof(Tile) * tiles + of_lines * lines + saturating_mul(of_rows, rows);
  };
  const u64 in_step = planes > 1 ? planes * grid_.tiles : kRowsOfStep / rows_in_tile_ + 1;
  return saturating_add(of_tiles(std::min(size_, (reach_ > 0 ? 3 : 2) * in_step + reach_)),
                        8 * std::min<u64>(planes, thread_count()) * of_tiles(1));
}

u64 Planes::memory_with(u64 planes) const {
  u64 bytes = memory_of_steps(planes);
  for (const SieveShape& shape : plan_->sieves) {
    bytes = saturating_add(
        bytes + shape.layout().memory(),
        saturating_mul(Sieve::memory(shape, plan_->has_long_rows), shape.scope > 0 ? planes : 1));
  }
  return bytes;
}

void Planes::allocate(const Job& job) {
  if (!sieves_.empty()) return;
  std::vector<std::deque<Sieve>> all(plan_->sieves.size());
  parallel_for(all.size(), [&](u64 i) {
    SieveShape& shape = plan_->sieves[i];
    shape.build(job);
    while (all[i].size() < (shape.scope > 0 ? planes_at_once_ : 1))
      all[i].emplace_back(shape, plan_->has_long_rows, job);
  });
  sieves_ = std::move(all);
}

Listed Planes::advance(const Job& job) {
  allocate(job);
  while (!steps_.empty() && steps_[0]->first + steps_[0]->tiles.size() + reach_ <= next_)
    steps_.pop_front();
  Step& step = *steps_.emplace_back(std::make_shared<Step>(Step{next_}));
  words_in_step_ = 0;
  planes_at_once_ > 1 && next_ % grid_.tiles == 0 ? solve_planes(step, job)
                                                  : solve_tiles(step, job);
  next_ += step.tiles.size();
  if (plan_->sorted) {
    step.ascending.resize(step.tiles.size());
    parallel_ranges(0, step.tiles.size(), 16, [&](u64 from, u64 to) {
      for (u64 i = from; i < to; ++i)
        step.ascending[i] = step.tiles[i].ascending(grid_, (step.first + i) % grid_.tiles);
    });
  }
  return listed_in(steps_.back());
}

void Planes::solve_planes(Step& step, const Job& job) {
  const u64 planes = std::min(planes_at_once_, grid_.planes - next_ / grid_.tiles);
  step.tiles.resize(planes * grid_.tiles);
  const u64 band = std::min(2 * kPlanesInBand, divide_up(planes, thread_count()));
  const u64 bands = divide_up(planes, band);
  const auto solve_task = [&](u64 task) {
    const auto worker = workers_.borrow(plan_.get(), &grid_);
    const u64 first = task / grid_.tiles * band;
    for (u64 plane = first; plane < std::min(planes, first + band); ++plane)
      solve_tile(step, next_ + plane * grid_.tiles + task % grid_.tiles, plane, *worker, job);
  };
  if (plan_->is_monotone) return wavefront(std::array{bands, grid_.tiles}, solve_task);
  const auto worker = workers_.borrow(plan_.get(), &grid_);
  for (u64 i = 0; i < step.tiles.size(); ++i)
    solve_tile(step, next_ + i, i / grid_.tiles, *worker, job);
}

void Planes::solve_tiles(Step& step, const Job& job) {
  const Stopwatch stopwatch;
  const auto worker = workers_.borrow(plan_.get(), &grid_);
  const u64 most = std::min(size_ - next_, kRowsOfStep / rows_in_tile_ + 1);
  for (u64 i = 0; i < most && (i == 0 || stopwatch.seconds() < 0.25); ++i) {
    if (planes_at_once_ > 1 && (next_ + i) % grid_.tiles == 0) break;
    step.tiles.emplace_back();
    solve_tile(step, next_ + i, 0, *worker, job);
  }
}

void Planes::solve_tile(Step& step, u64 number, u64 slot, Worker& worker, const Job& job) {
  worker.sieves.clear();
  for (size_t i = 0; i < sieves_.size(); ++i) {
    const size_t scope = plan_->sieves[i].scope;
    worker.sieves.push_back(&sieves_[i][scope > 0 ? slot : 0]);
    if (scope == 1 && number % grid_.tiles == 0) worker.sieves.back()->clear();
  }
  worker.number = number;
  Tile& tile = worker.tile;
  tile.starts.clear();
  tile.words.clear();

  // Only rows with many P-positions can need more than was planned.
  const auto hold = [&](u64 words) {
    if (!plan_->has_at_most_one_in_row())
      job.reserve(with_program(memory() + 3 * sizeof(u64) * words), "holding the P-positions");
  };
  worker.line.on_full = [&] {
    job.throw_if_stopped();
    worker.line.most_found = 2 * worker.line.inboxes[0].found.size;
    hold(words_in_step_ + thread_count() * (tile.words.size() + 3 * worker.line.most_found));
  };
  worker.line.most_found = 1U << 16;
  worker.line.job = &job;
  worker.line.is_p = [this, &worker](const Point& position) { return is_p(position, worker); };

  worker.point[0] = static_cast<i64>(number / grid_.tiles);
  const moves::Range planes = plan_->rows->range(0, worker.point);
  if (planes.low <= worker.point[0] && worker.point[0] <= planes.high) descend(1, worker, job);
  if (worker.rows > 0) rows_done_ += std::exchange(worker.rows, 0);
  if (tile.words.empty()) return;
  hold(words_in_step_ += tile.words.size());
  step.tiles[number - step.first] = tile;
}

void Planes::descend(size_t axis, Worker& worker, const Job& job) {
  moves::Range range = plan_->rows->range(axis, worker.point);
  if (axis == axes_.cut()) {
    const auto first = static_cast<i64>(worker.number % grid_.tiles * grid_.width);
    range = {std::max(range.low, first),
             std::min(range.high, first + static_cast<i64>(grid_.width) - 1)};
  }
  if (range.size() == 0) return;
  if (axis == axes_.first_layer) {
    job.throw_if_stopped();
    worker.tile.begin_line(grid_, worker.point.data());
  }
  for (i64& entry = worker.point[axis] = range.low; entry <= range.high; ++entry) {
    if (axis == axes_.line()) return solve_line(range.high, worker);
    for (size_t i = 0; i < worker.sieves.size(); ++i) {
      if (plan_->sieves[i].scope == axis + 1) worker.sieves[i]->clear();
    }
    descend(axis + 1, worker, job);
  }
}

void Planes::solve_line(i64 last, Worker& worker) {
  LineScan& line = worker.line;
  worker.rows += static_cast<u64>(last - worker.point[axes_.line()]) + 1;
  for (LineScan::Inbox& inbox : line.inboxes) fill(inbox, last, worker);
  const std::span<const Found> found = line.run(worker.point, last, worker.sieves);

  u64 layer = 0;
  for (size_t axis = axes_.first_layer; axis < axes_.line(); ++axis)
    layer |= static_cast<u64>(worker.point[axis]) << grid_.shifts[axis];
  const auto pack = [layer, start = grid_.start_of_line(worker.number % grid_.tiles),
                     by_t = grid_.shifts[axes_.line()],
                     by_z = grid_.shifts[axes_.row()]](Found one) {
    return layer | static_cast<u64>(one.t - start) << by_t | static_cast<u64>(one.z) << by_z;
  };

  // It is merged with the layers before it, from the back.
  std::vector<u64>& words = worker.tile.words;
  const u64 start = worker.tile.starts.back();
  u64 earlier = words.size();
  u64 own = found.size();
  words.resize(earlier + own);
  while (earlier > start && own > 0) {
    const u64 word = pack(found[own - 1]);
    const bool is_later = word > words[earlier - 1];
    words[earlier + own - 1] = is_later ? word : words[earlier - 1];
    own -= is_later ? 1 : 0;
    earlier -= is_later ? 0 : 1;
  }
  std::ranges::transform(found.first(own), words.data() + earlier, pack);
}

void Planes::fill(LineScan::Inbox& inbox, i64 last, const Worker& worker) const {
  inbox.found.clear();
  if (inbox.along.size() == 0) return;
  const size_t line = axes_.line();
  Point source;
  u64 layer = 0;
  u64 layers = 0;
  for (size_t axis = 0; axis < line; ++axis) {
    source[axis] = worker.point[axis] - inbox.delay[axis];
    if (static_cast<u64>(source[axis]) > axes_.max[axis]) return;
    layer |= (static_cast<u64>(source[axis]) & grid_.masks[axis]) << grid_.shifts[axis];
    layers |= grid_.masks[axis] << grid_.shifts[axis];
  }
  const i64 low = std::max<i64>(0, worker.point[line] - inbox.along.high);
  const i64 high = std::min(static_cast<i64>(axes_.max[line]), last - inbox.along.low);
  const auto tile_of = [&](i64 t) {
    return static_cast<u64>(axes_.cut() == line ? t : source[1]) / grid_.width;
  };
  for (u64 tile = tile_of(low); low <= high && tile <= tile_of(high); ++tile) {
    const u64 number = static_cast<u64>(source[0]) * grid_.tiles + tile;
    const std::span words =
        (number == worker.number ? worker.tile : tile_at(number)).line(grid_, source.data());
    const auto t_of = [&, start = grid_.start_of_line(tile)](u64 word) {
      return start + static_cast<i64>(grid_.field(word, line));
    };
    for (auto word = std::ranges::lower_bound(words, low, {}, t_of);
         word != words.end() && t_of(*word) <= high; ++word) {
      if ((*word & layers) == layer)
        inbox.found.push_back({t_of(*word), static_cast<i64>(grid_.field(*word, axes_.row()))});
    }
  }
}

bool Planes::is_p(const Point& position, const Worker& worker) const {
  const size_t line = axes_.line();
  const u64 tile = static_cast<u64>(position[axes_.cut()]) / grid_.width;
  const u64 number = static_cast<u64>(position[0]) * grid_.tiles + tile;
  if (number == worker.number && std::equal(&position[0], &position[line], worker.point.begin())) {
    const FoundList& own = worker.line.inboxes[0].found;
    return std::ranges::binary_search(std::span(own.all).first(own.size),
                                      Found{position[line], position[line + 1]});
  }
  u64 word = 0;
  for (size_t axis = axes_.first_layer; axis < axes_.size(); ++axis)
    word |= static_cast<u64>(position[axis] - (axis == line ? grid_.start_of_line(tile) : 0))
            << grid_.shifts[axis];
  return std::ranges::binary_search(
      (number == worker.number ? worker.tile : tile_at(number)).line(grid_, position.data()), word);
}

Tile& Planes::tile_at(u64 number) const {
  Step& step = *std::ranges::upper_bound(steps_, number, {},
                                         [](const auto& each) { return each->first; })[-1];
  return step.tiles[number - step.first];
}

Listed Planes::listed_in(std::shared_ptr<const Step> step) const {
  const std::vector<Tile>& tiles = plan_->sorted ? step->ascending : step->tiles;
  std::vector<u64> before = {0};
  for (const Tile& tile : tiles) before.push_back(before.back() + tile.words.size());
  const u64 all = before.back();
  const auto read = [this, &tiles, step = std::move(step), before = std::move(before)](
                        u64 first, u64 count, PositionList& out, u64 at) {
    auto i = static_cast<size_t>(std::ranges::upper_bound(before, first) - before.begin()) - 1;
    for (u64 done = 0; done < count; ++i) {
      const u64 taken = std::min(count, before[i + 1] - first) - done;
      tiles[i].read(grid_, (step->first + i) % grid_.tiles, first + done - before[i], taken, out,
                    at + done);
      done += taken;
    }
  };
  return {all, read, next_ == size_};
}

// A plane that is under way has the first copy of each sieve.
void Planes::checkpoint(Archive& archive) {
  allocate(Job());
  archive.value(next_);
  u64 rows = rows_done_;
  archive.value(rows);
  rows_done_ = rows;
  for (size_t i = 0; i < sieves_.size(); ++i) {
    if (plan_->sieves[i].scope == 0 || next_ % grid_.tiles != 0) sieves_[i][0].checkpoint(archive);
  }
  const u64 kept = std::min(reach_, next_);
  if (archive.loading())
    steps_ = {std::make_shared<Step>(Step{next_ - kept, std::vector<Tile>(kept)})};
  for (u64 number = next_ - kept; number < next_; ++number) tile_at(number).checkpoint(archive);
}

}  // namespace retronim::rows
