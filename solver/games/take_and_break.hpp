// The game that a take-and-break code describes.
#pragma once

#include "solver/games/heap_game.hpp"

namespace retronim {

class TakeAndBreak : public HeapGame {
 public:
  TakeAndBreak(std::string name, Code code) : name_(std::move(name)), code_(std::move(code)) {}

  const Code& code() const { return code_; }

  std::string name() const override { return name_; }
  void heap_options(u64 heap, PartsSink emit) const override { code_.for_each_option(heap, emit); }
  bool can_split() const override { return code_.most_heaps() > 1; }
  std::optional<std::vector<Progression>> subtractions(u64 limit) const override;
  Reach reach() const override;
  bool may_take(u64 amount) const override { return code_[amount][1] != Split::Never; }

 private:
  u64 plain_cost(u64 largest) const override {
    return saturating_mul(largest, code_.cycle() > 0 ? largest : code_.head() + 8);
  }

  std::string name_;
  Code code_;
};

}  // namespace retronim
