#include "solver/misere/sum_sets.hpp"

#include <algorithm>
#include <array>
#include <numeric>

namespace retronim {
namespace {

// `second` is never 0.
u64 key_of(u32 first, u32 second) { return u64{first} << 32 | second; }

}  // namespace

SumSets::SumSets(HeapOptions options, u64 most_elements)
    : options_(std::move(options)), most_elements_(most_elements) {
  for (const Set constant : {kNone, kAll}) sets_.make(std::array{constant}, 0);
}

// Makes a set of the terms that lie on the stack from `first` on, and takes them off.
SumSets::Set SumSets::close_lasso(size_t first, u32 lead) {
  const Set set = sets_.make(std::span(stack_).subspan(first), lead);
  work_ += stack_.size() - first;
  stack_.resize(first);
  if (work_ < 1U << 14) return set;
  work_ = 0;
  const u64 bytes =
      sets_.bytes() + solutions_.bytes() + moves_.bytes() + unions_.bytes() + shifts_.bytes();
  if (bytes > job_->memory || sets_.size() >> 31 != 0) throw QuotientLimit{QuotientLimit::Memory};
  job_->admit(bytes);
  job_->throw_if_stopped();
  return set;
}

SumSets::Set SumSets::unite(Set a, Set b) {
  if (a > b) std::swap(a, b);
  if (a == kNone || a == b) return b;
  if (a == kAll) return kAll;
  if (const auto known = unions_.find(key_of(a, b))) return *known;

  const Lassos::Header left = sets_.shape(a);
  const Lassos::Header right = sets_.shape(b);
  const u32 lead = std::max(left.lead, right.lead);
  const u64 length = lead + std::lcm(u64{left.length - left.lead}, right.length - right.lead);
  const size_t first = stack_.size();
  for (u32 i = 0, j = 0; stack_.size() - first < length; i = left.next(i), j = right.next(j))
    stack_.push_back(unite(sets_.term(left, i), sets_.term(right, j)));
  return unions_.add(key_of(a, b), close_lasso(first, lead));
}

SumSets::Set SumSets::shift(Set set, u32 level, u32 heap) {
  if (set <= kAll) return set;
  if (const auto known = shifts_.find(key_of(set, heap))) return *known;

  const Lassos::Header shape = sets_.shape(set);
  const size_t first = stack_.size();
  for (u32 i = 0; i < shape.length; ++i) {
    stack_.push_back(level == heap ? sets_.term(shape, shape.next(i))
                                   : shift(sets_.term(shape, i), level - 1, heap));
  }
  return shifts_.add(key_of(set, heap), close_lasso(first, shape.lead));
}

// The sums X of the level below for which X plus an option of heap `level` is in the set.
SumSets::Set SumSets::moves_into(Set set, u32 level) {
  if (set == kNone) return kNone;
  if (const auto known = moves_.find(key_of(set, level))) return *known;

  std::vector<Set> each;
  options_(level, [&](Parts parts) {
    Set before = set;
    for (const u64 part : parts) before = shift(before, level - 1, static_cast<u32>(part));
    if (each.empty() || each.back() != before) each.push_back(before);
    if (each.size() % 4096 == 0) job_->throw_if_stopped();
  });
  // In a fixed order, the same unions come up again and again.
  std::ranges::sort(each);
  each.erase(std::unique(each.begin(), each.end()), each.end());
  Set all = kNone;
  for (const Set before : each) all = unite(all, before);
  return moves_.add(key_of(set, level), all);
}

// Different results of one level belong to sums that some other sum tells apart.
void SumSets::count_result(Set set, u32 level) {
  if (results_.find(key_of(set, level))) return;
  results_.add(key_of(set, level), 0);
  if (++results_by_level_[level] > most_elements_) throw QuotientLimit{QuotientLimit::Order};
}

// The P-positions of the game in which the sums in `won` are wins for the mover by decree.
SumSets::Set SumSets::solve(Set won, u32 level) {
  if (won == kAll) return kNone;
  if (level == 0) return kAll;
  if (const auto known = solutions_.find(key_of(won, level))) return *known;

  const Lassos::Header marks = sets_.shape(won);
  const u32 period = marks.length - marks.lead;
  const size_t first = stack_.size();
  Set term = kNone;
  for (u32 k = 0, place = 0;; ++k, place = marks.next(place)) {
    term = solve(unite(sets_.term(marks, place), moves_into(term, level)), level - 1);
    for (u32 back = period; back + marks.lead <= k; back += period) {
      if (stack_[first + k - back] != term) continue;
      const Set result = close_lasso(first, k - back);
      count_result(result, level);
      return solutions_.add(key_of(won, level), result);
    }
    stack_.push_back(term);
  }
}

// The mover wins the sums that have no move.
SumSets::Set SumSets::p_positions(u32 level) {
  stack_.clear();
  Set ended = kAll;
  for (u32 heap = 1; heap <= level; ++heap) {
    const bool has_move = moves_into(kAll, heap) == kAll;
    ended = sets_.make(std::array{ended, has_move ? kNone : ended}, 1);
  }
  return solve(ended, level);
}

bool SumSets::has_empty_sum(Set set) const {
  while (set > kAll) set = sets_.at(set, 0);
  return set == kAll;
}

void SumSets::checkpoint(Archive& archive) {
  sets_.checkpoint(archive);
  for (FlatMap<u64>* memo : {&solutions_, &moves_, &unions_, &shifts_, &results_})
    memo->checkpoint(archive);
  archive.list(results_by_level_);
}

}  // namespace retronim
