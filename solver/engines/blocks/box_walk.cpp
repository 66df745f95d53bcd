// Parts in a box. Every block has the same tail: as many of the last parts as fit.
#include "solver/engines/blocks/blocks.hpp"

namespace retronim::blocks {
namespace {

// With no more options than this, a part of the head is as quick without lines.
constexpr u64 kFewOptions = 8;

class BoxWalk : public Walk {
 public:
  BoxWalk(const PartMoves& moves, Tuning tuning)
      : Walk(tuning, moves.rising),
        moves_(moves),
        states_(moves.states.rbegin(), moves.states.rend()),
        head_lines_(moves.lines > 0 && moves.most_options > kFewOptions) {
    std::erase(states_, 1);
    const u64 places = states_.size();
    for (const u64 states : states_) strides_.push_back(strides_.back() * states);
    while (tail_places_ < places && fits_in_tail(tail_places_)) ++tail_places_;
    least_tail_ = tail_places_;
    sections_ = {{places, 0}};

    const double per_part = head_lines_ ? 2 : static_cast<double>(moves.most_options) / 2;
    const double runs = static_cast<double>(places - tail_places_) * per_part;
    const double in_tail = static_cast<double>(tail_places_) *
                           (moves.lines > 0 ? 2 : static_cast<double>(moves.most_options));
    needs_ = {strides_.back(), moves.sides, 0, places * moves.most_options,
              places * moves.longest_game};
    needs_.cost = static_cast<double>(moves.sides) *
                  (1 + in_tail / 5 + runs / 10 +
                   (40 + 5 * runs) / static_cast<double>(strides_[tail_places_]));
    if (places == 1) needs_.cost *= 8;  // its pieces wait for each other
    for (u64 place = 0; place < places; ++place) {
      first_lines_.push_back(needs_.lines);
      if (head_lines_ && (place >= tail_places_ || place + 1 == places))
        needs_.lines += moves.sides * moves.lines * (needs_.positions / states_[place]);
    }
  }

  void start() override {
    tails_[0] = {moves_.sides};
    tails_[1] = make_tail(tail_places_, line_cells_[1]);
  }

 private:
  bool fits_in_tail(u64 place) const {
    const bool row = place == 0 && moves_.lines > 0;
    return strides_[place + 1] <= (row ? 8 * tuning().block : tuning().block) &&
           (place == 0 || place + 1 < states_.size());
  }

  Tail make_tail(u64 places, u64& line_cells) const {
    const u64 size = strides_[places];
    Tail tail{moves_.sides, moves_.rising, size, moves_.lines > 0};
    std::vector<std::vector<u64>> slots(size * moves_.sides);
    for (u64 place = 0; place < places; ++place) {
      const u64 others = size / states_[place];
      const u64 lines = std::min(moves_.lines, states_[place]);
      for (u64 i = 0; i < slots.size(); ++i) {
        const u64 t = i / moves_.sides;
        const u64 side = i % moves_.sides;
        const u64 state = t / strides_[place] % states_[place];
        if (tail.has_lines) {
          slots[i].push_back(tail.first_line_cell() + line_cells +
                             (side * lines + moves_.line(side, state)) * others +
                             without(t, place));
          continue;
        }
        moves_.options(side, state, [&](u64 option) {
          slots[i].push_back((moves_.sides - 1 - side) * size + t +
                             (option - state) * strides_[place]);
        });
      }
      line_cells += moves_.sides * lines * others;
    }
    tail.set_slots(slots);
    return tail;
  }

  Index without(Index index, u64 place) const {
    return index / strides_[place + 1] * strides_[place] + index % strides_[place];
  }

  u64 highest(const Head& /*head*/, u64 place) const override { return states_[place] - 1; }
  u64 term(u64 state, u64 place) const override { return state * strides_[place]; }
  bool is_block(u64 tail_places, u64 /*bound*/) const override {
    return tail_places == tail_places_;
  }

  bool solve_head(const Head& head, const Pass& pass, Scratch& scratch) const override {
    BlockPlan& block = scratch.block;
    const Tail& tail = tails_[head.tail_places > 0 ? 1 : 0];
    block.reset(tail, head.first, tail.pitch);
    block.side_pitch = needs_.positions;
    block.own_lines.push_back(
        {tail.first_line_cell(), line_cells_[head.tail_places > 0 ? 1 : 0], 0});
    for (u64 place = head.tail_places; place < states_.size(); ++place) {
      const u64 state = head.x[place];
      for (u64 side = 0; side < moves_.sides; ++side) {
        if (head_lines_) {
          const u64 line = side * moves_.lines + moves_.line(side, state);
          block.add_head_line(side, first_lines_[place] + without(head.first, place) +
                                        line * (needs_.positions / states_[place]));
          continue;
        }
        const Index others =
            (moves_.sides - 1 - side) * needs_.positions + head.first - term(state, place);
        moves_.options(side, state, [&](u64 option) {
          block.options.push_back({side * tail.pitch, block.size, others + term(option, place)});
        });
      }
    }
    return solve_block(block, pass, scratch.cells.data());
  }

  PartMoves moves_;
  std::vector<u64> states_;  // of each place
  std::vector<u64> strides_ = {1};
  bool head_lines_;
  std::vector<u64> first_lines_;  // of each place
  u64 tail_places_ = 0;

  // For a single position, and for a whole block.
  std::array<Tail, 2> tails_;
  std::array<u64, 2> line_cells_{};
};

}  // namespace

std::unique_ptr<Walk> walk_box(const PartMoves& moves, Tuning tuning) {
  return std::make_unique<BoxWalk>(moves, tuning);
}

}  // namespace retronim::blocks
