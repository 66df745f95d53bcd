#include "solver/ranks/subdomains.hpp"

#include "solver/ranks/exchange.hpp"

namespace retronim {

Subdomains::Subdomains(std::span<const u64> shape, u64 ranks) : planes_(shape[0]) {
  if (shape.size() == 1) return;
  extent_ = shape[1];
  for (const u64 extent : shape.subspan(2)) inner_ *= extent;
  unit_ = shape.size() == 2 ? 64 : 1;
  count_ = std::min(ranks, units());
}

u64 Subdomains::start(u64 rank) const {
  const auto before = static_cast<u64>(u128{units()} * std::min(rank, count_) / count_);
  return std::min(extent_, before * unit_);
}

u64 Subdomains::holder(Index index) const {
  const u64 at = index / inner_ % extent_;
  return last_passing(count_, [&](u64 rank) { return start(rank) <= at; });
}

// The last rank starts count - 1 slabs after the first.
u64 Subdomains::thickest() const {
  return count_ == 1 ? planes_ : std::max<u64>(1, planes_ / 32 / (count_ - 1));
}

// A rank surveys about as many positions as it solves, and has at most two chunks in each plane
// that stick out of its subdomain. A piece may come as many steps early as the pipeline is long,
// and then waits for the last rank.
u64 Subdomains::waiting_bytes(u64 thickness, u64 overlap, u64 bits_per_position) const {
  if (count_ == 1) return 0;
  const u64 per_plane = std::min(largest_share() * 5 / 4, 2 * overlap);
  const u64 steps = 2 * (count_ + Exchange::kAhead);
  const u64 positions = saturating_add(saturating_mul(steps * thickness, per_plane), overlap);
  return saturating_mul(positions / 8, bits_per_position);
}

}  // namespace retronim
