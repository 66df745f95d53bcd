#include "solver/proof/against_table.hpp"

#include "solver/games/census.hpp"
#include "solver/study/scan.hpp"
#include "solver/study/table_cursor.hpp"
#include "solver/support/errors.hpp"

namespace retronim::proof {
namespace {

// The positions of a box that an automaton accepts, by their digits from the top.
class AcceptedPositions {
 public:
  struct Prefix {
    Position position;
    u32 state = 0;
    size_t digits_left = 0;
  };

  AcceptedPositions(const Proof& proof, Position max)
      : automaton_(proof.automata[0]), places_(proof.numeration.places()), max_(std::move(max)) {
    places_.erase(std::ranges::upper_bound(places_, std::ranges::max(max_)), places_.end());
    ends_after_.push_back(automaton_.accepts);
    while (ends_after_.size() <= places_.size()) {
      std::vector<u8> ends(automaton_.states());
      for (size_t i = 0; i < automaton_.next.size(); ++i)
        ends[i / automaton_.alphabet.size()] |= ends_after_.back()[automaton_.next[i]];
      ends_after_.push_back(std::move(ends));
    }
  }

  Prefix start() const { return {Position(max_.size()), 0, places_.size()}; }

  // Calls `visit(prefix)` with each way on that leaves so many digits, and restores it.
  void extend(Prefix& prefix, size_t digits_left, FunctionRef<void(const Prefix&)> visit) const {
    if (ends_after_[prefix.digits_left][prefix.state] == 0) return;
    if (prefix.digits_left == digits_left) return visit(prefix);
    const u32 state = prefix.state;
    const u64 place = places_[--prefix.digits_left];
    const Alphabet& alphabet = automaton_.alphabet;
    for (u32 letter = 0; letter < alphabet.size(); ++letter) {
      prefix.state = automaton_.step(state, letter);
      if (ends_after_[prefix.digits_left][prefix.state] == 0) continue;
      std::array<u64, kMaxHeaps> added{};
      size_t heap = 0;
      for (; heap < max_.size(); ++heap) {
        added[heap] = saturating_mul(place, alphabet.digit(letter, heap));
        if (added[heap] > max_[heap] - prefix.position[heap]) break;
        prefix.position[heap] += added[heap];
      }
      if (heap == max_.size()) extend(prefix, digits_left, visit);
      while (heap-- > 0) prefix.position[heap] -= added[heap];
    }
    prefix.state = state;
    ++prefix.digits_left;
  }

  bool has(Position position) const {
    u32 state = 0;
    for (size_t digit = places_.size(); digit-- > 0;) {
      u32 letter = 0;
      for (size_t heap = 0; heap < position.size(); ++heap) {
        letter +=
            automaton_.alphabet.weight(heap) * static_cast<u32>(position[heap] / places_[digit]);
        position[heap] %= places_[digit];
      }
      state = automaton_.step(state, letter);
    }
    return automaton_.accepts[state] != 0;
  }

 private:
  const Automaton& automaton_;
  std::vector<u64> places_;
  Position max_;
  std::vector<std::vector<u8>>
      ends_after_;  // for each count of digits: the states that can accept then
};

}  // namespace

Findings compare_with_proof(const Table& table, const Proof& proof, const Job& job) {
  const Game& proved = *proof.subject.game.game;
  if (heaps_in_box(table.space()) != proof.subject.game.size() || table.summary().draws > 0)
    throw UsageError("a proof for {0} heaps is compared with a box of {0} heaps that has no draws",
                     proof.subject.game.size());
  const Position max = bounds_of(table.space());
  const bool sorted = table.space().request().sorted;
  const AcceptedPositions accepted(proof, max);
  Findings found{
      count_positions(std::array{table.problem().game.get(), &proved}, max, sorted, job)};
  std::mutex mutex;
  const auto add_mismatch = [&](PositionView position, bool is_p) {
    const std::scoped_lock lock(mutex);
    ++found.mismatches;
    found.keep_if_small(position, Column::Outcome, is_p ? 1 : 0, is_p ? 0 : 1);
  };

  using Prefix = AcceptedPositions::Prefix;
  std::vector<Prefix> tasks = {accepted.start()};
  while (!tasks.empty() && tasks.size() < 1U << 12 && tasks[0].digits_left > 0) {
    for (Prefix& prefix : std::exchange(tasks, {}))
      accepted.extend(prefix, prefix.digits_left - 1,
                      [&](const Prefix& next) { tasks.push_back(next); });
  }
  std::ranges::sort(tasks, {}, &Prefix::position);
  const auto cache =
      std::make_shared<ChunkCache>(table, saturating_sub(job.memory, kBaseMemory) / 4, job);
  Pool<TableCursor> cursors;
  std::atomic<u64> shared = 0;
  parallel_for(tasks.size(), [&](u64 i) {
    const auto cursor = cursors.borrow(cache);
    u64 seen = 0;
    u64 agreed = 0;
    accepted.extend(tasks[i], 0, [&](const Prefix& whole) {
      if (seen++ % 4096 == 0) job.throw_if_stopped();
      if (sorted && !std::ranges::is_sorted(whole.position)) return;
      const std::optional<Value> value = cursor->find(whole.position);
      if (value && value->outcome == Outcome::P) ++agreed;
      if (value && value->outcome != Outcome::P) add_mismatch(whole.position, false);
    });
    job.progress(shared += agreed, table.summary().p_positions);
  });

  // If the proof has all the table's P-positions, none is left to look for.
  if (shared == table.summary().p_positions) return found;
  scan_p_positions(table, nullptr, Position(max.size()), max, job, [&](const PositionList& some) {
    Position position;
    for (u64 i = 0; i < some.size(); ++i) {
      some.get(i, position);
      if (proved.includes(position) && !accepted.has(position)) add_mismatch(position, true);
    }
  });
  return found;
}

}  // namespace retronim::proof
