#include "solver/theory/list_check.hpp"

#include "solver/spaces/box.hpp"

namespace retronim {
namespace {

// The rows run along a long axis. The few heaps after it are the *tail*, and those before the
// *head*. The P-positions with one head are sorted, and then met in the list.
class ListCheck {
 public:
  ListCheck(const Theorem& theorem, const Space& box, const Position& before,
            const PositionList& some)
      : theorem_(theorem),
        max_(bounds_of(box)),
        sorted_(box.request().sorted),
        before_(before),
        some_(some),
        axis_(max_.size() - 1),
        last_(max_),
        position_(max_.size()) {
    constexpr u64 kLongestTail = 256;
    for (size_t axis = axis_;
         axis-- > 0 && box_size(std::span(max_).subspan(axis + 1)) <= kLongestTail;) {
      if (max_[axis] > max_[axis_]) axis_ = axis;
    }
    if (some.size() > 0) some.get(some.size() - 1, last_);
  }

  Disagreements run(const Job& job) {
    start_ = before_.empty() ? Position(max_.size()) : before_;
    position_ = start_;
    for (u64 heads = 0;; ++heads) {
      if (heads % 4096 == 0) job.throw_if_stopped();
      const bool is_last = std::equal(&last_[0], &last_[axis_], position_.begin());
      const u64 least = sorted_ && axis_ > 0 ? position_[axis_ - 1] : 0;
      check_head(heads == 0 ? start_[axis_] : least, is_last ? last_[axis_] : max_[axis_],
                 heads == 0 || is_last);
      if (is_last) break;
      size_t raised = axis_ - 1;
      while (position_[raised] == max_[raised]) --raised;
      ++position_[raised];
      std::fill(&position_[raised + 1], &position_[axis_], sorted_ ? position_[raised] : 0);
    }
    for (; next_ < some_.size(); ++next_) add_listed();
    return found_;
  }

 private:
  void check_head(u64 from, u64 last, bool is_at_edge) {
    const auto meet_entry = [&](u64 entry) {
      position_[axis_] = entry;
      if (!is_at_edge || (before_ < position_ && position_ <= last_)) meet();
    };
    const u64 length = saturating_add(last - from, 1);
    std::copy_n(position_.begin(), axis_, start_.begin());
    start_.back() = from;
    if (axis_ + 1 == max_.size()) return theorem_.for_each_p_in_row(start_, length, meet_entry);

    // The order of the heaps does not matter to a theorem, so the row's own goes last.
    const Box tails({max_.begin() + static_cast<i64>(axis_) + 1, max_.end()});
    entries_.clear();
    tails.for_each(0, tails.size(), [&](Index index, PositionView tail) {
      std::ranges::copy(tail, &start_[axis_]);
      theorem_.for_each_p_in_row(start_, length,
                                 [&](u64 entry) { entries_.emplace_back(entry, index); });
    });
    std::ranges::sort(entries_);
    for (const auto& [entry, index] : entries_) {
      tails.unrank(index, other_);
      std::ranges::copy(other_, &position_[axis_ + 1]);
      meet_entry(entry);
    }
  }

  // The theorem calls position_ P.
  void meet() {
    for (; next_ < some_.size(); ++next_) {
      const int order = some_.compare(next_, position_);
      if (order == 0) return ++next_, void();
      if (order > 0) break;
      add_listed();
    }
    found_.add(position_);
  }

  void add_listed() {
    some_.get(next_, other_);
    found_.add(other_);
  }

  const Theorem& theorem_;
  Position max_;
  bool sorted_;
  const Position& before_;
  const PositionList& some_;
  size_t axis_;
  Position last_;
  Position position_;
  Position start_;
  Position other_;
  std::vector<std::pair<u64, Index>> entries_;
  u64 next_ = 0;
  Disagreements found_;
};

}  // namespace

Disagreements check_list(const Theorem& theorem, const Space& box, const Position& before,
                         const PositionList& some, const Job& job) {
  return ListCheck(theorem, box, before, some).run(job);
}

}  // namespace retronim
