// Finite codes that leave at most two heaps. As the run grows, this looks for the best mask and
// chooses between the quadratic method and the sparse-space one.
//
// The sparse-space method proposes a run of candidates, then confirms them. At the first wrong one
// it rolls back, and that heap, which is rare, is solved over all its splits. Only confirmed values
// ever join the sequence.
#include <optional>

#include "solver/engines/sequence/candidates.hpp"
#include "solver/engines/sequence/method.hpp"
#include "solver/engines/sequence/quadratic.hpp"
#include "solver/engines/sequence/witnesses.hpp"
#include "solver/support/parallel.hpp"

namespace retronim::sequence {
namespace {

constexpr u64 kWorkPerStep = u64{1} << 30;  // splits, for each thread
constexpr u64 kFewestProposed = 64;

class PairMethod : public SequenceMethod {
 public:
  PairMethod(const Code& code, bool eager) : rules_(code), quadratic_(rules_), eager_(eager) {}

  void extend(Sequence& values, u64 end, const Job& job) override {
    if (values.size() >= next_review_) review(values);
    const u64 per_heap =
        rules_.splits.size() * (candidates_ ? candidates_->rare_heaps() / 4 : values.size() / 2);
    end = std::min(
        {end, next_review_, values.size() + kWorkPerStep * thread_count() / (per_heap + 256) + 1});
    if (!candidates_) {
      histogram_.count(values, values.size());
      return quadratic_.extend(values, end, histogram_.range(), job);
    }
    while (values.size() < end && candidates_) extend_sparsely(values, end, job);
  }

 private:
  // Two common parts must give a rare value. With a parity bit that holds only if all splits remove
  // an even number, or all an odd one, and that decides which heaps have the bit.
  ParityBit usable_parity() const {
    const auto odd =
        std::ranges::count_if(rules_.splits, [](auto& split) { return split.removed % 2 == 1; });
    if (odd == 0) return ParityBit::OddHeaps;
    return odd == std::ssize(rules_.splits) ? ParityBit::EvenHeaps : ParityBit::None;
  }

  bool sparse_pays(const Sequence& values, const Histogram::Choice& choice) const {
    const u64 size = values.size();
    const u64 range = histogram_.range();
    if (choice.rarity.mask == 0 || range > Candidates::kLargestRange) return false;
    if (size < 2 * rules_.most_removed + kPieceWords + 8) return false;
    if (eager_) return true;
    // A row costs about as much as a split for each 16 bytes, and a roll-back 100,000 splits.
    u64 recent = 0;
    const u64 sample = std::min<u64>(size / 8, 1U << 16);
    for (u64 heap = size - sample; heap < size; ++heap)
      recent += choice.rarity.is_rare(values[heap], heap) ? 1 : 0;
    const u64 rows = choice.rare_heaps * Candidates::row_bytes(range) / 32 * rules_.splits.size();
    const u64 cost = rows + recent * (100'000 + 64 * rows) / sample + 400;
    return cost < (size / 2 < 4 * range ? size / 2 : 4 * range + size / 8);
  }

  void review(const Sequence& values) {
    next_review_ = values.size() + std::max<u64>(eager_ ? 16 : 256, values.size() / 8);
    histogram_.count(values, values.size());
    const Histogram::Choice choice = histogram_.best({usable_parity()});
    if (values.size() == 0 || !sparse_pays(values, choice)) return candidates_.reset();
    // The bit that the rows drop must be among theirs.
    const u64 row_range = std::max(histogram_.usual_range(choice.rarity),
                                   u64{2} << lowest_bit_index(choice.rarity.mask));
    if (candidates_ && range_ == histogram_.range() && candidates_->row_range() == row_range &&
        (!eager_ || choice.rarity == rarity_) &&
        candidates_->rare_heaps() <= choice.rare_heaps + choice.rare_heaps / 8) {
      return;
    }
    rarity_ = choice.rarity;
    range_ = histogram_.range();
    candidates_.emplace(rules_, rarity_, range_, row_range);
    candidates_->catch_up(values);
    witnesses_.emplace(rules_, rarity_, range_);
  }

  void extend_sparsely(Sequence& values, u64 end, const Job& job) {
    job.throw_if_stopped();
    const u64 start = values.size();
    end = std::min(end, start + to_propose_);
    const u64 proposed = candidates_->propose(values, end, job);
    values.set_size(proposed > start ? witnesses_->confirm(values, proposed) : start);
    candidates_->accept(values.size());
    if (values.size() == end) {
      to_propose_ = std::min(to_propose_ + to_propose_ / 2, Witnesses::kMostProposed);
      return;
    }
    to_propose_ = std::max(kFewestProposed, to_propose_ / 4);
    quadratic_.extend(values, values.size() + 1, range_, job);
    if (values[values.size() - 1] < candidates_->row_range()) return candidates_->catch_up(values);
    candidates_.reset();
    next_review_ = 0;
  }

  PairRules rules_;
  QuadraticSolver quadratic_;
  bool eager_;
  Histogram histogram_;
  u64 next_review_ = 0;

  // Of the sparse-space method, which is in use while there are candidates.
  Rarity rarity_;
  u64 range_ = 0;
  std::optional<Candidates> candidates_;
  std::optional<Witnesses> witnesses_;
  u64 to_propose_ = kFewestProposed;  // how far to speculate
};

}  // namespace
}  // namespace retronim::sequence

namespace retronim {

std::unique_ptr<SequenceMethod> make_pair_method(const Code& code, bool eager) {
  return std::make_unique<sequence::PairMethod>(code, eager);
}

}  // namespace retronim
