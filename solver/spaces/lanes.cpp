#include "solver/spaces/lanes.hpp"

#include <tuple>

#include "solver/spaces/box.hpp"
#include "solver/support/errors.hpp"

namespace retronim {

Lanes::Lanes(u64 lanes, u64 squares, bool sorted)
    : request_{.heaps = lanes, .squares = squares, .sorted = sorted} {
  if (lanes < 1 || lanes > kMaxHeaps) {
    throw UsageError("--heaps: a board has from 1 to {} lanes, not {}", kMaxHeaps, lanes);
  }
  if (squares < 2 || squares > kMostSquares) {
    throw UsageError("--squares: a lane has from 2 to {} squares, not {}", kMostSquares, squares);
  }
  const u64 states = squares * (squares - 1) / 2;
  u64 ordered = 1;
  for (u64 i = 0; i < lanes; ++i) ordered = saturating_mul(ordered, states);
  check_space_size(sorted ? count_multisets(states, lanes) : ordered, request_);
  states_ = make_box(std::vector<u64>(lanes, states - 1), {.sorted = sorted});
  for (u64 sum = 0; sum + 2 <= squares; ++sum)
    sums_.insert(sums_.end(), sum + 1, static_cast<u16>(sum));
}

std::string Lanes::overlap_objection(PositionView position, u64 squares) {
  if (position.size() % 2 != 0) return "each lane needs two numbers";
  for (size_t i = 0; i < position.size(); i += 2) {
    if (saturating_add(total_of(position.subspan(i, 2)), 2) <= squares) continue;
    return fmt::format("soldiers that advanced {} and {} would meet in a lane of {} squares",
                       position[i], position[i + 1], squares);
  }
  return "";
}

std::string Lanes::objection(PositionView position) const {
  const std::string wrong_length = bounds_objection(position, Position(2 * lanes(), kHuge));
  return wrong_length.empty() ? overlap_objection(position, squares()) : wrong_length;
}

Index Lanes::rank(PositionView position) const {
  std::array<u64, kMaxHeaps> states;
  for (u64 i = 0; i < lanes(); ++i) states[i] = state_of(position[2 * i], position[2 * i + 1]);
  return states_->rank({states.data(), lanes()});
}

void Lanes::to_states(Position& position) const {
  const u64 count = lanes();
  u64* entries = position.data();
  for (u64 i = 0; i < count; ++i) entries[i] = state_of(entries[2 * i], entries[2 * i + 1]);
  position.resize(count);
}

void Lanes::from_states(Position& position) const {
  position.resize(2 * lanes());
  u64* entries = position.data();
  for (u64 i = lanes(); i-- > 0;)
    std::tie(entries[2 * i], entries[2 * i + 1]) = soldiers(entries[i]);
}

void Lanes::unrank(Index index, Position& position) const {
  states_->unrank(index, position);
  from_states(position);
}

void Lanes::step(Index index, Position& position) const {
  // Mostly only the first lane changes, if sorted, or else the last.
  const u64 lane = request_.sorted ? 0 : position.size() - 2;
  const u64 state = state_of(position[lane], position[lane + 1]);
  const bool before_next = request_.sorted && position.size() > 2;
  if (state < (before_next ? state_of(position[2], position[3]) : sums_.size() - 1)) {
    std::tie(position[lane], position[lane + 1]) = soldiers(state + 1);
    return;
  }
  to_states(position);
  states_->step(index, position);
  from_states(position);
}

Space::Run Lanes::run_through(PositionView position) const {
  std::array<u64, kMaxHeaps> states;
  for (u64 i = 0; i < lanes(); ++i) states[i] = state_of(position[2 * i], position[2 * i + 1]);
  return states_->run_through({states.data(), lanes()});
}

}  // namespace retronim
