#include "solver/engines/lister.hpp"

#include <numeric>

#include "solver/moves/status_rules.hpp"
#include "solver/spaces/sorted_box.hpp"
#include "solver/support/parallel.hpp"
#include "solver/values/kernels.hpp"

namespace retronim {
namespace {

constexpr u64 kSiftedAtOnce = u64{1} << 18;

class Sifter final : public Lister {
 public:
  Sifter(Engine& engine, const Problem& problem, u64 memory)
      : engine_(engine),
        problem_(problem),
        space_(*problem.space),
        sorted_(space_.as<SortedBox>()),
        memory_(memory) {}

  Listed list(const Job& job) override {
    if (sorted_ == nullptr) return sift(job);
    gather(sift(job), job);
    if (end_ < space_.size()) return {};
    parallel_sort(std::span(mirrored_), std::greater());
    return {mirrored_.size(),
            [this](u64 first, u64 count, PositionList& out, u64 at) {
              Position position;
              for (const Index index : std::span(mirrored_).subspan(first, count)) {
                space_.unrank(index, position);
                out.set(at++, mirror(position));
              }
            },
            true};
  }

  void checkpoint_list(Archive& archive) override {
    engine_.checkpoint(archive);
    archive.value(end_);
    archive.list(mirrored_);
  }

  u64 most_listed() const override { return space_.size(); }

 private:
  // The P-positions are only counted here, piece by piece, and found again when they are read.
  Listed sift(const Job& job) {
    const Solved solved = engine_.advance(job);
    const Index start = std::exchange(end_, solved.end);
    const auto read_piece = [solved, start](u64 piece, Values& out) {
      const Index first = start + piece * kSiftedAtOnce;
      solved.read(Column::Outcome, first, std::min(kSiftedAtOnce, solved.end - first), out);
      return first;
    };
    std::vector<u64> before(divide_up(end_ - start, kSiftedAtOnce) + 1);
    parallel_for(before.size() - 1, [&](u64 piece) {
      const auto outcomes = outcomes_.borrow();
      read_piece(piece, *outcomes);
      if (count_equal(*outcomes, static_cast<u32>(Outcome::Draw)) > 0)
        throw HasCycles("{} has draws, which --sparse cannot store", problem_.game->name());
      before[piece + 1] = count_equal(*outcomes, static_cast<u32>(Outcome::P));
    });
    std::partial_sum(before.begin(), before.end(), before.begin());
    const auto read = [this, read_piece, before](u64 first, u64 count, PositionList& out, u64 at) {
      const auto outcomes = outcomes_.borrow();
      std::vector<u32> offsets;
      for (const u64 end = first + count; first < end;) {
        const auto piece =
            static_cast<u64>(std::ranges::upper_bound(before, first) - before.begin()) - 1;
        const Index index = read_piece(piece, *outcomes);
        list_p_positions(*outcomes, offsets);
        const u64 taken = std::min(end, before[piece + 1]) - first;
        space_.for_each(index, std::span(offsets).subspan(first - before[piece], taken),
                        [&](Index, PositionView position) { out.set(at++, position); });
        first += taken;
      }
    };
    return {before.back(), read, end_ == space_.size()};
  }

  // A sorted box goes by its largest heap first. So the positions are kept until all are there.
  void gather(const Listed& listed, const Job& job) {
    const u64 before = mirrored_.size();
    job.reserve(memory_ + 3 * sizeof(Index) * (before + listed.count), "ordering the P-positions");
    mirrored_.resize(before + listed.count);
    parallel_ranges(0, listed.count, 1U << 16, [&](u64 first, u64 end) {
      PositionList some;
      Position position;
      some.resize(sorted_->heaps(), end - first);
      listed.read(first, end - first, some, 0);
      for (u64 i = first; i < end; ++i) {
        some.get(i - first, position);
        mirrored_[before + i] = sorted_->ranking().rank(mirror(position));
      }
    });
  }

  // With each heap counted from the bound down, the table's order is the reverse of the
  // lexicographic one.
  Position& mirror(Position& ascending) const {
    std::ranges::reverse(ascending);
    for (u64& heap : ascending) heap = sorted_->max() - heap;
    return ascending;
  }

  Engine& engine_;
  const Problem& problem_;
  const Space& space_;
  const SortedBox* sorted_;
  u64 memory_;
  Index end_ = 0;
  std::vector<Index> mirrored_;
  Pool<Values> outcomes_;
};

}  // namespace

std::unique_ptr<Lister> sift_outcomes(Engine& engine, const Problem& problem, u64 memory) {
  return std::make_unique<Sifter>(engine, problem, memory);
}

BlankOutcomes::BlankOutcomes(const Problem& problem) {
  const moves::StatusRules* statuses = problem.game->structure().statuses;
  if (statuses != nullptr && statuses->valid) statuses_ = graph_of(*problem.game, *problem.space);
}

void BlankOutcomes::read(Index first, u64 count, Values& out) const {
  if (!statuses_) return out.reset_bits(count), void();
  auto* outcomes = out.reset_as<Outcome>(count);
  statuses_->find_statuses(first, first + count, [&](Index from, Index to, PositionStatus status) {
    std::fill(outcomes + (from - first), outcomes + (to - first),
              status == PositionStatus::Absent ? Outcome::NotAPosition : Outcome::N);
  });
}

void BlankOutcomes::mark_p(Values& outcomes, u64 offset) {
  if (outcomes.width() == 1) return set_bit(outcomes.bits(), offset);
  outcomes.as<Outcome>()[offset] = Outcome::P;
}

}  // namespace retronim
