// A checkpoint of work that several ranks share. All of it passes through rank 0's archive, and it
// does not depend on the number of ranks. The archives of the others only give the direction.
//
// All ranks make the same calls. What they give to the functions of Archive is the same on each.
#pragma once

#include "solver/ranks/exchange.hpp"
#include "solver/ranks/subdomains.hpp"
#include "solver/support/function_ref.hpp"

namespace retronim {

class JointArchive : public Archive {
 public:
  JointArchive(Archive& archive, Exchange& exchange) : archive_(archive), exchange_(exchange) {}

  bool loading() const override { return archive_.loading(); }
  void bytes(void* data, u64 size) override;

  // The largest number that any rank has, or had when it saved.
  u64 largest(u64 own);

  // An array of `size` bits, of which each rank holds a share. This rank's share of the first
  // period starts where `own` does, and that of each next period `pitch` bits further. Shares may
  // leave gaps, and overlap when they are loaded.
  void divided(u64 size, FunctionRef<Share(u64 rank)> share_of, BitRange own, u64 pitch = 0);

 private:
  Archive& archive_;
  Exchange& exchange_;
};

}  // namespace retronim
