// Most spellings give whole faces outright, which the signs of their factors show. Only a face of
// which a case has just a part must be pieced together from all the cases.
#include "solver/moves/faces_of.hpp"

#include <bit>

#include "solver/moves/inclusion.hpp"

namespace retronim::moves {
namespace {

constexpr u64 kPatienceForFaces = 256;
constexpr size_t kMostPartFaces = size_t{1} << 14;

// Several faces at once, if it leaves some heaps at Takes::Any.
using FaceFamily = std::vector<Takes>;

void for_each_set(const FaceFamily& pattern, const auto& visit) {
  u64 surely = 0;
  u64 perhaps = 0;
  for (const Takes takes : pattern) {
    surely = surely << 1 | u64{takes == Takes::Some};
    perhaps = perhaps << 1 | u64{takes == Takes::Any};
  }
  for (u64 also = perhaps; also != 0; also = (also - 1) & perhaps) visit(surely | also);
  visit(surely);
}

FaceFamily pattern_of(u64 set, size_t heaps) {
  FaceFamily pattern;
  while (heaps-- > 0) pattern.push_back((set >> heaps & 1) != 0 ? Takes::Some : Takes::Nothing);
  return pattern;
}

// A heap is what the move takes plus what it leaves, and both may grow at will. So a bound holds
// throughout if it falls with neither, and holds where both are least.
bool holds_throughout(const Form& bound, const FaceFamily& pattern) {
  if (std::any_of(&bound.by[kFirstUnknown], &bound.by[kFirstTarget], std::identity())) return false;
  i64 least = bound.constant;
  for (size_t i = 0; i < pattern.size(); ++i) {
    const i64 per_left = bound.by[i];
    const i64 per_taken = per_left + bound.by[taken_from(i)];
    if (per_left < 0 || (per_taken < 0 && pattern[i] != Takes::Nothing)) return false;
    if (pattern[i] == Takes::Some) least += per_taken;
  }
  return least >= 0;
}

class FaceFinder {
 public:
  FaceFinder(const BoxMoves& moves, size_t heaps)
      : moves_(moves),
        heaps_(heaps),
        anywhere_(within(Position(heaps, kHuge))),
        all_(moves.cases, kPatienceForFaces),
        sets_(size_t{1} << heaps, 0) {}

  Faces find() {
    for (size_t source = 0; source < moves_.cases.size(); ++source) {
      if (!add_case(source) || parts_.size() > kMostPartFaces) return {.misfit = source};
    }
    for (const auto& [pattern, source] : parts_) {
      if (!complete(pattern, source)) return {.misfit = source};
    }
    if (moves_.on_any_heaps) add_sets_of_like_size();
    return {std::move(sets_)};
  }

 private:
  // Returns false if the case may raise a heap.
  bool add_case(size_t source) {
    const Case& move = all_.by_amounts()[source];
    const System facts = move.conditions + anywhere_;
    System conditions = move.conditions;
    FaceFamily pattern;
    for (size_t i = 0; i < heaps_; ++i) {
      const Form& amount = move.results[i];
      if (!follows(facts, amount)) return false;
      pattern.push_back(amount == Form()       ? Takes::Nothing
                        : amount.is_constant() ? Takes::Some
                                               : Takes::Any);
      if (pattern[i] == Takes::Some) conditions.push_back(amount - Form::variable(taken_from(i)));
    }
    split(std::move(pattern), std::move(conditions), source);
    return true;
  }

  // Asks of one heap after another whether it is lowered, as long as a condition depends on that.
  void split(FaceFamily pattern, System open, size_t source) {
    std::erase_if(open, [&](const Form& form) { return holds_throughout(form, pattern); });
    const auto fails = [&](const Form& form) {
      return holds_throughout(Form::number(-1) - form, pattern);
    };
    if (std::ranges::any_of(open, fails) || parts_.size() > kMostPartFaces) return;
    for (size_t i = 0; i < heaps_; ++i) {
      if (pattern[i] != Takes::Any || !mentions(open, taken_from(i))) continue;
      for (const Takes takes : {Takes::Some, Takes::Nothing}) {
        pattern[i] = takes;
        split(pattern, open, source);
      }
      return;
    }
    const bool may_pass = std::ranges::count(pattern, Takes::Some) == 0;
    if (open.empty() && !may_pass) return for_each_set(pattern, [&](u64 set) { sets_[set] = 1; });
    parts_.emplace_back(std::move(pattern), source);
  }

  // Whether each face that the case has a part of is whole.
  bool complete(const FaceFamily& pattern, size_t source) {
    bool all_whole = true;
    for_each_set(pattern, [&](u64 set) {
      if (!all_whole || sets_[set] != 0) return;
      const FaceFamily face = pattern_of(set, heaps_);
      if (!meets(face, all_.by_amounts()[source])) return;
      all_whole = set != 0 && all_.includes(lowering(face), anywhere_);
      sets_[set] = 1;
    });
    return all_whole;
  }

  bool meets(const FaceFamily& face, const Case& move) const {
    System conditions = move.conditions;
    for (size_t i = 0; i < heaps_; ++i) {
      const Form& amount = move.results[i];
      conditions.push_back(face[i] == Takes::Some ? amount - Form::number(1) : amount * -1);
    }
    return is_possible(anywhere_, conditions);
  }

  void add_sets_of_like_size() {
    // The short form lowers the first heaps, which are the highest bits.
    std::vector<char> by_size(heaps_ + 1);
    for (size_t size = 1; size <= heaps_; ++size)
      by_size[size] = sets_[sets_.size() - (sets_.size() >> size)];
    for (u64 set = 0; set < sets_.size(); ++set)
      sets_[set] = by_size[static_cast<size_t>(std::popcount(set))];
  }

  const BoxMoves& moves_;
  size_t heaps_;
  System anywhere_;
  CaseUnion all_;
  HeapSets sets_;
  std::vector<std::pair<FaceFamily, size_t>> parts_;  // each with the case that has a part of it
};

}  // namespace

Faces faces_of(const BoxMoves& moves, size_t heaps) { return FaceFinder(moves, heaps).find(); }

}  // namespace retronim::moves
