#include "solver/misere/mex_rule.hpp"

#include <algorithm>
#include <utility>

namespace retronim {

const MexRule::Elements& MexRule::p_with(Element x) {
  if (p_with_[x]) return *p_with_[x];
  Elements& found = p_with_[x].emplace();
  const Elements products = monoid_.row(x);
  for (Element z = 0; z < products.size(); ++z) {
    if (monoid_.is_p(products[z])) found.push_back(z);
  }
  return found;
}

const MexRule::Kind& MexRule::kind_of(u64 heap, const Job& job) {
  while (heaps_.size() <= heap) {
    job.throw_if_stopped();
    std::vector<u8> seen(monoid_.order());
    Elements found;
    u64 count = 0;
    options_(heaps_.size(), [&](Parts parts) {
      Element product = 0;
      for (const u64 part : parts) product = monoid_.times(elements_[part], product);
      if (std::exchange(seen[product], 1) == 0) found.push_back(product);
      if (++count % (1U << 20) == 0) job.throw_if_stopped();
    });
    std::ranges::sort(found);
    const auto [entry, added] = numbers_.try_emplace(std::move(found), kinds_.size());
    if (added) kinds_.push_back({static_cast<u32>(heaps_.size()), &entry->first});
    heaps_.push_back(entry->second);
  }
  return kinds_[heaps_[heap]];
}

MexRule::Wins MexRule::wins_of(const Kind& kind) {
  Wins wins(monoid_.order());
  for (const Element option : *kind.options) {
    for (const Element rest : p_with(option)) wins[rest] = 1;
  }
  return wins;
}

bool MexRule::accepts(const Wins& wins, StandIn sum) {
  const auto options_of = [&](u32 heap) -> const Elements& {
    return *kinds_[heaps_[heap]].options;
  };
  const auto heap_wins = [&](Element rest) { return wins[rest] != 0; };
  const auto is_matched = [&](u32 moved, u32 other) {
    return std::ranges::all_of(options_of(moved), [&](Element option) {
      return std::ranges::all_of(p_with(monoid_.times(option, elements_[other])), heap_wins);
    });
  };
  return !(options_of(sum.first).empty() && options_of(sum.second).empty()) &&
         std::ranges::none_of(p_with(monoid_.times(elements_[sum.second], elements_[sum.first])),
                              heap_wins) &&
         is_matched(sum.first, sum.second) && is_matched(sum.second, sum.first);
}

bool MexRule::accepts(u64 heap, StandIn sum, const Job& job) {
  const Kind& kind = kind_of(heap, job);
  return (sum.first == 0 && heaps_[sum.second] == heaps_[heap]) || accepts(wins_of(kind), sum);
}

std::optional<StandIn> MexRule::find(u64 heap, std::span<const u32> firsts, const Job& job) {
  const Kind& kind = kind_of(heap, job);
  if (kind.first_heap < heap) return StandIn{0, kind.first_heap};
  const Wins wins = wins_of(kind);
  for (size_t i = 0; i <= firsts.size(); ++i) {
    for (const Kind& second : std::span(kinds_).first(heaps_[heap])) {
      const StandIn sum{i == 0 ? 0 : firsts[i - 1], second.first_heap};
      if (accepts(wins, sum)) return sum;
    }
  }
  return std::nullopt;
}

}  // namespace retronim
