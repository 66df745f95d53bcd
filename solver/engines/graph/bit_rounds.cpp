#include "solver/engines/graph/bit_rounds.hpp"

#include <cmath>

#include "solver/engines/graph/bit_matrix.hpp"
#include "solver/engines/graph/pace.hpp"
#include "solver/engines/graph/rounds.hpp"
#include "solver/spaces/sorted_box.hpp"

namespace retronim {
namespace {

constexpr u16 kFirstRound = 2;
constexpr u64 kWordsAtOnce = 128;    // words of each row that are taken together
constexpr u64 kTask = u64{1} << 14;  // words

u64 power(u64 base, u64 exponent) {
  return exponent == 0 ? 1 : saturating_mul(base, power(base, exponent - 1));
}

class BitRoundEngine : public Engine {
 public:
  BitRoundEngine(const PartMoves& moves, const Task& task)
      : moves_(moves),
        ending_(task.ending),
        states_(moves.states[0]),
        parts_(moves.states.size()),
        rows_(power(states_, parts_ - parts_ / 2)),
        columns_(power(states_, parts_ / 2)),
        space_(make_box(Position(parts_, states_ - 1), {.sorted = moves.sorted})) {}

  std::string_view name() const override { return "bit-rounds"; }
  u64 largest_possible(Column column) const override {
    return column == Column::Outcome ? 2 : kMissing;
  }
  u64 memory() const override {
    return saturating_add(saturating_mul(6, BitMatrix::memory(rows_, columns_)),
                          saturating_mul(rows_, saturating_add(2 * columns_, 32)));
  }
  u64 positions_done() const override { return decided_ / (rows_ * columns_ / space_->size()); }

  void start() override {
    for (u64 side = 0; side < 2; ++side) {
      lines_[side].resize(moves_.lines);
      for (u64 state = 0; state < states_; ++state)
        lines_[side][moves_.line(side, state)].push_back(state);
    }
    turned_.resize(rows_);
    for (u64 row = 0; row < rows_; ++row) turned_[row] = turn(row, parts_ - parts_ / 2);
    for (BitMatrix* matrix : {&known_[0], &known_[1], &set_, &reached_})
      *matrix = BitMatrix(rows_, columns_);
    for (BitMatrix& matrix : transposes_) matrix = BitMatrix(columns_, rows_);
    remoteness_ = Buffer<u16>(rows_ * columns_);
  }

  Solved advance(const Job& job) override {
    for (u64 done = 0; !finished_; done += rows_ * columns_) {
      if (done > std::min(u64{1} << 30, 8 * rows_ * columns_)) return {};
      if (round_ + kFirstRound >= 0xFFFF) throw UsageError("best play lasts over 65,500 moves");
      if (round_ == 0) find_ends(job);
      const bool to_p = ending_.outcome_before(round_) == Outcome::P;
      if (round_ > 0) find_reach(to_p ? 0 : 1, job);
      finished_ = record(to_p ? 0 : 1, to_p || round_ == 0) == 0;
      ++round_;
    }
    return {hand_over(handed_over_, space_->size()), std::bind_front(&BitRoundEngine::read, this)};
  }

  void checkpoint(Archive& archive) override {
    archive.value(round_);
    archive.value(decided_);
    archive.value(finished_);
    for (const BitMatrix* matrix : {&known_[0], &known_[1], &set_})
      archive.array(matrix->words().data(), matrix->words().size());
    archive.array(remoteness_.data(), remoteness_.size());
  }

 private:
  using Lines = std::vector<std::vector<u64>>;

  u64 turn(u64 index, u64 parts) const {
    return parts == 0 ? 0
                      : turn(index / states_, parts - 1) * states_ + moves_.turned(index % states_);
  }

  // Leaves in `reached_` the positions with a move. If those without one are N, side 0 must not
  // take them for P later on.
  void find_ends(const Job& job) {
    std::ranges::fill(set_.words(), kAllBits);
    find_reach(0, job);
    if (!ending_.is_won()) return;
    std::ranges::transform(reached_.words(), known_[0].words().begin(), std::bit_not());
    find_reach(1, job);
  }

  // Leaves in `reached_` the positions from which that side can move into `set_`.
  void find_reach(u64 side, const Job& job) const {
    set_.transpose_into(transposes_[0]);
    reach_by_rows(lines_[side], transposes_[0], columns_, transposes_[1], true, job);
    transposes_[1].transpose_into(reached_);
    reach_by_rows(lines_[side], set_, rows_, reached_, false, job);
  }

  void reach_by_rows(const Lines& lines, const BitMatrix& set, u64 rows, const BitMatrix& reached,
                     bool afresh, const Job& job) const {
    const u64 words = rows * set.width();
    for (u64 stride = set.width(); stride < words; stride *= states_, afresh = false) {
      const u64 pieces_per_row = divide_up(stride, kWordsAtOnce);
      const u64 grain = divide_up(kTask, states_ * std::min(stride, kWordsAtOnce));
      parallel_ranges(0, words / stride / states_ * pieces_per_row, grain, [&](u64 from, u64 to) {
        job.throw_if_stopped();
        for (u64 piece = from; piece < to; ++piece) {
          const u64 left = piece % pieces_per_row * kWordsAtOnce;
          const u64 first = piece / pieces_per_row * states_ * stride + left;
          for (const auto& line : lines) {
            reach_on_line(line, set.row(0) + first, stride, std::min(kWordsAtOnce, stride - left),
                          afresh ? 0 : kAllBits, reached.row(0) + first);
          }
        }
      });
    }
  }

  // A member reaches the set if two members are in it, or one other.
  static void reach_on_line(std::span<const u64> line, const u64* __restrict set, u64 stride,
                            u64 words, u64 kept, u64* __restrict reached) {
    std::array<u64, kWordsAtOnce> once;
    std::array<u64, kWordsAtOnce> twice;
    for (u64 i = 0; i < words; ++i) once[i] = twice[i] = 0;
    for (const u64 state : line) {
      for (u64 i = 0, at = state * stride; i < words; ++i, ++at) {
        twice[i] |= once[i] & set[at];
        once[i] |= set[at];
      }
    }
    for (const u64 state : line) {
      for (u64 i = 0, at = state * stride; i < words; ++i, ++at)
        reached[at] = (reached[at] & kept) | twice[i] | (once[i] & ~set[at]);
    }
  }

  // Decides the positions in `reached_`, or those outside it, and makes the next round's `set_`.
  u64 record(u64 side, bool outside) {
    const u64 before = decided_;
    const u64 width = set_.width();
    const auto state = static_cast<u16>(kFirstRound + round_);
    // A column's parts are those of a row that has 0 in any further part.
    const u64* turned = turned_.data();
    const u64 further = turned[0] - turned[0] % columns_;
    parallel_ranges(0, rows_, divide_up(kTask, 4 * width), [&](u64 from, u64 to) {
      u64 count = 0;
      for (u64 row = from; row < to; ++row) {
        u16* states = &remoteness_[(side == 0 ? row : turned[row]) * columns_];
        for (u64 word = 0; word < width; ++word) {
          u64& known = known_[side].row(row)[word];
          u64 fresh = (reached_.row(row)[word] ^ (outside ? kAllBits : 0)) & ~known &
                      low_bits(columns_ - 64 * word);
          known |= fresh;
          set_.row(row)[word] = side == 0 ? fresh : ~known;
          for (; fresh != 0; fresh &= fresh - 1, ++count) {
            const u64 column = 64 * word + lowest_bit_index(fresh);
            states[side == 0 ? column : turned[column] - further] = state;
          }
        }
      }
      std::atomic_ref(decided_).fetch_add(count, std::memory_order_relaxed);
    });
    return decided_ - before;
  }

  void read(Column column, Index first, u64 count, Values& out) const {
    if (!moves_.sorted)
      return read_rounds<u16>({&remoteness_[first], count}, kFirstRound, ending_, column, out);
    std::vector<u16> states(count);
    space_->for_each(first, first + count, [&](Index index, PositionView ascending) {
      Index whole = 0;
      for (u64 i = parts_; i-- > 0;) whole = whole * states_ + ascending[i];
      states[index - first] = remoteness_[whole];
    });
    read_rounds<u16>(states, kFirstRound, ending_, column, out);
  }

  PartMoves moves_;
  Ending ending_;
  u64 states_;  // of one part
  u64 parts_;
  u64 rows_;
  u64 columns_;
  std::unique_ptr<Space> space_;
  std::array<Lines, 2> lines_;
  std::vector<u64> turned_;  // each row

  std::array<BitMatrix, 2> known_;  // P with side 0 to move, and N with side 1
  BitMatrix set_;                   // the newest P, or all that is not N
  BitMatrix reached_;
  std::array<BitMatrix, 2> transposes_;
  Buffer<u16> remoteness_;  // of the unsorted box
  u64 round_ = 0;
  u64 decided_ = 0;
  bool finished_ = false;
  Index handed_over_ = 0;
};

// A round costs about 18 nanoseconds a word, and there are about two for each square of each part.
double cost_of_bit_rounds(const PartMoves& moves) {
  const u64 parts = moves.states.size();
  const u64 columns = power(moves.states[0], parts / 2);
  const auto rounds = static_cast<double>(2 * parts * moves.lines);
  const double cost = 3 + 18 * rounds / static_cast<double>(std::min<u64>(columns, 64));
  return moves.sorted ? cost * std::tgamma(static_cast<double>(parts + 1)) : cost;
}

}  // namespace

std::unique_ptr<Engine> make_bit_round_engine(const PartMoves& moves, const Task& task) {
  assert(moves.sides == 2 && moves.states.size() > 1);
  return std::make_unique<BitRoundEngine>(moves, task);
}

Offers offer_bit_rounds(const Problem& problem, const Shape& /*shape*/, const Task& task) {
  const Structure& structure = problem.game->structure();
  const auto* lanes = std::get_if<OnParts>(&structure.moves);
  if (lanes == nullptr || structure.cycles != Cycles::Some) return "it needs lanes with retreats";
  const PartMoves moves = lanes->moves(*problem.space);
  if (moves.states.size() < 2 || moves.states[0] < 2) return "it needs two lanes with room to move";
  if (task.columns.grundy) return "it gives no Grundy values";
  return Offer{seconds_on(*problem.space, cost_of_bit_rounds(moves)),
               [moves, &task] { return make_bit_round_engine(moves, task); }};
}

}  // namespace retronim
