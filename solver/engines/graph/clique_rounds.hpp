// The rounds of the clique engine on one component.
#pragma once

#include "solver/engines/graph/frontier.hpp"
#include "solver/games/cliques.hpp"
#include "solver/support/job.hpp"
#include "solver/values/ending.hpp"

namespace retronim {

class CliqueRounds {
 public:
  // A position's state is the count of its lines that are not hopeless, or this plus its
  // remoteness.
  static constexpr u16 kDecided = 32;

  static u64 memory(Cliques::Extent extent);

  // If `shared`, it works on all threads.
  CliqueRounds(std::unique_ptr<Component> component, Cliques::Extent extent, Ending ending,
               bool shared);

  // Does about that many positions' worth of work, and returns how much it did.
  u64 work(u64 allowed, const Job& job);

  bool finished() const { return stage_ == Stage::Rounds && current_.empty() && next_.empty(); }
  u64 decided() const { return decided_; }
  void copy_states(u16* in_space) const { component_->arrange(states_.data(), in_space); }
  void checkpoint(Archive& archive);

 private:
  enum class Stage : u8 { Positions, Lines, Rounds };

  // Of the members as they are once turned.
  struct LineCount {
    u32 not_n;  // in the low half how many are not known to be N; in the high, their slots added up
    u16 p;      // 0, or 1 + the slot of the first that is P, with the flags below
    u16 warned;  // 0, or 1 + the slot of the one member that knows the line to be hopeless
  };
  static constexpr u16 kTwoP = 1U << 15;
  static constexpr u16 kOthersWon = 1U << 14;

  struct Scratch;

  u64 prepare(u64 allowed, const Job& job);
  void prepare_lines(u64 first, u64 end);
  void decide_ends();

  template <bool kShared, bool kToP>
  u64 expand(u64 line, Scratch& scratch);

  template <bool kShared, bool kP>
  void announce(std::span<const u16> slots, Scratch& scratch);

  std::unique_ptr<Component> component_;
  Ending ending_;
  bool shared_;
  Buffer<u16> states_;
  Buffer<LineCount> lines_;
  Frontier current_;  // the lines with news of remoteness_
  Frontier next_;
  Stage stage_ = Stage::Positions;
  u64 prepared_ = 0;  // within the stage
  u64 remoteness_ = 0;
  u64 decided_ = 0;
};

}  // namespace retronim
