// Moves bits between the layers of the sums. A *layer* has a bit for each sum with one total.
//
// The sums of total n that hold a heap h are, in order, the sums of total n - h with that heap
// added:
//
//   total 5     11111  1112  122  113  23  14  5
//   hold a 2           1112  122       23
//   total 3            111   12        3
//
// So taking a heap out of every sum is a compression of the layer, 64 sums to an instruction, and
// putting one in is an expansion. Sums that share their large heaps share the masks for the rest.
#pragma once

#include <vector>

#include "solver/ranks/transfer.hpp"
#include "solver/spaces/partitions.hpp"
#include "solver/support/function_ref.hpp"

namespace retronim {

// Bits that start anywhere. The word after the last must be readable.
struct BitSource {
  const u64* words;
  u64 first;
};

class Holders {
 public:
  // A mask has at most that many bits.
  Holders(const Partitions& partitions, u64 largest_total, u64 longest_mask);

  // How many words an `out` below must have on either side of its own.
  u64 margin() const { return longest_mask_ / 64 + 2; }

  // Writes to `out` the bits [from, to) of the layer `total - heap`: whether that sum, with the
  // heap added, is in any of `layers`.
  void take_out(u64 heap, u64 total, std::span<const BitSource> layers, u64 from, u64 to,
                u64* out) const;

  // Sets in `out`, which has the bits [from, to) of the layer `total`, each sum that is the heap
  // added to one of `rests`. Null stands for all of them.
  void put_in(u64 heap, u64 total, const u64* rests, u64 from, u64 to, u64* out) const;

  // Where some sums of the layer `total` go when the heap is taken out of those that hold it, and
  // a range that holds them when it is put in.
  IndexRange without(u64 heap, u64 total, IndexRange sums) const;
  IndexRange with(u64 heap, u64 total, IndexRange sums) const;

  // Consecutive sums, and where those of them that hold the heap begin in the lower layer.
  struct Stretch {
    u64 whole;
    u64 rest;
    u64 size;
    const u64* mask;  // null if all hold it
  };

 private:
  struct Search;

  u64 holders_before(u64 heap, u64 total, Index index) const;
  Index put_in_one(u64 heap, u64 total, Index index) const;
  void list(const Search& search, u64 total, u64 bound, u64 whole, u64 rest) const;
  const std::vector<u64>& mask(u64 heap, u64 total) const { return masks_[total * totals_ + heap]; }

  const Partitions& partitions_;
  u64 totals_;
  u64 longest_mask_;
  std::vector<u64> bounds_;  // for each total, the largest heap that its masks reach
  std::vector<std::vector<u64>> masks_;
};

}  // namespace retronim
