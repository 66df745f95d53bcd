#include "solver/moves/box_moves.hpp"

#include <bit>
#include <numeric>

namespace retronim::moves {

std::vector<Case> BoxMoves::spelled_out(size_t most) const {
  if (!on_any_heaps || cases.empty()) return cases;
  const size_t heaps = cases[0].results.size();
  std::vector<std::vector<const Case*>> changing(heaps + 1);  // by the number of heaps
  for (const Case& move : cases) {
    size_t count = heaps;
    while (count > 0 && move.results[count - 1] == Form::variable(count - 1)) --count;
    changing[count].push_back(&move);
  }
  std::vector<Case> all;
  std::vector<size_t> places(heaps);
  for (u64 chosen = 0; chosen >> heaps == 0 && all.size() <= most; ++chosen) {
    for (const Case* move : changing[static_cast<size_t>(std::popcount(chosen))]) {
      std::iota(places.begin(), places.end(), 0);
      std::ranges::stable_partition(places, [&](size_t heap) { return (chosen >> heap & 1) != 0; });
      all.push_back(with_heaps_at(*move, places));
    }
  }
  return all;
}

Form form_of(u64 number) {
  return number >> 62 == 0 ? Form::number(static_cast<i64>(number)) : throw TooLarge();
}

Case subtracting(const LineMove& line) {
  const Form steps = Form::variable(kFirstUnknown);
  Case move;
  if (line.count > 1) move.conditions.push_back(steps);
  if (line.count > 1 && line.count != kHuge)
    move.conditions.push_back(form_of(line.count - 1) - steps);
  for (size_t i = 0; i < line.first.size(); ++i) {
    Form& left = move.results.emplace_back(Form::variable(i) - form_of(line.first[i]));
    if (line.count > 1) left = left - steps * form_of(line.step[i]).constant;
  }
  return move;
}

Case lowering(std::span<const Takes> heaps) {
  Case move;
  for (size_t i = 0; i < heaps.size(); ++i) {
    const Form heap = Form::variable(i);
    const Form left = heaps[i] == Takes::Nothing ? heap : Form::variable(kFirstUnknown + i);
    move.results.push_back(left);
    if (left != heap)
      move.conditions.push_back(heap - left - Form::number(heaps[i] == Takes::Some ? 1 : 0));
  }
  return move;
}

Case with_heaps_at(Case move, std::span<const size_t> places, bool keeps_target) {
  const auto rearrange = [&](auto& entries) {
    const auto before = entries;
    for (size_t i = 0; i < places.size(); ++i) entries[places[i]] = before[i];
  };
  for (Form& form : move.conditions) rearrange(form.by);
  for (Form& form : move.results) rearrange(form.by);
  if (!keeps_target && !move.results.empty()) rearrange(move.results);
  return move;
}

}  // namespace retronim::moves
