#include "solver/engines/blocks/walk.hpp"

#include <algorithm>
#include <numeric>

namespace retronim::blocks {

// Cuts up the positions that share the places above `piece.place`, and begin at `piece.first`.
void Walk::cut(Head& head, Piece piece, u64 most, PieceVisitor visit) const {
  const u64 place = piece.place;
  const u64 end = highest(head, place) + 1;
  for (u64 x = 0; x < end; x += piece.states, ++piece.tier) {
    const u64 start = term(x, place);
    const auto fit = [&](u64 states) { return term(x + states, place) - start <= most; };
    const u64 fitting = last_passing(std::min(end - x, most) + 1, fit);
    piece.states = static_cast<u32>(std::max<u64>(1, fitting));
    Piece group = piece;
    group.first += start;
    if (fitting > 0 || place <= least_tail_) {
      visit(group);
    } else {
      head.x[group.place--] = x;
      cut(head, group, most, visit);
    }
  }
}

void Walk::for_each_piece(PieceVisitor visit) const {
  // Heavy positions make do with smaller pieces, and a vast space with fewer.
  const double wanted = static_cast<double>(tuning_.piece) / std::max(1.0, needs_.cost / 8);
  const u64 most = std::max(static_cast<u64>(wanted), needs_.positions >> 18);
  u64 tiers = 0;
  const auto count_and_visit = [&](const Piece& piece) {
    tiers = std::max(tiers, piece.tier + 1);
    visit(piece);
  };
  for (u64 section = 0; section < sections_.size(); ++section) {
    Head head{.section = sections_[section]};
    if (head.section.places == 0) {
      count_and_visit({tiers, section, 0, 0, 1});
    } else {
      const auto top = static_cast<u32>(head.section.places - 1);
      cut(head, {tiers, section, 0, top, 1}, most, count_and_visit);
    }
  }
}

u64 Walk::count_pieces() const {
  u64 count = 0;
  for_each_piece([&](const Piece&) { ++count; });
  return count;
}

// A counting sort.
std::vector<Piece> Walk::pieces() const {
  std::vector<u64> ends;  // of each tier
  for_each_piece([&](const Piece& piece) {
    ends.resize(std::max<u64>(ends.size(), piece.tier + 1));
    ++ends[piece.tier];
  });
  std::partial_sum(ends.begin(), ends.end(), ends.begin());
  std::vector<Piece> pieces(ends.back());
  for_each_piece([&](const Piece& piece) { pieces[--ends[piece.tier]] = piece; });
  if (rising_) std::ranges::reverse(pieces);
  return pieces;
}

// Its `first` leaves out the piece's own place.
Head Walk::head_of(const Piece& piece) const {
  Head head{.section = sections_[piece.section], .first = sections_[piece.section].first};
  Index rest = piece.first;
  for (u64 place = head.section.places; place-- > piece.place;) {
    const auto reached = [&](u64 state) { return term(state, place) <= rest; };
    const u64 x = head.x[place] = last_passing(highest(head, place) + 1, reached);
    rest -= term(x, place);
    if (place > piece.place) head.first += term(x, place);
  }
  return head;
}

bool Walk::solve(const Piece& piece, const Pass& pass, Scratch& scratch) const {
  Head head = head_of(piece);
  if (head.section.places == 0) return solve_head(head, pass, scratch);
  const u64 from = std::exchange(head.x[piece.place], 0);
  return descend(head, piece.place, from, from + piece.states, pass, scratch);
}

// Solves the positions with the states [from, end) in that place.
bool Walk::descend(Head& head, u64 place, u64 from, u64 end, const Pass& pass,
                   Scratch& scratch) const {
  if (from == 0 && end == highest(head, place) + 1 && is_block(place + 1, end - 1)) {
    head.tail_places = place + 1;
    head.bound = end - 1;
    return solve_head(head, pass, scratch);
  }
  bool any_open = false;
  const Index first = head.first;
  for (u64 i = from; i < end; ++i) {
    const u64 x = head.x[place] = rising_ ? end - 1 - (i - from) : i;
    head.first = first + term(x, place);
    head.tail_places = 0;
    head.bound = x;
    any_open |= place == 0
                    ? solve_head(head, pass, scratch)
                    : descend(head, place - 1, 0, highest(head, place - 1) + 1, pass, scratch);
  }
  head.x[place] = 0;
  return any_open;
}

}  // namespace retronim::blocks
