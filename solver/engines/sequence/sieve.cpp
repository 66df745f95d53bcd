// Subtraction games with many scattered amounts, such as the squares, one value at a time.
//
// The heaps of value g are the P-positions of the game from which the heaps of lower value have
// been struck out. So each value has a plane of bits, one for each heap, and is sieved like the
// primes: the first heap that is still free gets the value, and strikes out those that can move to
// it. Outcomes need only the plane of value 0.
//
// Striking out is done in bulk. For a cell of heaps, each amount is one shifted OR of the
// plane. Amounts are grouped by their remainder mod 8, so that the loads need no shift of their
// own. Cells of (heaps, value) run as a wavefront.
#include <array>

#include "solver/engines/sequence/kernels.hpp"
#include "solver/engines/sequence/method.hpp"
#include "solver/support/parallel.hpp"

namespace retronim::sequence {
namespace {

constexpr u64 kPiece = 8 * kPieceBytes;  // heaps
constexpr u64 kCell = 16 * kPiece;
constexpr u64 kMargin = kCell + kPiece;  // of zeros around a plane

class SieveMethod : public SequenceMethod {
 public:
  SieveMethod(const std::vector<u64>& amounts, const SequenceTask& task)
      : outcomes_(task.column == Column::Outcome),
        size_(task.size),
        reach_(amounts.back()),
        won_below_(task.play == Play::Misere ? amounts.front() : 0) {
    for (const u64 amount : amounts) {
      back_[-amount % 8].push_back(static_cast<u32>(divide_up(amount, 8)));
      for (u64 bit = 0; bit < 64 && amount + bit < kPiece; ++bit)
        set_bit(&near_[bit * kPieceWords], amount + bit);
    }
  }

  void extend(Sequence& values, u64 end, const Job& job) override {
    first_ = values.size() / kPiece * kPiece;
    end =
        std::min(end, first_ + std::max<u64>(kCell * thread_count() * 4, outcomes_ ? 1U << 20 : 0));
    const u64 cells = divide_up(end - first_, kCell);
    end_ = round_up(end, kPiece);
    if (held_ != values.size() || end_ > origin_ + capacity_) rebuild(values, job);
    free_.assign((end_ - first_) / 64, kAllBits);
    struck_.assign(outcomes_ ? free_.size() : 0, 0);

    // A single plane gives the wavefront nothing to share out, but most amounts reach far back.
    split_ = outcomes_ ? (end_ - first_) / 8 + 72 : kHuge;
    parallel_for(outcomes_ ? cells : 0, [&](u64 cell) {
      job.throw_if_stopped();
      const u64 from = first_ + cell * kCell;
      strike(planes_[0], from, std::min(kCell, end_ - from), split_, kHuge,
             &struck_[cell * kCell / 64]);
    });
    wavefront(std::array{cells, planes_.size()}, [&](u64 cell) {
      job.throw_if_stopped();
      sieve(cell / planes_.size(), cell % planes_.size());
    });
    while (!outcomes_ && std::ranges::any_of(free_, [](u64 word) { return word != 0; })) {
      add_plane(job);
      for (u64 cell = 0; cell < cells; ++cell) sieve(cell, planes_.size() - 1);
    }
    copy_out(values, end, job);
    held_ = end;
  }

 private:
  struct Plane {
    u64* bits;
    u64 first = kHuge;  // no heap below has the value
  };

  u64* word_of(const Plane& plane, u64 heap) const {
    return &plane.bits[(heap - origin_ + kMargin) / 64];
  }

  // Short planes are allocated several at a time, to get huge pages.
  void add_plane(const Job& job) {
    job.reserve((planes_.size() + 1) * (end_ - origin_) / 8 + end_, "the sieve");
    const u64 words = (capacity_ + 2 * kMargin) / 64;
    const u64 together = outcomes_ || words < 1U << 13 ? 1 : divide_up(u64{1} << 19, words);
    if (planes_.size() % together == 0) memory_.emplace_back(together * words);
    planes_.push_back({&memory_.back()[planes_.size() % together * words]});
  }

  // Starts the planes afresh, with just the heaps that a move can still reach.
  void rebuild(const Sequence& values, const Job& job) {
    origin_ = saturating_sub(first_, reach_) / kPiece * kPiece;
    capacity_ = std::min(round_up(size_, kPiece),
                         std::max(4 * (end_ - origin_), saturating_mul(reach_, 2)));
    capacity_ = round_up(std::min(capacity_, 64 * (end_ - origin_)), kPiece);
    planes_.clear();
    memory_.clear();
    while (planes_.size() < (outcomes_ ? 1 : 2)) add_plane(job);
    values.visit([&](const auto* known) {
      for (u64 heap = origin_; heap < first_; ++heap) {
        if (outcomes_ && known[heap] != 0) continue;
        while (known[heap] >= planes_.size()) add_plane(job);
        Plane& plane = planes_[known[heap]];
        set_bit(word_of(plane, heap), heap % 64);
        plane.first = std::min(plane.first, heap);
      }
    });
  }

  // Strikes out those of `count` heaps that can move onto the plane by an amount of `least` bytes
  // or more, and fewer than `most`.
  void strike(const Plane& plane, u64 first, u64 count, u64 least, u64 most, u64* struck) const {
    if (plane.first >= first + count) return;
    most = std::min(most, (first + count - plane.first) / 8 + 2);
    alignas(64) std::array<u64, kCell / 64 + 8> found;
    for (unsigned shift = 0; shift < 8; ++shift) {
      const auto from = std::ranges::lower_bound(back_[shift], least);
      const auto to = std::ranges::lower_bound(back_[shift], most);
      if (from >= to) continue;
      std::fill_n(found.begin(), count / 64 + 8, 0);
      or_earlier(reinterpret_cast<const u8*>(word_of(plane, first)), {from, to}, count / 8 + 64,
                 found.data());
      or_shifted(found.data(), shift, count / 64, struck);
    }
  }

  void sieve(u64 cell, u64 value) {
    Plane& plane = planes_[value];
    const u64 first = first_ + cell * kCell;
    const u64 count = std::min(kCell, end_ - first);
    u64* free = &free_[cell * kCell / 64];
    const auto none = [](const u64* words, u64 size) {
      return std::all_of(words, words + size, std::logical_not());
    };
    std::fill_n(word_of(plane, first), count / 64, 0);
    if (none(free, count / 64)) return;

    alignas(64) std::array<u64, kCell / 64> struck{};
    if (outcomes_) std::copy_n(&struck_[cell * kCell / 64], count / 64, struck.begin());
    // In misère play the heaps without a move skip the value 0.
    for (u64 i = 0; value == 0 && i < count / 64 && first + 64 * i < won_below_; ++i) {
      struck[i] |= low_bits(won_below_ - first - 64 * i);
    }
    const u64 within = std::min(split_, count / 8 + 1);  // these amounts may lead into the cell
    strike(plane, first, count, within, split_, struck.data());
    for (u64 at = 0; at < count / 64; at += kPieceWords) {
      if (none(free + at, kPieceWords)) continue;
      const u64 piece = first + 64 * at;
      strike(plane, piece, kPiece, 0, within, &struck[at]);
      std::array<u64, 2 * kPieceWords> scratch{};
      std::copy_n(&struck[at], kPieceWords, scratch.begin());
      sieve_piece(free + at, scratch.data(), near_.data(), word_of(plane, piece));
      if (plane.first == kHuge && !none(word_of(plane, piece), kPieceWords)) plane.first = piece;
    }
  }

  void copy_out(Sequence& sequence, u64 end, const Job& job) const {
    const u64 known = sequence.size();
    u64 highest = planes_.size() - 1;
    const auto occurs = [&](const Plane& plane) {
      for (u64 heap = first_; heap < end; heap += 64) {
        if ((*word_of(plane, heap) & low_bits(end - heap)) != 0) return true;
      }
      return false;
    };
    while (highest > 0 && !occurs(planes_[highest])) --highest;
    sequence.make_fit(highest, job);
    sequence.visit([&]<class T>(T* values) {
      parallel_ranges(known, end, kCell, [&](u64 from, u64 to) {
        std::fill(values + from, values + to, 1);
        for (u64 value = 0; value <= highest; ++value) {
          for (u64 heap = from / 64 * 64; heap < to; heap += 64) {
            u64 bits = *word_of(planes_[value], heap) & low_bits(to - heap) &
                       ~low_bits(saturating_sub(from, heap));
            for (; bits != 0; bits &= bits - 1)
              values[heap + lowest_bit_index(bits)] = static_cast<T>(value);
          }
        }
      });
    });
    sequence.set_size(end);
  }

  bool outcomes_;
  u64 size_;
  u64 reach_;
  u64 won_below_;
  std::array<std::vector<u32>, 8> back_;      // amount = 8 * back_[shift][i] - shift, ascending
  std::array<u64, 64 * kPieceWords> near_{};  // the amounts within a piece, from each bit of a word

  std::vector<Buffer<u64>> memory_;
  std::vector<Plane> planes_;  // of the heaps [origin_, origin_ + capacity_)
  u64 origin_ = 0;
  u64 capacity_ = 0;
  u64 held_ = kHuge;  // the planes are right below this heap

  // Of the current step, which covers whole pieces.
  u64 first_ = 0;
  u64 end_ = 0;
  u64 split_ = 0;  // amounts of this many bytes or more are in struck_
  std::vector<u64> free_;
  std::vector<u64> struck_;
};

}  // namespace
}  // namespace retronim::sequence

namespace retronim {

std::unique_ptr<SequenceMethod> make_sieve_method(const std::vector<u64>& amounts,
                                                  const SequenceTask& task) {
  return std::make_unique<sequence::SieveMethod>(amounts, task);
}

}  // namespace retronim
