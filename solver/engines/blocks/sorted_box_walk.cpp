// Interchangeable parts. A part that moves may pass others, so one line runs through several
// places, and from a tail into the head. It is named by the multiset of the other parts.
#include "solver/engines/blocks/blocks.hpp"
#include "solver/engines/blocks/sorted_walk.hpp"

namespace retronim::blocks {
namespace {

class SortedBoxWalk : public SortedWalk {
 public:
  SortedBoxWalk(const PartMoves& moves, Tuning tuning)
      : SortedWalk(tuning, moves.rising, moves.states[0], moves.states.size()),
        moves_(moves),
        others_(count(moves.states.size() - 1, moves.states[0] - 1)) {
    assert(moves.lines > 0 || (!moves.rising && moves.sides == 1));
    const u64 places = moves.states.size();
    sections_ = {{places, 0}};
    allow_tails(places, moves.lines > 0 ? 8 * tuning.block : tuning.block / 2);
    while (!fits_the_cells()) drop_longest_tail();

    const double per_part = moves.lines > 0 ? 0.7 : 0.5 * static_cast<double>(moves.most_options);
    const bool single = !is_block(1, moves.states[0] * 2 / 3);
    needs_ = {count(places, moves.states[0] - 1),
              moves.sides,
              saturating_mul(moves.sides * moves.lines, others_),
              places * moves.most_options,
              places * moves.longest_game,
              static_cast<double>(moves.sides) * (1 + per_part * static_cast<double>(places)) *
                  (single ? 25 : 1)};
  }

  void start() override {
    for (u64 places = 0; places < tail_bounds().size(); ++places)
      tables_.push_back(tabulate(places));
  }

 private:
  struct TailTable {
    Tail tail;
    u64 others = 0;                      // of a part, within the tail
    std::vector<u64> lines_up_to;        // how many the states up to each bound lie on
    std::vector<std::vector<u32>> with;  // for each state, the rank of each tail when it joins
  };

  bool fits_the_cells() const {
    for (u64 places = 1; places < tail_bounds().size(); ++places) {
      const u64 bound = tail_bounds()[places];
      const u64 lines = std::min(moves_.lines, bound + 1) * count(places - 1, bound);
      if (moves_.sides * (count(places, bound) + lines) >= kMostCells) return false;
    }
    return true;
  }

  TailTable tabulate(u64 places) const {
    const u64 bound = tail_bounds()[places];
    TailTable table{{moves_.sides, moves_.rising, count(places, bound), moves_.lines > 0}};
    if (places == 0) return table;
    table.others = count(places - 1, bound);
    for (u64 state = 0, lines = 0; state <= bound && table.tail.has_lines; ++state) {
      for (u64 side = 0; side < moves_.sides; ++side)
        lines = std::max(lines, moves_.line(side, state) + 1);
      table.lines_up_to.push_back(lines);
    }
    const bool has_head = places < moves_.states.size();
    table.with.resize(has_head && !table.tail.has_lines ? bound : 0);
    std::vector<std::vector<u64>> slots;
    std::vector<u64> longer;
    for_each_tail(places, [&](std::span<const u64> tail, Index t) {
      for (u64 side = 0; side < moves_.sides; ++side)
        slots.push_back(slots_of(table, tail, t, side));
      if (table.with.empty()) return;
      longer.assign(1, 0);
      longer.insert(longer.end(), tail.begin(), tail.end());
      const Index with_zero = ranking().rank(longer);
      for (u64 state = 0; state < table.with.size(); ++state) {
        table.with[state].push_back(
            static_cast<u32>(ranking().rank_replacing(longer, with_zero, 0, state)));
      }
    });
    table.tail.set_slots(slots);
    return table;
  }

  std::vector<u64> slots_of(const TailTable& table, std::span<const u64> tail, Index t,
                            u64 side) const {
    std::vector<u64> slots;
    for (u64 place = 0; place < tail.size(); ++place) {
      if (table.tail.has_lines) {
        slots.push_back(line_cell(table, line_of(side, tail[place])) + rank_without(tail, place));
      } else if (place == 0 || tail[place] != tail[place - 1]) {
        moves_.options(side, tail[place], [&](u64 option) {
          slots.push_back(ranking().rank_replacing(tail, t, place, option));
        });
      }
    }
    return slots;
  }

  u64 line_of(u64 side, u64 state) const { return moves_.line(side, state) * moves_.sides + side; }

  static u64 line_cell(const TailTable& table, u64 line) {
    return table.tail.first_line_cell() + line * table.others;
  }

  bool solve_head(const Head& head, const Pass& pass, Scratch& scratch) const override {
    const u64 tail_places = head.tail_places;
    const TailTable& table = tables_[tail_places];
    BlockPlan& block = scratch.block;
    block.reset(table.tail, head.first, count(tail_places, head.bound));
    block.side_pitch = needs_.positions;
    const u64 lowest = tail_places > 0 && table.tail.has_lines ? tail_places - 1 : tail_places;
    for_each_place(head, lowest, [&](u64 place, Index others) {
      if (place < tail_places) return add_tail_lines(table, head, others, block);
      if (place > tail_places && head.x[place] == head.x[place - 1]) return;
      if (moves_.lines == 0) return add_options(table, head, place, block);
      for (u64 side = 0; side < moves_.sides; ++side)
        block.add_head_line(side, line_of(side, head.x[place]) * others_ + others);
    });
    return solve_block(block, pass, scratch.cells.data());
  }

  void add_tail_lines(const TailTable& table, const Head& head, Index others,
                      BlockPlan& block) const {
    for (u64 line = 0; line < moves_.sides * table.lines_up_to[head.bound]; ++line) {
      const CellRange range{line_cell(table, line), count(head.tail_places - 1, head.bound),
                            line * others_ + others};
      block.own_lines.push_back(range);
      block.lines_out.push_back(range);
      if (moves_.rising) block.lines_in.push_back(range);  // else they begin in this block
    }
  }

  // A part that falls into the tail makes it one place longer.
  void add_options(const TailTable& table, const Head& head, u64 place, BlockPlan& block) const {
    const std::span ascending(head.x.data(), head.section.places);
    // Where the tail has a part like this one, the move stays in the block, and the tail makes it.
    const u64 unlike = count(head.tail_places, head.bound - (place == head.tail_places ? 1 : 0));
    moves_.options(0, head.x[place], [&](u64 option) {
      if (head.tail_places == 0 || option >= head.bound) {
        block.options.push_back(
            {0, block.size, ranking().rank_replacing(ascending, head.first, place, option)});
      } else {
        block.scattered.push_back({unlike,
                                   ranking().rank_replacing(ascending, head.first, place, 0),
                                   table.with[option].data()});
      }
    });
  }

  PartMoves moves_;
  u64 others_;                     // how many multisets the other parts can form
  std::vector<TailTable> tables_;  // for each number of places in a tail
};

}  // namespace

std::unique_ptr<Walk> walk_sorted_box(const PartMoves& moves, Tuning tuning) {
  return std::make_unique<SortedBoxWalk>(moves, tuning);
}

}  // namespace retronim::blocks
