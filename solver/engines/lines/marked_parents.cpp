#include "solver/engines/lines/marked_parents.hpp"

#include "solver/support/parallel.hpp"
#include "solver/values/kernels.hpp"

namespace retronim::lines {

MarkedParents::MarkedParents(const Plan& plan) : plan_(plan) {
  if (!plan.local_rules || !plan.local_rules->has_other_moves) return;
  marks_.shape = Box(plan.local_rules->max).shape();
  marks_.high = marks_.shape[0];
  if (plan.subdomains.count() > 1) {
    marks_.axis = plan.rules_axis[1];
    marks_.low = plan.low;
    marks_.high = plan.high;
    marks_.shape[marks_.axis] = plan.subdomains.widest();
    marks_.first = plan.low * (plan.plane_positions() / plan.extent[1]);
  }
  size_ = 1;
  for (const u64 extent : marks_.shape) size_ *= extent;
}

u64 MarkedParents::border_memory() const {
  const bool is_needed = size_ > 0 && plan_.subdomains.count() > 1;
  return is_needed ? 8 * words_for(plan_.thickness * plan_.plane_positions()) : 0;
}

void MarkedParents::allocate() {
  if (size_ == 0) return;
  bits_ = Buffer<u64>(words_for(size_));
  border_ = Buffer<u64>(border_memory() / 8);
  marks_.bits = bits_.data();
}

void MarkedParents::touch(const Job& job) const {
  parallel_ranges(0, bits_.size(), u64{1} << 18, [&](u64 first, u64 end) {
    job.throw_if_stopped();
    touch_pages(&bits_[first], 8 * (end - first));
  });
}

BitRanges MarkedParents::border(u64 from, u64 to) const {
  if (size_ == 0) return {};
  return {{border_.data(), 0, (to - from) * plan_.plane_positions()}};
}

void MarkedParents::follow_border(u64 from, u64 to) const {
  if (size_ == 0) return;
  const u64 size = (to - from) * plan_.plane_positions();
  parallel_ranges(0, words_for(size), 256, [&](u64 first, u64 end) {
    Position position(plan_.local_rules->max.size());
    for_each_set_bit(&border_[first], end - first, [&](u64 bit) {
      if (64 * first + bit >= size) return;
      Index index = from * plan_.plane_positions() + 64 * first + bit;
      for (size_t i = plan_.axes; i-- > 0; index /= plan_.extent[i])
        position[plan_.rules_axis[i]] = index % plan_.extent[i];
      plan_.local_rules->mark_parents(position, marks_);
    });
  });
}

void MarkedParents::add_to_border(u64 from, u64 to,
                                  FunctionRef<void(Index, u64, Values&)> read_outcomes) const {
  if (size_ == 0) return;
  const u64 plane = plan_.plane_positions();
  const Share own = Share{plan_.extent[1], plan_.low, plan_.high}.times(plane / plan_.extent[1]);
  parallel_ranges(from * plane, to * plane, u64{1} << 18, [&](Index begin, Index end) {
    Values outcomes;
    Values lost;
    own.for_each_run(begin, end, [&](Index first, u64 count) {
      read_outcomes(first, count, outcomes);
      if (outcomes.width() > 1) pack_matches<u8>(outcomes.as<u8>(), count, 3, u8(Outcome::P), lost);
      copy_bits({(outcomes.width() > 1 ? lost : outcomes).bits(), 0, count},
                {border_.data(), first - from * plane, count});
    });
  });
}

void MarkedParents::checkpoint(JointArchive& archive, bool is_alone) const {
  if (size_ == 0) return;
  if (is_alone) return archive.array(bits_.data(), bits_.size());  // the same bytes, with no copies
  const u64 size = Box(plan_.local_rules->max).size();
  const bool is_whole = plan_.subdomains.count() == 1;
  const auto share = [&](u64 rank) { return plan_.subdomains.share(rank); };
  archive.divided(size, share, {bits_.data()},
                  is_whole ? plan_.plane_positions() : size_ / plan_.extent[0]);
}

}  // namespace retronim::lines
