// Coins on a strip, with a section for each number of them. A coin's state is the number of empty
// squares before it:
//
//   . o o . . o . o      is  1 1 3 4
//
// So the states ascend, and a move lowers one, but not below the one before it. A line is named by
// the place that moves and the states of the others.
#include "solver/engines/blocks/blocks.hpp"
#include "solver/engines/blocks/sorted_walk.hpp"

namespace retronim::blocks {
namespace {

class StripWalk : public SortedWalk {
 public:
  StripWalk(const Strip& strip, OnStrip moves, Tuning tuning)
      : SortedWalk(tuning, false, strip.squares() + 1, strip.most_coins(), 1),
        falls_off_(moves.front_may_fall_off),
        head_lines_(strip.squares() > 8 * strip.most_coins()) {
    const u64 coins = strip.most_coins();
    allow_tails(coins, 16 * tuning.block);
    needs_ = {0, 1, 0, strip.squares(), coins * strip.squares(), 5};
    if (coins < 3 && !is_block(1, strip.squares() / 2)) needs_.cost = 60;
    for (u64 places = 0; places <= coins; ++places) {
      const Section& section = sections_.emplace_back(Section{places, needs_.positions});
      needs_.positions += count_heads(section, places);
      first_lines_.push_back(needs_.lines);
      if (head_lines_ && places > 0) needs_.lines += places * count_heads(section, places - 1);
    }
  }

  void start() override {
    for (u64 places = 0; places < tail_bounds().size(); ++places)
      tables_.push_back(tabulate(places));
  }

 private:
  struct TailTable {
    Tail tail;
    u64 others = 0;           // of a coin, within the tail
    std::vector<u32> fallen;  // the rank of each tail once its front coin is gone
  };

  // How many ways there are to fill that many places of a section.
  u64 count_heads(const Section& section, u64 places) const {
    return count(places, states(section) - 1);
  }

  // A tail has no more moves than its bound. So where coins stand close, lines would cost more.
  TailTable tabulate(u64 places) const {
    const u64 bound = tail_bounds()[places];
    TailTable table{{1, false, count(places, bound), places > 0 && bound > 2 * places},
                    places > 0 ? count(places - 1, bound) : 0};
    std::vector<std::vector<u64>> slots;
    for_each_tail(places, [&](std::span<const u64> tail, Index t) {
      std::vector<u64>& own = slots.emplace_back();
      for (u64 place = 0; place < places; ++place) {
        if (table.tail.has_lines) {
          own.push_back(line_cell(table, place) + rank_without(tail, place));
          continue;
        }
        for (u64 to = tail[place]; to-- > (place > 0 ? tail[place - 1] : 0);)
          own.push_back(t - term(tail[place], place) + term(to, place));
      }
      table.fallen.push_back(static_cast<u32>(rank_after_fall(tail, 0)));
    });
    table.tail.set_slots(slots);
    return table;
  }

  static u64 line_cell(const TailTable& table, u64 place) {
    return table.tail.first_line_cell() + place * table.others;
  }

  // What the coins from that place on then add to the rank. Each has one more empty square.
  Index rank_after_fall(std::span<const u64> coins, u64 lowest) const {
    Index index = 0;
    for (u64 place = std::max<u64>(lowest, 1); place < coins.size(); ++place)
      index += term(coins[place] + 1, place - 1);
    return index;
  }

  bool solve_head(const Head& head, const Pass& pass, Scratch& scratch) const override {
    const u64 coins = head.section.places;
    const u64 in_tail = head.tail_places;
    const TailTable& table = tables_[in_tail];
    BlockPlan& block = scratch.block;
    block.reset(table.tail, head.first, count(in_tail, head.bound));
    for (u64 place = 0; place < in_tail && table.tail.has_lines; ++place)
      block.own_lines.push_back({line_cell(table, place), count(in_tail - 1, head.bound), 0});
    for_each_place(head, in_tail, [&](u64 place, Index others) {
      if (head_lines_) {
        return block.add_head_line(
            0, first_lines_[coins] + place * count_heads(head.section, coins - 1) + others);
      }
      // The lowest coin of the head can go to a square only if the tail stays below it.
      for (u64 to = place > 0 ? head.x[place - 1] : 0; to < head.x[place]; ++to) {
        block.options.push_back({0, place == in_tail ? count(in_tail, to) : block.size,
                                 head.first - term(head.x[place], place) + term(to, place)});
      }
    });
    if (falls_off_ && coins > 0) {
      block.scattered.push_back(
          {block.size,
           sections_[coins - 1].first + rank_after_fall({head.x.data(), coins}, in_tail),
           table.fallen.data()});
    }
    return solve_block(block, pass, scratch.cells.data());
  }

  bool falls_off_;
  bool head_lines_;                // where slides are short, lines would outnumber positions
  std::vector<u64> first_lines_;   // of each section
  std::vector<TailTable> tables_;  // for each number of places in a tail
};

}  // namespace

std::unique_ptr<Walk> walk_strip(const Strip& strip, OnStrip moves, Tuning tuning) {
  return std::make_unique<StripWalk>(strip, moves, tuning);
}

}  // namespace retronim::blocks
