#include "solver/theory/wythoff_pairs.hpp"

#include <numbers>

namespace retronim {
namespace {

class WythoffPairs : public Theorem {
 public:
  explicit WythoffPairs(Play play) : play_(play) {}

  std::string name() const override { return "Wythoff's golden-ratio pairs"; }
  bool gives_grundy() const override { return false; }

  u64 value(PositionView position) const override {
    return wythoff_partner(position[0], play_) == position[1] ? 0 : 1;
  }

  void for_each_p_in_row(PositionView start, u64 length,
                         FunctionRef<void(u64)> visit) const override {
    const u64 partner = wythoff_partner(start[0], play_);
    if (partner >= start[1] && partner - start[1] < length) visit(partner);
  }

 private:
  Play play_;
};

}  // namespace

// With n phi = n + r, r is the positive root of r^2 + n r = n^2, whose terms fit in 128 bits.
// Doubles come close to it, and whole numbers then decide.
u64 floor_phi(u64 n) {
  const auto is_within = [n](u128 trial) { return trial * (trial + n) <= u128{n} * n; };
  const auto near = static_cast<u64>(static_cast<double>(n) * (std::numbers::phi - 1));
  const u64 error = 1 + (near >> 48);
  const u64 below = saturating_sub(near, error);
  return n + below + last_passing(2 * error + 1, [&](u64 more) { return is_within(below + more); });
}

u64 wythoff_partner(u64 x, Play play) {
  if (play == Play::Misere && x <= 2) return x == 2 ? 2 : 1 - x;
  if (x == 0) return 0;
  // n = floor(x / phi) + 1 is the only candidate for x = floor(n phi). Failing that, x is the
  // larger of its pair, and the smaller is floor(x / phi).
  const u64 over_phi = floor_phi(x) - x;
  return floor_phi(over_phi + 1) == x ? x + over_phi + 1 : over_phi;
}

u64 wythoff_smaller(u64 difference, Play play) {
  if (play == Play::Misere && difference <= 1) return difference == 0 ? 2 : 0;
  return floor_phi(difference);
}

std::unique_ptr<Theorem> wythoff_theorem(Play play) { return std::make_unique<WythoffPairs>(play); }

}  // namespace retronim
