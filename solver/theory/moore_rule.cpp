#include "solver/theory/moore_rule.hpp"

#include <bit>

#include "solver/support/bits.hpp"
#include "solver/support/format.hpp"

namespace retronim {
namespace {

u64 column_sum(PositionView heaps, u64 bit) {
  u64 ones = 0;
  for (const u64 heap : heaps) ones += (heap & bit) != 0 ? 1 : 0;
  return ones;
}

u64 highest_bit(PositionView heaps) {
  u64 all = 1;
  for (const u64 heap : heaps) all |= heap;
  return std::bit_floor(all);
}

class MooreRule : public Theorem {
 public:
  explicit MooreRule(u64 modulus) : modulus_(static_cast<u32>(modulus)) {}

  std::string name() const override { return "Moore's rule"; }
  bool gives_grundy() const override { return false; }

  u64 value(PositionView position) const override {
    for (u64 bit = highest_bit(position); bit != 0; bit >>= 1) {
      if (static_cast<u32>(column_sum(position, bit)) % modulus_ != 0) return 1;
    }
    return 0;
  }

  // The other heaps leave at most one size for the last.
  void for_each_p_in_row(PositionView start, u64 length,
                         FunctionRef<void(u64)> visit) const override {
    const PositionView others = start.first(start.size() - 1);
    u64 last = 0;
    for (u64 bit = highest_bit(others); bit != 0; bit >>= 1) {
      const u32 remainder = static_cast<u32>(column_sum(others, bit)) % modulus_;
      if (remainder != 0 && remainder + 1 != modulus_) return;
      last |= remainder == 0 ? 0 : bit;
    }
    if (last - start.back() < length) visit(last);
  }

 private:
  u32 modulus_;
};

}  // namespace

std::unique_ptr<Theorem> moore_theorem(u64 most_lowered) {
  return std::make_unique<MooreRule>(most_lowered + 1);
}

// From the highest column down. A heap that has been lowered may have any bits further right.
Position moore_winning_move(PositionView heaps, u64 most_lowered) {
  Position move(heaps.begin(), heaps.end());
  std::vector<size_t> lowered;
  for (u64 bit = highest_bit(heaps); bit != 0; bit >>= 1) {
    u64 surplus = column_sum(move, bit) % (most_lowered + 1);
    if (surplus > 0 && surplus + lowered.size() > most_lowered) {
      for (size_t i = 0; surplus + i <= most_lowered; ++i) move[lowered[i]] |= bit;
      continue;
    }
    for (size_t i = 0; surplus > 0; ++i) {
      if ((move[i] & bit) == 0) continue;
      move[i] &= ~(bit | (bit - 1));
      lowered.push_back(i);
      --surplus;
    }
  }
  return move;
}

std::string moore_explanation(PositionView heaps, u64 most_lowered) {
  const auto row = [&](std::string_view label, const auto& digit) {
    std::string text = fmt::format("  {:>20} ", label);
    for (u64 bit = highest_bit(heaps); bit != 0; bit >>= 1) text += fmt::format(" {}", digit(bit));
    return text + '\n';
  };
  std::string text =
      fmt::format("The mover loses just when each binary column adds up to a multiple of {}.\n",
                  most_lowered + 1);
  for (const u64 heap : heaps)
    text += row(std::to_string(heap), [&](u64 bit) { return (heap & bit) != 0 ? 1 : 0; });
  return text +
         row("remainders", [&](u64 bit) { return column_sum(heaps, bit) % (most_lowered + 1); });
}

}  // namespace retronim
