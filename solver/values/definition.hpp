// The definitions of outcome, Grundy value and remoteness, as plainly as they can be written.
// The reference solver and `verify` rest on them. No fast engine does.
#pragma once

#include <algorithm>
#include <vector>

#include "solver/values/values.hpp"

namespace retronim {

struct Value {
  Outcome outcome = Outcome::N;
  u32 grundy = kMissing;
  u32 remoteness = kMissing;

  u32 operator[](Column column) const {
    if (column == Column::Outcome) return static_cast<u32>(outcome);
    return column == Column::Grundy ? grundy : remoteness;
  }

  bool operator==(const Value&) const = default;
};

// Derives a position's value from the values of its options. Can be used again after value().
class OptionValues {
 public:
  void add(const Value& option) {
    ++count_;
    if (option.grundy != kMissing) grundy_.push_back(option.grundy);
    if (option.outcome == Outcome::P) {
      any_p_ = true;
      quickest_win_ = std::min(quickest_win_, option.remoteness);
    } else if (option.outcome == Outcome::Draw) {
      any_draw_ = true;
    } else {
      slowest_loss_ = std::max(slowest_loss_, option.remoteness);
    }
  }

  // A column that the options lack comes out meaningless.
  Value value(Play play) {
    Value result{Outcome::P, mex(), slowest_loss_ + 1};
    if (count_ == 0) {
      result = play == Play::Normal ? Value{Outcome::P, 0, 0} : Value{Outcome::N, 1, 0};
    } else if (any_p_) {
      result = {Outcome::N, result.grundy, quickest_win_ + 1};
    } else if (any_draw_) {
      result = {Outcome::Draw, kMissing, kMissing};
    }
    grundy_.clear();
    count_ = slowest_loss_ = 0;
    any_p_ = any_draw_ = false;
    quickest_win_ = kMissing;
    return result;
  }

 private:
  u32 mex() {
    seen_.assign(grundy_.size() + 1, 0);
    for (const u32 value : grundy_) {
      if (value < seen_.size()) seen_[value] = 1;
    }
    return static_cast<u32>(std::ranges::find(seen_, 0) - seen_.begin());
  }

  u64 count_ = 0;
  bool any_p_ = false;
  bool any_draw_ = false;
  u32 quickest_win_ = kMissing;
  u32 slowest_loss_ = 0;
  std::vector<u32> grundy_;
  std::vector<u8> seen_;
};

}  // namespace retronim
