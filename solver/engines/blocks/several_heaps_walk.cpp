// Interchangeable heaps of which a move lowers several. The positions are taken one at a time.
#include <bit>

#include "solver/engines/blocks/blocks.hpp"
#include "solver/engines/blocks/sorted_walk.hpp"

namespace retronim::blocks {
namespace {

class SeveralHeapsWalk : public SortedWalk {
 protected:
  SeveralHeapsWalk(const SortedBox& space, u64 counts, Tuning tuning)
      : SortedWalk(tuning, false, space.max() + 1, space.heaps()),
        heaps_(space.heaps()),
        counts_(counts & low_bits(heaps_ + 1)),
        most_(saturating_sub(std::bit_width(counts_), 1)) {
    sections_ = {{heaps_, 0}};
    needs_ = {space.size(), 1, 0, kHuge, heaps_ * space.max()};
  }

  bool allows(u64 count) const { return (counts_ >> count & 1) != 0; }

  u64 heaps_;
  u64 counts_;
  u64 most_;
};

// Each heap is lowered by any amount, so the lines feed each other as in FaceMoves.
//
// Along a line one heap runs, and the others stand. Line (r, q) of those others holds the options
// that lower the running heap, and r - 1 of the q largest others. It is fed only while the running
// heap is below those q, so that each set of heaps is met once, at its smallest.
class SortedFacesWalk : public SeveralHeapsWalk {
 public:
  SortedFacesWalk(const SortedBox& space, u64 counts, Tuning tuning)
      : SeveralHeapsWalk(space, counts, tuning) {
    for (u64 r = 2; r <= most_; ++r) {
      first_[r] = per_others_ - (r - 1);
      per_others_ += heaps_ - (r - 1);
    }
    needs_.lines = saturating_mul(count(heaps_ - 1, space.max()), per_others_);
    needs_.cost = 10 + static_cast<double>(heaps_ * (per_others_ + 4)) / 2;
  }

 private:
  bool solve_head(const Head& head, const Pass& pass, Scratch& /*scratch*/) const override {
    return pass.dispatch([&]<bool kScores, class T>() { return visit<kScores, T>(head, pass); });
  }

  template <bool kScores, class T>
  bool visit(const Head& head, const Pass& pass) const {
    const auto join = &Pass::join<kScores>;
    const u64 heaps = heaps_;
    const u64 most = most_;
    std::array<u32*, kMaxHeaps> lines;  // of each heap, from the largest down
    for_each_place(head, 0, [&](u64 place, Index others) {
      lines[heaps - 1 - place] = pass.lines + others * per_others_;
    });

    // among[r][q] has the options that lower just r of the q largest heaps.
    std::array<std::array<u32, kMaxHeaps + 1>, kMaxHeaps + 1> among;
    u32 options = 0;
    for (u64 r = 1; r <= most; ++r) {
      u32 so_far = among[r][r - 1] = 0;
      for (u64 q = r - 1; q < heaps; ++q)
        among[r][q + 1] = so_far = join(so_far, lines[q][r == 1 ? 0 : first_[r] + q]);
      if (allows(r)) options = join(options, so_far);
    }

    const bool is_done = !kScores && pass.is_done<T>(head.first);
    const u32 own = is_done ? 0 : pass.settle<kScores>(options);
    for (u64 i = 0; i < heaps; ++i) {
      if (i + 1 < heaps && lines[i] == lines[i + 1])
        continue;  // the equal heap does this, and more
      u32* line = lines[i];
      line[0] = join(line[0], own);
      for (u64 r = 2; r <= std::min(most, i + 1); ++r) {
        u32* fed = line + first_[r];
        for (u64 q = r - 1; q <= i; ++q) fed[q] = join(fed[q], among[r - 1][q]);
      }
    }
    return !is_done && pass.store<kScores, T>(head.first, own);
  }

  u64 per_others_ = 1;                      // lines
  std::array<u64, kMaxHeaps + 1> first_{};  // line (r, q) is number first_[r] + q of them
};

// Each heap is lowered by one. Of equal heaps the first are taken, so that the list still ascends.
class SortedStepsWalk : public SeveralHeapsWalk {
 public:
  SortedStepsWalk(const SortedBox& space, u64 counts, Tuning tuning)
      : SeveralHeapsWalk(space, counts, tuning) {
    needs_.most_options = 0;
    for (u64 r = 1; r <= most_; ++r)
      needs_.most_options += allows(r) ? count_multisets(heaps_ - r + 1, r) : 0;
    needs_.cost = 20 + static_cast<double>(needs_.most_options);
  }

 private:
  template <bool kScores, class T>
  struct Options {
    const Pass& pass;
    u64 heaps = 0;                      // that are not empty
    std::array<u64, kMaxHeaps> drop;    // of the index, when a heap is lowered
    std::array<u64, kMaxHeaps> larger;  // the next heap that is

    // Bit k of `counts` allows lowering k more heaps, from heap `first` on.
    u32 from(Index index, u64 first, u64 counts) const {
      u32 summary = (counts & 1) != 0 ? pass.summary_of<kScores>(pass.array<T>()[index]) : 0;
      if (counts < 2) return summary;
      for (u64 i = first; i + lowest_bit_index(counts >> 1) < heaps; i = larger[i]) {
        summary = Pass::join<kScores>(
            summary, counts == 2 ? pass.summary_of<kScores>(pass.array<T>()[index - drop[i]])
                                 : from(index - drop[i], i + 1, counts >> 1));
      }
      return summary;
    }
  };

  bool solve_head(const Head& head, const Pass& pass, Scratch& /*scratch*/) const override {
    return pass.dispatch([&]<bool kScores, class T>() {
      if (!kScores && pass.is_done<T>(head.first)) return false;
      Options<kScores, T> options{pass};
      u64 empty = 0;
      while (empty < heaps_ && head.x[empty] == 0) ++empty;
      options.heaps = heaps_ - empty;
      for (u64 i = options.heaps; i-- > 0;) {
        const u64 place = empty + i;
        const bool tied = i + 1 < options.heaps && head.x[place] == head.x[place + 1];
        options.drop[i] = term(head.x[place], place) - term(head.x[place] - 1, place);
        options.larger[i] = tied ? options.larger[i + 1] : i + 1;
      }
      return pass.store<kScores, T>(head.first,
                                    pass.settle<kScores>(options.from(head.first, 0, counts_)));
    });
  }
};

}  // namespace

std::unique_ptr<Walk> walk_sorted_faces(const SortedBox& space, u64 counts, Tuning tuning) {
  return std::make_unique<SortedFacesWalk>(space, counts, tuning);
}

std::unique_ptr<Walk> walk_sorted_steps(const SortedBox& space, u64 counts, Tuning tuning) {
  return std::make_unique<SortedStepsWalk>(space, counts, tuning);
}

}  // namespace retronim::blocks
