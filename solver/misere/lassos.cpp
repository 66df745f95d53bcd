#include "solver/misere/lassos.hpp"

#include <algorithm>

#include "solver/support/flat_map.hpp"

namespace retronim {
namespace {

u32 least_period(std::span<const u32> cycle) {
  u32 period = 1;
  while (cycle.size() % period != 0 ||
         !std::equal(cycle.begin() + period, cycle.end(), cycle.begin()))
    ++period;
  return period;
}

}  // namespace

Lassos::Name& Lassos::slot_of(std::span<const u32> terms, u32 lead) {
  u64 hash = lead;
  for (const u32 term : terms) hash = mix_bits(hash + term + 1);
  for (;; ++hash) {
    Name& slot = index_[hash & (index_.size() - 1)];
    if (slot == kFree) return slot;
    const Header& other = shapes_[slot];
    if (other.lead == lead &&
        std::ranges::equal(terms, std::span(&terms_[other.start], other.length)))
      return slot;
  }
}

Lassos::Name Lassos::make(std::span<const u32> terms, u32 lead) {
  const u32 period = least_period(terms.subspan(lead));
  while (lead > 0 && terms[lead - 1] == terms[lead - 1 + period]) --lead;
  terms = terms.first(lead + period);

  Name& slot = slot_of(terms, lead);
  if (slot != kFree) return slot;
  const Name name = slot = static_cast<Name>(shapes_.size());
  shapes_.push_back({terms_.size(), lead, lead + period});
  terms_.insert(terms_.end(), terms.begin(), terms.end());
  if (2 * shapes_.size() > index_.size()) {
    index_.assign(2 * index_.size(), kFree);
    for (Name each = 0; each <= name; ++each)
      slot_of({&terms_[shapes_[each].start], shapes_[each].length}, shapes_[each].lead) = each;
  }
  return name;
}

}  // namespace retronim
