#include "solver/engines/sums/layers.hpp"

#include <cmath>
#include <map>

#include "solver/engines/graph/pace.hpp"
#include "solver/engines/stored_values.hpp"
#include "solver/engines/sums/holders.hpp"
#include "solver/ranks/joint_archive.hpp"

namespace retronim {
namespace {

constexpr u64 kLayerStep = u64{1} << 26;  // positions, for each thread

// The options of one heap: for each smaller part, the larger ones. A part that is not there is 0.
using Splits = std::map<u64, std::vector<u64>>;

struct SplitHeap {
  u64 heap;
  u64 smaller;
  u64 larger;
};

class LayerEngine : public Engine {
 public:
  LayerEngine(const Sums& space, const HeapOptions& options, const Task& task, LayersTuning tuning)
      : space_(space),
        ending_(task.ending),
        exchange_(*task.exchange),
        grundy_(task.columns.grundy),
        tuning_(tuning),
        holders_(space.partitions(), space.total(), tuning.mask),
        splits_(space.total() + 1),
        moves_by_removed_(space.total() + 1),
        values_(space.size(), task.columns, kHuge, space.total(), true) {
    for (u64 heap = 1; heap <= space.total(); ++heap) {
      options(heap, [&](Parts parts) {
        assert(parts.size() <= 2 && total_of(parts) < heap);
        const u64 larger = parts.empty() ? 0 : parts.back();
        const u64 smaller = parts.size() == 2 ? parts[0] : 0;
        splits_[heap][smaller].push_back(larger);
        if (larger == 0) return;
        moves_by_removed_[heap - total_of(parts)].push_back({heap, smaller, larger});
        reach_ = std::max(reach_, heap - total_of(parts));
      });
    }
    for (u64 total = 0; total < space.total(); ++total)
      below_.push_back(below_.back() + words_for(size_of(total)) + 1);
  }

  std::string_view name() const override { return "layers"; }
  u64 largest_possible(Column column) const override { return values_.largest_possible(column); }

  u64 memory() const override {
    u64 words = below_.back() + thread_count() * (tuning_.task / 16 + 4096);
    for (u64 age = 1; age <= reach_; ++age) words += below_[space_.total() - age];
    if (exchange_.ranks() > 1) words += 2 * words_for(size_of(space_.total()));  // on their way
    return values_.memory() + 8 * words + (grundy_ ? space_.size() / 4 : 0) + (u64{4} << 20);
  }

  u64 positions_done() const override { return grundy_ ? valued_ : space_.start(total_); }

  u64 passes() const { return value_ + 1; }

  void start() override {
    for (u64 total = 0; total <= space_.total(); ++total) {
      own_parts_.push_back(
          {start_of_part(total, exchange_.rank()), start_of_part(total, exchange_.rank() + 1)});
    }
    values_.allocate();
    set_ = Buffer<u64>(grundy_ ? words_for(space_.size()) : 0);
    taken_ = Buffer<u64>(set_.size());
    winning_rests_ = Buffer<u64>(below_.back());
    rests_.resize(reach_);
    for (u64 total = space_.total() - reach_; total < space_.total(); ++total)
      rests_[total % reach_] = Buffer<u64>(below_[total]);
  }

  Solved advance(const Job& whole_job) override {
    const Job job = whole_job.pausable();  // a layer that is solved twice comes out the same
    const u64 allowed =
        std::min(kLayerStep * thread_count() * exchange_.ranks(), space_.size() / 4 + 1);
    for (u64 done = 0; done < allowed && total_ <= space_.total();) {
      for (split_ = std::max(split_, saturating_sub(total_, reach_)); split_ < total_; ++split_)
        take_out_larger_parts(split_, job);
      find_winning_rests(job);
      settle(job);
      share_solved(exchange_, {own_parts_[total_]}, [&](IndexRange sums, BitRanges& ranges) {
        ranges.push_back({set(), space_.start(total_) + sums.first, sums.size()});
      });
      done += size_of(total_);
      if (grundy_) record();
      if (++total_ <= space_.total() || !grundy_ || valued_ == space_.size()) continue;
      ++value_;
      total_ = split_ = 0;
    }
    if (total_ > space_.total()) {
      handed_over_ = grundy_ ? handed_over_ : space_.size();
      return values_.solved_below(hand_over(handed_over_, space_.size()));
    }
    return values_.solved_below(grundy_ ? 0 : space_.start(total_) / 64 * 64);
  }

  void checkpoint(Archive& own) override {
    JointArchive archive(own, exchange_);
    archive.value(value_);
    archive.value(total_);
    archive.value(valued_);
    values_.checkpoint(archive, grundy_ ? space_.size() : space_.start(total_));
    archive.array(set_.data(), set_.size());
    archive.array(taken_.data(), taken_.size());
  }

 private:
  // A task's own words, with room for stretches that stick out.
  struct Scratch {
    std::vector<u64> words;

    u64* padded(u64 number, u64 size, u64 margin) {
      words.resize(2 * size + 4 * margin);
      return &words[number * (size + 2 * margin) + margin];
    }
  };

  u64 size_of(u64 total) const { return space_.partitions().count(total, total); }

  // Where a rank's part of a layer starts: at a whole word of the space, with even shares of work.
  Index start_of_part(u64 total, u64 rank) const {
    const u64 size = size_of(total);
    if (rank == 0 || rank == exchange_.ranks()) return rank == 0 ? 0 : size;
    const auto work_before = [&](Index end) {
      u128 work = 0;
      for (u64 heap = 1; heap <= total; ++heap)
        work += u128{holders_.without(heap, total, {0, end}).end} * (splits_[heap].size() + 1);
      return work;
    };
    const u128 share = work_before(size) * rank / exchange_.ranks();
    const u64 step = divide_up(size, 256 * exchange_.ranks());
    const Index first =
        step * last_passing(size / step, [&](u64 i) { return work_before(i * step) <= share; });
    return std::min(size, round_up(space_.start(total) + first, 64) - space_.start(total));
  }

  // For each heap, the others beside it in this rank's part of a layer.
  std::vector<IndexRange> own_rests(u64 total) const {
    std::vector<IndexRange> rests(total + 1);
    for (u64 heap = 1; heap <= total; ++heap)
      rests[heap] = holders_.without(heap, total, own_parts_[total]);
    return rests;
  }

  // For each larger part, the rests_of() that total which this rank will look at.
  std::vector<IndexRange> wanted_rests(u64 total) const {
    std::vector<IndexRange> wanted(total + 1, {kHuge, 0});
    for (u64 later = total + 1; later <= std::min(space_.total(), total + reach_); ++later) {
      const std::vector<IndexRange> rests = own_rests(later);
      for (const auto [heap, smaller, larger] : moves_by_removed_[later - total]) {
        if (heap > later) break;
        if (rests[heap].size() == 0) continue;
        const IndexRange read = holders_.with(smaller, later - heap, rests[heap]);
        wanted[larger] = {std::min(wanted[larger].first, read.first),
                          std::max(wanted[larger].end, read.end)};
      }
    }
    return wanted;
  }

  // The positions of one task. A small layer has smaller ones, so that it keeps many threads busy.
  u64 grain() const {
    const u64 share = size_of(total_) / 4 / thread_count() / exchange_.ranks();
    return round_up(std::clamp(share, tuning_.task / 8, tuning_.task), 64);
  }

  // The sums with the current value.
  u64* set() const { return grundy_ ? set_.data() : values_.array<u64>(Column::Outcome); }

  // The sums that give one of the set with that total, when `heap` is added to them.
  BitSource rests_of(u64 total, u64 heap) const {
    if (heap == 0) return {set(), space_.start(total)};
    return {&rests_[total % reach_][below_[total - heap]], 0};
  }

  // Calls `work(heap, from, to, scratch)` in parallel for pieces that cover parts[heap] of each
  // layer `total - heap`. They start on whole words; bits outside the parts may come out wrong.
  template <class Work>
  void for_each_lower_piece(u64 total, const std::vector<IndexRange>& parts, const Job& job,
                            const Work& work) {
    const auto piece_of = [&](u64 heap) {
      if (parts[heap].first >= parts[heap].end) return;
      for_each_piece(parts[heap].first / 64 * 64, parts[heap].end, job,
                     [&](u64 from, u64 to, u64* scratch, u64*) { work(heap, from, to, scratch); });
    };
    if (size_of(total) > tuning_.task / 16)
      return parallel_for(total, [&](u64 i) { piece_of(i + 1); });
    for (u64 heap = 1; heap <= total; ++heap) piece_of(heap);
  }

  // Each piece gets two scratch arrays.
  void for_each_piece(u64 first, u64 end, const Job& job, const auto& work) {
    parallel_ranges(first, end, grain(), [&](u64 from, u64 to) {
      job.throw_if_stopped();
      const auto scratch = scratch_.borrow();
      const u64 words = tuning_.task / 64;
      work(from, to, scratch->padded(0, words, holders_.margin()),
           scratch->padded(1, words, holders_.margin()));
    });
  }

  void take_out_larger_parts(u64 total, const Job& job) {
    for_each_lower_piece(
        total, wanted_rests(total), job, [&](u64 heap, u64 from, u64 to, u64* found) {
          holders_.take_out(heap, total, std::array{rests_of(total, 0)}, from, to, found);
          std::copy_n(found, words_for(to - from),
                      &rests_[total % reach_][below_[total - heap] + from / 64]);
        });
  }

  // For each heap, the others beside which it has a move into the set.
  void find_winning_rests(const Job& job) {
    for_each_lower_piece(total_, own_rests(total_), job,
                         [&](u64 heap, u64 from, u64 to, u64* found) {
                           const u64 words = words_for(to - from);
                           u64* winning = &winning_rests_[below_[total_ - heap] + from / 64];
                           std::fill_n(winning, words, 0);
                           std::vector<BitSource> layers;
                           for (const auto& [smaller, larger_ones] : splits_[heap]) {
                             const u64 total = total_ - heap + smaller;
                             layers.clear();
                             for (const u64 larger : larger_ones)
                               layers.push_back(rests_of(total + larger, larger));
                             if (smaller > 0) {
                               holders_.take_out(smaller, total, layers, from, to, found);
                               for (u64 i = 0; i < words; ++i) winning[i] |= found[i];
                               continue;
                             }
                             for (const BitSource& layer : layers) {
                               const u64* bits = layer.words + from / 64;
                               if (layer.first == 0) {
                                 for (u64 i = 0; i < words; ++i) winning[i] |= bits[i];
                               } else {
                                 for (u64 i = 0; i < words; ++i)
                                   winning[i] |= read_bits(bits + i, layer.first);
                               }
                             }
                           }
                         });
  }

  // The pieces are cut at whole words of the space.
  void settle(const Job& job) {
    const Index start = space_.start(total_);
    const IndexRange own = own_parts_[total_];
    const bool ends_are_out = value_ == 0 && ending_.is_won();
    const bool all_can_move =
        std::none_of(splits_.begin() + 1, splits_.end(), std::mem_fn(&Splits::empty));
    for_each_piece(
        start + own.first, start + own.end, job, [&](Index from, Index to, u64* out, u64* movable) {
          const u64 words = words_for(to - from);
          std::fill_n(out, words, 0);
          std::fill_n(movable, words, !ends_are_out || (all_can_move && total_ > 0) ? kAllBits : 0);
          for (u64 heap = 1; heap <= total_; ++heap) {
            if (splits_[heap].empty()) continue;
            holders_.put_in(heap, total_, &winning_rests_[below_[total_ - heap]], from - start,
                            to - start, out);
            if (ends_are_out && !all_can_move)
              holders_.put_in(heap, total_, nullptr, from - start, to - start, movable);
          }
          for (u64 i = 0; i < words; ++i)
            out[i] = movable[i] & ~out[i] &
                     (grundy_ ? ~read_bits(taken_.data(), from + 64 * i) : kAllBits);
          set()[from / 64] &= low_bits(from % 64);
          append_bits(set(), from, out, 0, to - from);
        });
  }

  void record() {
    const Index start = space_.start(total_);
    std::atomic<u64> count = 0;
    parallel_ranges(start, start + size_of(total_), grain(), [&](Index from, Index to) {
      with_type_of_width(values_.width(Column::Grundy), [&]<class T>(T) {
        T* values = values_.array<T>(Column::Grundy);
        const auto value = static_cast<T>(value_);
        u64 found = 0;
        for (u64 word = from / 64; word < words_for(to); ++word) {
          u64 bits = set_[word] & ~taken_[word];
          taken_[word] |= bits;
          for (; bits != 0; bits &= bits - 1, ++found)
            values[64 * word + lowest_bit_index(bits)] = value;
        }
        count += found;
      });
    });
    valued_ += count;
  }

  const Sums& space_;
  Ending ending_;
  Exchange& exchange_;
  bool grundy_;
  LayersTuning tuning_;
  Holders holders_;
  std::vector<Splits> splits_;  // of each heap
  std::vector<std::vector<SplitHeap>>
      moves_by_removed_;  // those that leave a heap, by rising heaps
  u64 reach_ = 0;         // the most that a move removes, if it leaves a heap

  // Where the layer of each total starts, in words, when they are kept one after another.
  std::vector<u64> below_ = {0};

  std::vector<IndexRange> own_parts_;  // of each layer, the sums that this rank settles
  StoredValues values_;
  Buffer<u64> set_;
  Buffer<u64> taken_;               // the sums that have their Grundy value
  std::vector<Buffer<u64>> rests_;  // for the last `reach_` totals
  Buffer<u64> winning_rests_;
  Pool<Scratch> scratch_;

  u64 value_ = 0;
  u64 total_ = 0;  // the next to solve
  u64 split_ = 0;  // the totals below have their rests
  u64 valued_ = 0;
  Index handed_over_ = 0;
};

// Grundy values take a pass each. This guesses how many there are, from the smallest sums.
double guess_layer_passes(const Sums& space, const HeapOptions& options, Ending ending) {
  const auto values_up_to = [&](u64 total) {
    const Sums small(total);
    LayerEngine trial(small, options, {ending, {.outcome = true, .grundy = true}}, {});
    trial.start();
    while (trial.advance(Job()).end < small.size()) {
    }
    return static_cast<double>(trial.passes());
  };
  constexpr u64 kTrial = 28;
  if (space.total() <= kTrial) return 1;
  const double values = values_up_to(kTrial);
  const double doublings = std::log2(static_cast<double>(space.total()) / kTrial);
  return values * std::pow(values / values_up_to(kTrial / 2), doublings);
}

}  // namespace

bool suits_layers(const HeapRules& rules, const Sums& space, const Columns& columns) {
  if (columns.remoteness || (rules.code() != nullptr && rules.code()->most_heaps() > 2))
    return false;
  bool all_suit = true;
  for (u64 heap = 1; heap <= space.total(); ++heap)
    rules.heap_options(
        heap, [&](Parts parts) { all_suit &= total_of(parts) < heap && parts.size() <= 2; });
  return all_suit;
}

std::unique_ptr<Engine> make_layer_engine(const Sums& space, const HeapOptions& options,
                                          const Task& task, LayersTuning tuning) {
  return std::make_unique<LayerEngine>(space, options, task, tuning);
}

Offers offer_layers(const Problem& problem, const Shape& /*shape*/, const Task& task) {
  const Sums* sums = problem.space->as<Sums>();
  const HeapRules* rules = problem.game->heap_rules();
  if (sums == nullptr || rules == nullptr) return "it needs the sums of heaps up to a total";
  if (!suits_layers(*rules, *sums, task.columns))
    return "it gives no remoteness, and a move must take a counter and leave at most two heaps";
  const double passes =
      task.columns.grundy ? guess_layer_passes(*sums, rules->as_function(), task.ending) : 1;
  return Offer{seconds_on(*sums, 3.2 * passes),
               [=, &task] { return make_layer_engine(*sums, rules->as_function(), task); }, true};
}

}  // namespace retronim
