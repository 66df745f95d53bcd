// Sizes steps by the clock, for an engine that cannot tell beforehand what its positions cost.
#pragma once

#include <algorithm>
#include <optional>

#include "solver/ranks/exchange.hpp"
#include "solver/support/stopwatch.hpp"

namespace retronim {

// A signal waits no longer than this for the end of a step.
inline constexpr double kLongStepSeconds = 1.25;

class StepLength {
 public:
  // Together, at the start of each step: its length, from 1 to `most`, in any unit. All ranks go by
  // the clock of rank 0, which a slower rank holds back some steps later.
  u64 next(u64 most, Exchange& exchange) {
    const Tag tag(Topic::Turn, 1);
    if (!exchange.leads()) return exchange.receive(0, tag).take<u64>();
    const u64 delay = exchange.ranks() == 1 ? 0 : exchange.ranks() + Exchange::kAhead;
    const double seconds = last_step_ ? last_step_->seconds() : kSeconds;
    if (seconds > 2 * kSeconds)
      length_ = static_cast<u64>(static_cast<double>(length_) * kSeconds / seconds);
    short_steps_ = seconds < kSeconds / 2 ? short_steps_ + 1 : 0;
    if (short_steps_ > delay) {
      length_ *= seconds < kSeconds / 8 ? 4 : 2;
      short_steps_ = 0;
    }
    length_ = std::clamp<u64>(length_, 1, most);
    last_step_.emplace();
    exchange.send_to_others(tag, Message::of(length_));
    return length_;
  }

  // The time until the next step says nothing about the last.
  void pause() { last_step_.reset(); }

 private:
  static constexpr double kSeconds = 0.4;  // what a step should take

  u64 length_ = 1;
  u64 short_steps_ = 0;  // in a row
  std::optional<Stopwatch> last_step_;
};

}  // namespace retronim
