// How a box is divided: each rank has a *subdomain*, a part of the second axis in every plane.
//
//                 rank 0    rank 1    rank 2
//   slab 0      |    1    |    2    |    3    |     No move raises a heap. So a rank can solve its
//   slab 1      |    2    |    3    |    4    |     part of a slab once the rank before it has, and
//   slab 2      |    3    |    4    |    5    |     parts with the same number run at once.
#pragma once

#include <algorithm>
#include <span>

#include "solver/support/integers.hpp"

namespace retronim {

// The items [first, end) of each period of an array.
struct Share {
  u64 period = 1;
  u64 first = 0;
  u64 end = 0;

  u64 size() const { return end - first; }
  Share times(u64 width) const { return {period * width, first * width, end * width}; }

  // How many of its items are below `at`, and the inverse.
  u64 count_below(u64 at) const {
    return at / period * size() + std::clamp(at % period, first, end) - first;
  }
  u64 item(u64 number) const { return number / size() * period + first + number % size(); }
  u64 count(u64 from, u64 to) const { return count_below(to) - count_below(from); }

  // Calls `visit(at, count)` for the runs of its items within [from, to).
  template <class Visit>
  void for_each_run(u64 from, u64 to, const Visit& visit) const {
    if (size() == period) return visit(from, to - from);
    for (u64 start = from / period * period; start < to; start += period) {
      const u64 low = std::max(from, start + first);
      const u64 high = std::min(to, start + end);
      if (low < high) visit(low, high - low);
    }
  }
};

class Subdomains {
 public:
  Subdomains() = default;

  // Of a box with that shape. A single row is one subdomain, with planes of one position.
  Subdomains(std::span<const u64> shape, u64 ranks);

  // There may be fewer subdomains than ranks. The last ranks then have empty ones.
  u64 count() const { return count_; }

  u64 planes() const { return planes_; }

  // Subdomains are cut at multiples of this, so that rows are cut only between words.
  u64 unit() const { return unit_; }

  // Along the second axis.
  u64 start(u64 rank) const;
  u64 widest() const { return std::min(extent_, divide_up(units(), count_) * unit_); }

  // Of the box's positions.
  Share share(u64 rank) const { return Share{extent_, start(rank), start(rank + 1)}.times(inner_); }
  u64 largest_share() const { return widest() * inner_; }
  u64 holder(Index index) const;

  // The most planes in a slab, if the pipeline is to be full nearly all the time.
  u64 thickest() const;

  // A bound on the bytes of values that wait on a rank for the rest of their chunks, which have
  // up to `overlap` positions.
  u64 waiting_bytes(u64 thickness, u64 overlap, u64 bits_per_position) const;

 private:
  u64 units() const { return divide_up(extent_, unit_); }

  u64 planes_ = 1;
  u64 extent_ = 1;
  u64 inner_ = 1;  // positions for each step along the second axis
  u64 unit_ = 1;
  u64 count_ = 1;
};

}  // namespace retronim
