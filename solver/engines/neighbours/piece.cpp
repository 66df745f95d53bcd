#include "solver/engines/neighbours/piece.hpp"

namespace retronim::neighbours {

void Piece::lay_out(const Plan& plan, size_t in_sector, const Point& start, u64 positions) {
  const moves::Differences& differences = plan.sectors[in_sector].differences;
  sector = in_sector;
  first_ = start;
  row_ = plan.sectors[sector].sector.row().by.data();
  places.resize(positions);
  plan.layout.for_each(start, row_, positions,
                       [next = places.data()](Index place) mutable { *next++ = place; });
  moves::Assignment whole;
  locate(0, whole);
  whole[moves::kLastOffset] = static_cast<i64>(positions) - 1;
  gather(plan, differences.moves, whole, singles);

  part_count_ = 0;
  moves::Assignment at;
  for (size_t number = 0; number < differences.parts.size(); ++number) {
    const moves::Part& part = differences.parts[number];
    const moves::Range here = part.here.at(whole);
    if (here.size() == 0) continue;
    if (part_count_ == parts_.size()) parts_.emplace_back();
    PartInPiece& own = parts_[part_count_++];
    own.part = &part;
    own.number = number;
    own.first = static_cast<u64>(here.low);
    own.count = here.size();
    locate(own.first, at);
    at[moves::kLastOffset] = here.high - here.low;
    own.before = part.before.at(at);
    const PartLines& lines = plan.sectors[sector].lines[number];
    own.place = static_cast<u64>(lines.place(at));
    own.lines.assign(own.count, 0);
    if (lines.layout) {
      Point across{};
      for (size_t i = 0; i < lines.across.size(); ++i)
        across[i] = static_cast<i64>(lines.across[i](at));
      lines.layout->for_each(across, lines.across_step.data(), own.count,
                             [next = own.lines.data()](u64 line) mutable { *next++ = line; });
    }
    gather(plan, part.gained, at, own.gained);
    if (!part.lost.empty()) gather(plan, part.lost, at, own.lost);
  }
}

void Piece::gather(const Plan& plan, const moves::Options& options, moves::Assignment& at,
                   PlaceLists& lists) const {
  const size_t heaps = plan.box.heaps();
  lists.clear(static_cast<u64>(at[moves::kLastOffset]) + 1);
  for (const moves::Loops& loops : options.few) {
    const auto step = static_cast<u64>(loops.steps()[heaps]);
    loops.for_each_progression(at, [&](u64 count) {
      if (count == 0) return true;
      auto offset = static_cast<u64>(loops.result(heaps, at));
      plan.layout.for_each(plan.result_of(loops, at), loops.steps().data(), count,
                           [&](Index place) {
                             lists.add(offset, place);
                             offset += step;
                           });
      return true;
    });
  }
}

}  // namespace retronim::neighbours
