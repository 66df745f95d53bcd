#include "solver/games/code.hpp"

#include <algorithm>
#include <array>

namespace retronim {
namespace {

// Extends `parts` by `more` parts of at least `least`, each `gap` or more above the one before.
void extend(std::vector<u64>& parts, u64 more, u64 rest, u64 least, u64 gap, PartsSink emit) {
  if (more == 1) {
    if (rest < least) return;
    parts.push_back(rest);
    emit(parts);
    parts.pop_back();
    return;
  }
  const u64 steps = gap * more * (more - 1) / 2;
  for (u64 part = least; part * more + steps <= rest; ++part) {
    parts.push_back(part);
    extend(parts, more - 1, rest - part, part + gap, gap, emit);
    parts.pop_back();
  }
}

}  // namespace

Digit Digit::from_bits(u64 bits) {
  Digit digit;
  for (u64 heaps = 0; bits != 0; ++heaps, bits >>= 1) {
    if ((bits & 1) != 0) digit.allow(heaps, false, Split::Any);
  }
  return digit;
}

u64 Digit::most_heaps() const {
  return splits_.back() != Split::Never ? kHuge : saturating_sub(splits_.size(), 2);
}

void Digit::allow(u64 heaps, bool and_more, Split split) {
  splits_.resize(std::max<u64>(splits_.size(), heaps + 4), splits_.back());
  for (u64 count = heaps; count < (and_more ? splits_.size() : heaps + 1); ++count) {
    splits_[count] = split;
    if (count < 2) splits_[count] = Split::Any;
    if (count == 2 && split == Split::NotAllEqual) splits_[count] = Split::Unequal;
  }
  while (splits_.size() > 1 && splits_.back() == splits_[splits_.size() - 2]) splits_.pop_back();
}

void Digit::restrict_to(Split split) {
  const Digit before = *this;
  const u64 last = std::max<u64>(3, splits_.size() - 1);
  for (u64 heaps = 2; heaps <= last; ++heaps) {
    if (before[heaps] == Split::Any) allow(heaps, heaps == last, split);
  }
}

void Digit::for_each_split(u64 rest, PartsSink emit) const {
  if ((*this)[rest == 0 ? 0 : 1] == Split::Any) emit(Parts(&rest, rest == 0 ? 0 : 1));
  std::vector<u64> parts;
  for (u64 heaps = 2; heaps <= std::min(rest, most_heaps()); ++heaps) {
    const Split split = (*this)[heaps];
    if (split == Split::Never) continue;
    if (split == Split::Equal) {
      if (rest % heaps == 0) emit(std::vector<u64>(heaps, rest / heaps));
    } else if (heaps == 2) {
      const u64 last = (rest - (split == Split::Unequal ? 1 : 0)) / 2;
      for (u64 part = 1; part <= last; ++part) emit(std::array{part, rest - part});
    } else {
      extend(parts, heaps, rest, 1, split == Split::Unequal ? 1 : 0, [&](Parts found) {
        if (split != Split::NotAllEqual || found.front() != found.back()) emit(found);
      });
    }
  }
}

const Digit& Code::operator[](u64 removed) const {
  static const Digit kNothing;
  if (removed < digits_.size()) return digits_[removed];
  return cycle_ == 0 ? kNothing : digits_[head() + (removed - head()) % cycle_];
}

u64 Code::most_heaps() const {
  u64 most = 0;
  for (const Digit& digit : digits_) most = std::max(most, digit.most_heaps());
  return most;
}

void Code::for_each_option(u64 heap, PartsSink emit) const {
  const u64 most_removed = cycle_ == 0 ? std::min<u64>(heap, digits_.size() - 1) : heap;
  for (u64 removed = 0; removed <= most_removed; ++removed) {
    (*this)[removed].for_each_split(heap - removed, emit);
  }
}

}  // namespace retronim
