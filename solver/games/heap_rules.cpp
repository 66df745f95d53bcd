#include "solver/games/heap_rules.hpp"

#include <algorithm>
#include <numeric>

#include "solver/moves/box_moves.hpp"

namespace retronim {

HeapRules::HeapRules(std::string name, Moves moves)
    : name_(std::move(name)),
      moves_(std::move(moves)),
      can_split_(own() != nullptr ? own()->can_split
                                  : code() != nullptr && code()->most_heaps() > 1) {
  if (amounts() != nullptr) small_ = amounts()->up_to(kSmallHeap);
}

void HeapRules::heap_options(u64 heap, PartsSink emit) const {
  if (code() != nullptr) return code()->for_each_option(heap, emit);
  if (own() != nullptr) return own()->options(heap, emit);
  const auto take = [heap, emit](Interval range) {
    for (u64 amount = range.low; amount <= std::min(range.high, heap); ++amount) {
      const u64 left = heap - amount;
      emit(Parts(&left, left == 0 ? 0 : 1));
    }
  };
  if (heap > kSmallHeap) return amounts()->for_each_up_to(heap, take);
  for (auto range = small_.begin(); range != small_.end() && range->low <= heap; ++range)
    take(*range);
}

void HeapRules::options(PositionView position, PositionSink emit) const {
  Position option(position.begin(), position.end());
  for (size_t i = 0; i < position.size(); ++i) {
    heap_options(position[i], [&](Parts parts) {
      option[i] = parts.empty() ? 0 : parts[0];
      for (size_t k = 1; k < parts.size(); ++k) option.push_back(parts[k]);
      emit(option);
      option.resize(position.size());
    });
    option[i] = position[i];
  }
}

void HeapRules::replace_heap(PositionView position, size_t i, Parts parts, Position& option) {
  option.assign(position.begin(), position.end());
  option[i] = parts.empty() ? 0 : parts[0];
  if (parts.size() > 1) option.insert(option.end(), parts.begin() + 1, parts.end());
}

bool HeapRules::is_subtraction() const {
  if (code() == nullptr) return amounts() != nullptr;
  return std::ranges::all_of(code()->digits(), [](const Digit& digit) {
    return digit.allows_nothing() || digit == Digit::from_bits(3);
  });
}

void HeapRules::for_each_subtraction(u64 limit, FunctionRef<void(Progression)> visit) const {
  assert(is_subtraction());
  if (amounts() != nullptr)
    return amounts()->for_each_up_to(limit, [&](Interval range) {
      visit({range.low, 1, range.size()});
    });
  const Code& digits = *code();
  for (u64 amount = 0; amount < digits.digits().size() && amount <= limit; ++amount) {
    if (digits[amount].allows_nothing()) continue;
    const u64 step = amount < digits.head() ? 0 : digits.cycle();
    visit(step == 0 ? Progression{amount} : Progression{amount, step, (limit - amount) / step + 1});
  }
}

std::vector<Progression> HeapRules::subtractions(u64 limit) const {
  std::vector<Progression> runs;
  for_each_subtraction(limit, [&](Progression run) { runs.push_back(run); });
  return runs;
}

u64 HeapRules::count_runs(u64 limit) const {
  u64 runs = 0;
  if (is_subtraction()) for_each_subtraction(limit, [&](Progression) { ++runs; });
  return runs;
}

PartMoves HeapRules::as_parts(const std::vector<u64>& max, bool sorted) const {
  PartMoves parts{max, sorted};
  for (u64& states : parts.states) ++states;
  parts.options = [this](u64 /*side*/, u64 heap, FunctionRef<void(u64)> emit) {
    heap_options(heap, [&](Parts left) { emit(left.empty() ? 0 : left[0]); });
  };
  const u64 largest = std::ranges::max(max);
  u64 least = kHuge;
  u64 factor = 0;  // of all amounts
  for_each_subtraction(largest, [&](Progression run) {
    parts.most_options += run.count;
    least = std::min(least, run.first);
    factor = std::gcd(factor, std::gcd(run.first, run.count > 1 ? run.step : 0));
  });
  parts.longest_game = largest / least;
  // If the amounts are all the multiples of one, each remainder is a line. It pays if it is long.
  if (factor == least && parts.most_options == largest / least &&
      (least == 1 || parts.most_options > 2)) {
    parts.lines = least;
    parts.line = [least](u64 /*side*/, u64 heap) { return heap % least; };
  }
  return parts;
}

moves::BoxMoves HeapRules::as_cases(u64 heaps, size_t most) const {
  moves::BoxMoves all{.on_any_heaps = true};
  const auto add = [&](Progression run, bool may_empty = true, bool may_leave = true) {
    if (all.cases.size() > most) return;
    LineMove line{Position(heaps), Position(heaps), run.count};
    line.first[0] = run.first;
    line.step[0] = run.step;
    moves::Case& move = all.cases.emplace_back(moves::subtracting(line));
    move.conditions.push_back(move.results[0] - moves::Form::number(may_empty ? 0 : 1));
    if (!may_leave) move.conditions.push_back(move.results[0] * -1);
  };
  if (amounts() != nullptr) {
    const u64 largest = amounts()->largest_listed().value();
    for_each_subtraction(largest, add);
    if (amounts()->is_complement()) add({saturating_add(largest, 1), 1, kHuge});
    return all;
  }
  const Code& digits = *code();
  for (u64 amount = 0; amount < digits.digits().size(); ++amount) {
    if (digits[amount].allows_nothing()) continue;
    add(amount < digits.head() ? Progression{amount} : Progression{amount, digits.cycle(), kHuge},
        digits[amount][0] != Split::Never, digits[amount][1] != Split::Never);
  }
  return all;
}

Reach HeapRules::reach() const {
  if (own() != nullptr) return {};
  if (amounts() != nullptr) {
    const auto largest = amounts()->largest_listed();
    if (!largest) return {};
    return {amounts()->is_complement() ? Reach::AllBeyond : Reach::Finite, *largest};
  }
  const Code& digits = *code();
  if (digits.cycle() == 0) return {Reach::Finite, digits.head() - 1};
  if (!is_subtraction() ||
      std::ranges::any_of(std::span(digits.digits()).last(digits.cycle()), &Digit::allows_nothing))
    return {};
  u64 excluded = digits.head() - 1;
  while (!digits[excluded].allows_nothing()) --excluded;
  return {Reach::AllBeyond, excluded};
}

bool HeapRules::may_take(u64 amount) const {
  if (code() != nullptr) return (*code())[amount][1] != Split::Never;
  u64 largest = 0;
  amounts()->for_each_up_to(amount, [&](Interval range) { largest = range.high; });
  return amount > 0 && largest == amount;
}

}  // namespace retronim
