#include "solver/engines/lines/sorted_view.hpp"

#include "solver/engines/lines/lines.hpp"
#include "solver/engines/neighbours/neighbours.hpp"
#include "solver/spaces/sorted_box.hpp"
#include "solver/support/buffer.hpp"
#include "solver/support/parallel.hpp"
#include "solver/values/kernels.hpp"

namespace retronim {
namespace {

class SortedView : public Engine {
 public:
  SortedView(const SortedBox& space, const Columns& columns, std::unique_ptr<Engine> whole)
      : space_(space), columns_(listed(columns)), whole_(std::move(whole)) {
    for (const Column column : columns_)
      widths_[column] = width_for(column, whole_->largest_possible(column));
  }

  std::string_view name() const override { return "sorted-view"; }
  std::string variant() const override { return std::string(whole_->name()); }
  std::string remark() const override { return whole_->remark(); }
  std::string_view memory_caveat() const override { return whole_->memory_caveat(); }
  u64 largest_possible(Column column) const override { return whole_->largest_possible(column); }
  u64 positions_done() const override { return done_; }

  u64 memory() const override {
    const u64 bits = widths_.outcome + widths_.grundy + widths_.remoteness;
    return saturating_add(whole_->memory(), space_.size() * bits / 8);
  }

  void start() override {
    whole_->start();
    for (const Column column : columns_)
      kept_[column] = Buffer<u64>(words_for(space_.size() * widths_[column]));
  }

  Solved advance(const Job& job) override {
    const Solved step = whole_->advance(job);
    const Index end = first_at_or_after(step.end);
    // Pieces end on whole words. The last may not, so it is not readable before the next step.
    parallel_ranges(done_, end, u64{1} << 15,
                    [&](Index from, Index to) { keep(from, to, step.read); });
    done_ = end;
    return {end == space_.size() ? end : end / 64 * 64,
            [this](Column column, Index first, u64 count, Values& out) {
              const unsigned width = widths_[column];
              out.reset(width, count);
              append_bits(out.bits(), 0, kept_[column].data(), first * width, count * width);
            }};
  }

  void checkpoint(Archive& archive) override {
    whole_->checkpoint(archive);
    archive.value(done_);
    for (const Column column : columns_)
      archive.array(kept_[column].data(), words_for(done_ * widths_[column]));
  }

 private:
  Index in_box(PositionView ascending) const {
    Index index = 0;
    for (size_t i = ascending.size(); i-- > 0;) index = index * (space_.max() + 1) + ascending[i];
    return index;
  }

  Index first_at_or_after(Index box_index) const {
    Position position;
    Index low = done_;
    for (Index high = space_.size(); low < high;) {
      const Index middle = (low + high) / 2;
      space_.unrank(middle, position);
      in_box(position) < box_index ? low = middle + 1 : high = middle;
    }
    return low;
  }

  // Copies runs in which only the smallest heap changes.
  void keep(Index from, Index to, const ValueReader& read) const {
    Position position;
    Values run;
    Values converted;
    space_.unrank(from, position);
    while (from < to) {
      const u64 last = position.size() > 1 ? position[1] : space_.max();
      const u64 count = std::min(to - from, last + 1 - position[0]);
      for (const Column column : columns_) {
        const unsigned width = widths_[column];
        read(column, in_box(position), count, run);
        convert(run, 0, count, width, converted);
        append_bits(kept_[column].data(), from * width, converted.bits(), 0, count * width);
      }
      from += count;
      position[0] = last;
      Multisets::step(position);
    }
  }

  const SortedBox& space_;
  std::vector<Column> columns_;
  std::unique_ptr<Engine> whole_;
  PerColumn<unsigned> widths_;
  PerColumn<Buffer<u64>> kept_;
  Index done_ = 0;
};

}  // namespace

Offers offer_sorted_view(const Problem& problem, const Shape& shape, const Task& task) {
  const auto* sorted = problem.space->as<SortedBox>();
  if (sorted == nullptr) return "it needs a sorted box";
  if (sorted->unsorted_size() > kMaxPositions) return "the whole box is too large";
  const Position max(sorted->heaps(), sorted->max());
  const Box whole(max);
  Offers offers = offer_neighbours_on(max, problem, shape, task);
  if (const auto game = lines_for(shape, max, task)) {
    offers.ways.push_back(
        {seconds_on(whole, cost_of_lines(whole, *game, task)), [=, &task] {
           return make_lines_engine(whole, *game, {task.ending, task.columns, task.memory / 2});
         }});
  }
  offers.why_none = kNoLines;
  for (Offer& offer : offers.ways) {
    offer.make = [=, &task, make = offer.make] {
      return std::make_unique<SortedView>(*sorted, task.columns, make());
    };
  }
  return offers;
}

}  // namespace retronim
