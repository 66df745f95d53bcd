// Subtraction games by counting. From one heap to the next, a run of consecutive amounts gains one
// option and loses one, so the number of options with each value is updated, not rebuilt.
#include "solver/engines/sequence/method.hpp"

namespace retronim {
namespace {

constexpr u64 kWorkPerStep = u64{1} << 25;

class SlidingMethod : public SequenceMethod {
 public:
  SlidingMethod(const std::vector<Progression>& amounts, const SequenceTask& task)
      : at_end_(task.ending().grundy()), cap_(task.column == Column::Outcome ? 1 : kHuge) {
    // Ranges with gaps, from infinite codes, share one step. Each residue then has its own counts.
    for (const Progression& range : amounts)
      step_ = std::max(step_, range.count > 1 ? range.step : 1);
    for (const Progression& range : amounts) {
      least_ = std::min(least_, range.first);
      if (range.count > 1) {
        ranges_.push_back({range.first, range.first + range.count * step_});
      } else {
        singles_.push_back(range.first);
      }
    }
    // A few amounts need no counts: their values fit one word.
    u64 total = singles_.size();
    for (const AmountRange& range : ranges_)
      total = saturating_add(total, (range.past - range.first) / step_);
    if (total < 16) {
      for (const AmountRange& range : std::exchange(ranges_, {})) {
        for (u64 amount = range.first; amount < range.past; amount += step_)
          singles_.push_back(amount);
      }
    }
    direct_ = ranges_.empty() && total < 64;
    if (!direct_) {
      for (const u64 amount : singles_) ranges_.push_back({amount, amount + step_});
    }
    classes_.resize(direct_ ? 0 : step_);
  }

  void extend(Sequence& values, u64 end, const Job& job) override {
    end = std::min(end, values.size() + kWorkPerStep / (ranges_.size() + 1) + 1);
    if (direct_) return extend_directly(values, end);
    for (; counted_ < end; ++counted_) {
      Options& options = classes_[counted_ % step_];
      slide(options, values, counted_, job);
      if (counted_ < values.size()) continue;
      while (options.mex < options.counts.size() && options.counts[options.mex] > 0) ++options.mex;
      values.push(counted_ < least_ ? at_end_ : std::min(options.mex, cap_), job);
    }
  }

 private:
  struct AmountRange {
    u64 first;
    u64 past;  // the first amount that is not in it
  };

  struct Options {
    std::vector<u32> counts;
    u64 mex = 0;  // no value below it is missing
  };

  void extend_directly(Sequence& sequence, u64 end) const {
    u8* values = sequence.data<u8>();
    const std::span<const u64> amounts = singles_;
    const u64 cap = cap_;
    u64 heap = sequence.size();
    for (; heap < std::min(end, least_); ++heap) values[heap] = static_cast<u8>(at_end_);
    for (; heap < end; ++heap) {
      u64 seen = 0;
      for (const u64 amount : amounts) seen |= amount <= heap ? u64{1} << values[heap - amount] : 0;
      values[heap] = static_cast<u8>(std::min(lowest_bit_index(~seen), cap));
    }
    sequence.set_size(end);
  }

  void slide(Options& options, const Sequence& sequence, u64 heap, const Job& job) const {
    sequence.visit([&](const auto* values) {
      for (const AmountRange& range : ranges_) {
        if (range.first > heap) continue;
        const u64 gained = values[heap - range.first];
        if (gained >= options.counts.size()) {
          sequence.reserve_beside(4 * gained * (2 * step_ + 1), "counting the options", job);
          options.counts.resize(2 * gained + 2);
        }
        ++options.counts[gained];
        if (range.past > heap) continue;
        const u64 lost = values[heap - range.past];
        if (--options.counts[lost] == 0) options.mex = std::min(options.mex, lost);
      }
    });
  }

  u64 at_end_;  // the value of the heaps below least_
  u64 cap_;
  u64 step_ = 1;
  u64 least_ = kHuge;
  bool direct_ = false;
  std::vector<u64> singles_;
  std::vector<AmountRange> ranges_;
  std::vector<Options> classes_;
  u64 counted_ = 0;  // the counts are those of the heaps just below this
};

}  // namespace

std::unique_ptr<SequenceMethod> make_sliding_method(const std::vector<Progression>& amounts,
                                                    const SequenceTask& task) {
  return std::make_unique<SlidingMethod>(amounts, task);
}

}  // namespace retronim
