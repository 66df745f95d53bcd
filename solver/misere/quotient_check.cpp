// By induction, the outcomes are right for all sums just if no P-position has a move to another,
// and every other sum that has a move has one to a P-position.
//
// The first needs only each heap's options against each element. For the second, sums are built up
// from the largest heap down. Each carries the elements z with which it is still stuck: times z it
// is not in P, and no move in it leads into P. There are finitely many such states, and a sum that
// is stuck with z = 1 is a counterexample.
#include "solver/misere/quotient_check.hpp"

#include <map>
#include <set>
#include <utility>

#include "solver/support/format.hpp"
#include "solver/support/text.hpp"

namespace retronim {
namespace {

// A kind of heap: its element, and those of its options.
struct Kind {
  u64 heap;
  Element element;
  std::set<Element> options;
  u64 span;  // the heaps up to this one generate the elements below this
};

std::vector<u64> spans_of_generators(const Monoid& monoid) {
  std::vector<u64> spans;
  for (u64 i = 1; i < monoid.generators(); ++i) spans.push_back(monoid.times_generator(0, i));
  spans.push_back(monoid.order());
  return spans;
}

std::vector<Kind> kinds_of_heaps(const Quotient& quotient, u64 heaps, const Job& job) {
  const std::vector<u64> spans = spans_of_generators(quotient.monoid);
  std::set<std::pair<Element, std::set<Element>>> seen;
  std::vector<Kind> kinds;
  Element largest = 0;
  for (u64 heap = 0; heap < heaps; ++heap) {
    job.throw_if_stopped();
    largest = std::max(largest, quotient.heaps[heap]);
    Kind kind{heap, quotient.heaps[heap], {}, *std::ranges::upper_bound(spans, largest)};
    quotient.game->heap_options(
        heap, [&](Parts parts) { kind.options.insert(quotient.element_of(parts)); });
    if (seen.emplace(kind.element, kind.options).second) kinds.push_back(std::move(kind));
  }
  return kinds;
}

bool commutes(const Monoid& monoid) {
  for (Element x = 0; x < monoid.order(); ++x) {
    for (u64 i = 0; i < monoid.generators(); ++i) {
      for (u64 j = 0; j < i; ++j) {
        if (monoid.times_generator(monoid.times_generator(x, i), j) !=
            monoid.times_generator(monoid.times_generator(x, j), i)) {
          return false;
        }
      }
    }
  }
  return true;
}

// How many of the first `span` elements the first few generators tell apart (Moore's refinement).
u64 count_distinguishable(const Monoid& monoid, u64 span, u64 generators, const Job& job) {
  std::vector<u64> classes(span);
  for (Element x = 0; x < span; ++x) classes[x] = monoid.is_p(x) ? 1 : 0;
  for (u64 count = 0;;) {
    job.throw_if_stopped();
    std::map<std::vector<u64>, u64> numbers;
    std::vector<u64> finer(span);
    for (Element x = 0; x < span; ++x) {
      std::vector<u64> signature = {classes[x]};
      for (u64 i = 0; i < generators; ++i)
        signature.push_back(classes[monoid.times_generator(x, i)]);
      finer[x] = numbers.try_emplace(signature, numbers.size()).first->second;
    }
    if (std::exchange(count, numbers.size()) == numbers.size()) return count;
    classes = finer;
  }
}

std::vector<Quotient::Growth> true_growth(const Quotient& quotient, const Job& job) {
  const std::vector<u64> spans = spans_of_generators(quotient.monoid);
  const std::vector<u64> heaps = quotient.generator_heaps();
  std::vector<Quotient::Growth> growth;
  for (size_t i = 0; i < heaps.size(); ++i) {
    const u64 order = count_distinguishable(quotient.monoid, spans[i], i + 1, job);
    if (order > (growth.empty() ? 1 : growth.back().order)) growth.push_back({heaps[i], order});
  }
  return growth;
}

// For each element y, whether y times an option is in P.
std::vector<u8> winning_with(const Monoid& monoid, const Kind& kind) {
  std::vector<u8> wins(monoid.order());
  for (const Element option : kind.options) {
    const std::vector<Element> products = monoid.row(option);
    for (Element y = 0; y < wins.size(); ++y) wins[y] |= u8{monoid.is_p(products[y])};
  }
  return wins;
}

std::string find_move_within_p(const Monoid& monoid, std::span<const Kind> kinds) {
  for (const Kind& kind : kinds) {
    if (kind.options.empty() && (kind.element != 0 || monoid.is_p(0)))
      return fmt::format("heap {} has no move, so its element must be 1, and not in P", kind.heap);
    const std::vector<u8> wins = winning_with(monoid, kind);
    const std::vector<Element> products = monoid.row(kind.element);
    for (Element y = 0; y < wins.size(); ++y) {
      if (wins[y] != 0 && monoid.is_p(products[y]))
        return fmt::format("heap {} beside {} is P, and has a move to a P-position", kind.heap,
                           monoid.name(y));
    }
  }
  return "";
}

class StuckSums {
 public:
  StuckSums(const Monoid& monoid, const Job& job)
      : monoid_(monoid), job_(job), by_element_(monoid.order()) {
    State empty;
    for (Element z = 0; z < monoid.order(); ++z) {
      if (!monoid.is_p(z)) empty.stuck.push_back(z);
    }
    by_element_[0].push_back(empty);
  }

  // Adds any number of such heaps to each sum. Returns a counterexample, if that makes one.
  std::optional<Position> add(const Kind& kind) {
    std::vector<std::pair<Element, State>> waiting;
    bytes_ = 0;
    for (Element x = 0; x < by_element_.size(); ++x) {
      for (State& state : std::exchange(by_element_[x], {})) {
        state.stuck.erase(std::ranges::lower_bound(state.stuck, kind.span), state.stuck.end());
        if (keep(x, state)) waiting.emplace_back(x, std::move(state));
      }
    }
    const std::vector<u8> wins = winning_with(monoid_, kind);
    const std::vector<Element> plus_heap = monoid_.row(kind.element);
    std::vector<u8> was_stuck(monoid_.order());
    while (!waiting.empty()) {
      job_.throw_if_stopped();
      auto [x, state] = std::move(waiting.back());
      waiting.pop_back();
      std::ranges::fill(was_stuck, 0);
      for (const Element z : std::exchange(state.stuck, {})) was_stuck[z] = 1;
      for (Element z = 0; z < kind.span; ++z) {
        if (was_stuck[plus_heap[z]] != 0 && wins[monoid_.times(x, z)] == 0)
          state.stuck.push_back(z);
      }
      state.sum.insert(state.sum.begin(), kind.heap);
      if (!state.stuck.empty() && state.stuck[0] == 0) return state.sum;
      if (keep(plus_heap[x], state)) waiting.emplace_back(plus_heap[x], std::move(state));
    }
    return std::nullopt;
  }

 private:
  struct State {
    std::vector<Element> stuck;  // ascending
    Position sum;
  };

  // A state adds nothing if another of its element is stuck wherever it is.
  bool keep(Element x, const State& state) {
    std::vector<State>& kept = by_element_[x];
    const auto is_wider = [&](const State& other) {
      return std::ranges::includes(other.stuck, state.stuck);
    };
    if (state.stuck.empty() || std::ranges::any_of(kept, is_wider)) return false;
    std::erase_if(
        kept, [&](const State& other) { return std::ranges::includes(state.stuck, other.stuck); });
    kept.push_back(state);
    job_.reserve(bytes_ += 2 * (4 * state.stuck.size() + 8 * state.sum.size() + 96), "the check");
    return true;
  }

  const Monoid& monoid_;
  const Job& job_;
  std::vector<std::vector<State>> by_element_;
  u64 bytes_ = 0;
};

std::string find_stuck_sum(const Monoid& monoid, std::span<const Kind> kinds, const Job& job) {
  StuckSums sums(monoid, job);
  for (size_t i = kinds.size(); i-- > 0;) {
    job.progress(kinds.size() - 1 - i, kinds.size());
    if (kinds[i].options.empty()) continue;
    if (const auto sum = sums.add(kinds[i]))
      return fmt::format("the sum {} is N, but has no move to a P-position", format_position(*sum));
  }
  return "";
}

}  // namespace

std::vector<std::string> check_quotient(const Quotient& quotient, const Job& job) {
  const Monoid& monoid = quotient.monoid;
  if (!commutes(monoid)) return {"its generators do not commute"};

  std::vector<std::string> faults;
  u64 heaps = quotient.heaps.size();
  if (quotient.pattern) {
    const auto proof = prove_periodic(*quotient.game, quotient.heaps);
    if (proof && proof->pattern == *quotient.pattern) {
      heaps = proof->heaps;
    } else {
      faults.emplace_back("the heaps' elements do not prove its period");
    }
  }
  const std::vector<Quotient::Growth> growth = true_growth(quotient, job);
  if ((growth.empty() ? 1 : growth.back().order) != monoid.order())
    faults.emplace_back("some of its elements cannot be told apart");
  if (growth != quotient.growth) faults.emplace_back("it did not grow where it says");

  const std::vector<Kind> kinds = kinds_of_heaps(quotient, heaps, job);
  std::string wrong = find_move_within_p(monoid, kinds);
  if (wrong.empty()) wrong = find_stuck_sum(monoid, kinds, job);
  if (!wrong.empty()) faults.push_back(wrong);
  return faults;
}

}  // namespace retronim
