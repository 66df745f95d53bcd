// The positions that the other moves of local rules have shown to be N, in a rank's subdomain. They
// are marked from each P-position, and those of earlier subdomains come with the border, a bit for
// each position. Without such moves, all this is empty.
#pragma once

#include "solver/engines/lines/plan.hpp"
#include "solver/ranks/joint_archive.hpp"
#include "solver/ranks/transfer.hpp"
#include "solver/support/buffer.hpp"

namespace retronim::lines {

class MarkedParents {
 public:
  explicit MarkedParents(const Plan& plan);

  const ParentMarks& marks() const { return marks_; }
  u64 border_memory() const;
  u64 memory() const { return 8 * words_for(size_) + border_memory(); }
  void allocate();

  // Gets the memory, before any is marked. Else one position might wait for all of it, past asking.
  void touch(const Job& job) const;

  // These three are for the planes [from, to) of a slab.
  BitRanges border(u64 from, u64 to) const;
  void follow_border(u64 from, u64 to) const;
  void add_to_border(u64 from, u64 to,
                     FunctionRef<void(Index first, u64 count, Values& out)> read_outcomes) const;

  void checkpoint(JointArchive& archive, bool is_alone) const;

 private:
  const Plan& plan_;
  ParentMarks marks_;
  u64 size_ = 0;  // in bits
  Buffer<u64> bits_;
  Buffer<u64> border_;
};

}  // namespace retronim::lines
