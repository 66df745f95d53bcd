// The values that the lines engine holds: the slab being solved, and some planes before it.
//
// There are two buffers. When one is full its last planes are copied to the start of the other, so
// the slab just finished can still be read while the next is written.
#pragma once

#include <array>

#include "solver/engines/lines/plan.hpp"
#include "solver/ranks/joint_archive.hpp"
#include "solver/support/buffer.hpp"
#include "solver/support/parallel.hpp"

namespace retronim::lines {

class Window {
 public:
  // Holds values of `width` bits. All other sizes are in planes.
  Window(const Plan& plan, unsigned width, u64 history)
      : plan_(&plan),
        width_(width),
        plane_bits_(plan.plane_pitch() * width),
        history_(history),
        capacity_(history + std::max(plan.thickness, history)) {
    const u64 planes = plan.extent[plan.slab_axis];
    single_ = planes <= 2 * capacity_;
    if (single_) capacity_ = planes;
  }

  u64 memory() const { return saturating_mul(bytes(capacity_), single_ ? 1 : 2); }

  void allocate() {
    for (size_t i = 0; i < (single_ ? 1 : 2); ++i)
      buffers_[i] = Buffer<u8>::touched(bytes(capacity_) + 8);
  }

  u8* data() const { return buffers_[current_].data(); }

  // As in Tile.
  u64 origin() const {
    return first_ * plan_->plane_pitch() + plan_->halo_start(plan_->low) * plan_->stride[1];
  }
  u64 first_plane() const { return first_; }

  // Makes room for the planes [from, to), which follow those written so far.
  void open(u64 from, u64 to) {
    if (to <= first_ + capacity_) return;
    const u8* kept = data() + bytes(from - history_ - first_);
    current_ ^= 1;
    first_ = from - history_;
    parallel_ranges(0, bytes(history_), u64{1} << 18, [&](u64 begin, u64 end) {
      std::memcpy(data() + begin, kept + begin, end - begin);
    });
  }

  // The part [from, to) of a plane, along axis 1.
  BitRange part(u64 plane, u64 from, u64 to) const {
    const u64 step = plan_->stride[1];
    return BitRange::of(data(), width_, plane * plan_->plane_pitch() + from * step - origin(),
                        (to - from) * step);
  }

  // Saves or restores the history that the planes from `from` on will need.
  void checkpoint(JointArchive& archive, u64 from) {
    const Plan& plan = *plan_;
    const u64 oldest = saturating_sub(from, history_);
    if (archive.loading() && !single_) first_ = oldest;
    const bool is_row = plan.slab_axis == plan.last();
    const u64 extent =
        plan.packed && plan.axes == 2 ? round_up(plan.columns(), 64) : plan.extent[1];
    const auto part_of = [&](u64 rank) {
      if (is_row || rank >= plan.subdomains.count()) return Share{1, 0, is_row ? 1U : 0U};
      const u64 start = plan.subdomains.start(rank);
      return Share{extent, archive.loading() ? plan.halo_start(start) : start,
                   rank + 1 == plan.subdomains.count() ? extent : plan.subdomains.start(rank + 1)};
    };
    const u64 unit = plan.stride[1] * width_;
    const u64 own = is_row ? 0 : archive.loading() ? plan.halo_start(plan.low) : plan.low;
    archive.divided((from - oldest) * part_of(0).period * unit,
                    [&](u64 rank) { return part_of(rank).times(unit); }, part(oldest, own, own),
                    plane_bits_);
  }

 private:
  u64 bytes(u64 planes) const { return divide_up(planes * plane_bits_, 8); }

  const Plan* plan_;
  u64 width_;
  u64 plane_bits_;
  u64 history_;
  u64 capacity_;
  bool single_ = false;
  std::array<Buffer<u8>, 2> buffers_;
  size_t current_ = 0;
  u64 first_ = 0;
};

}  // namespace retronim::lines
