// Northcott's game: in each lane two soldiers face each other, and a move advances one of the
// mover's, never onto or past the other. With retreats it may step back instead.
#include "solver/games/catalogue.hpp"
#include "solver/games/disguise.hpp"
#include "solver/spaces/lanes.hpp"
#include "solver/support/errors.hpp"

namespace retronim {
namespace {

// After a move the players change places, in every lane.
Position turned(PositionView position) {
  Position result(position.begin(), position.end());
  for (size_t i = 0; i < result.size(); i += 2) std::swap(result[i], result[i + 1]);
  return result;
}

class NorthcottGraph : public Graph {
 public:
  NorthcottGraph(const Game& game, const Lanes& board)
      : Graph(game, board),
        states_(board.states()),
        sorted_(dynamic_cast<const SortedBox*>(&states_)),
        lanes_(board.lanes()),
        room_(board.squares() - 2) {}

  void options(Index /*index*/, PositionView position, std::vector<Index>& out) const override {
    list<true>(position, out);
  }

  void parents(Index /*index*/, PositionView position, std::vector<Index>& out) const override {
    list<false>(position, out);
  }

  u64 count_options(Index /*index*/, PositionView position,
                    std::vector<Index>& /*scratch*/) const override {
    const bool retreats = game().has_cycles();
    u64 count = 0;
    for (size_t i = 0; i < position.size(); i += 2) {
      const bool repeats = sorted_ != nullptr && i > 0 && position[i] == position[i - 2] &&
                           position[i + 1] == position[i - 1];
      count += repeats ? 0 : room_ - position[i + 1] - (retreats ? 0 : position[i]);
    }
    return count;
  }

  // The squares between the soldiers.
  u64 tier(PositionView position) const override { return highest_tier() - total_of(position); }
  u64 highest_tier() const override { return lanes_ * room_; }
  u64 most_options() const override { return lanes_ * room_; }

 private:
  // Turns the board, then moves one soldier: the second of a lane for a move, else the first.
  template <bool kForward>
  void list(PositionView position, std::vector<Index>& out) const {
    std::array<u64, kMaxHeaps> keys;  // a turned lane's state, above its first entry
    for (u64 i = 0; i < lanes_; ++i) {
      const u64 key = Lanes::state_of(position[2 * i + 1], position[2 * i]) << 32 |
                      position[2 * i + 1] << 16 | position[2 * i];
      u64 at = i;
      for (; sorted_ != nullptr && at > 0 && keys[at - 1] > key; --at) keys[at] = keys[at - 1];
      keys[at] = key;
    }
    std::array<u64, kMaxHeaps> copy;
    const std::span states(copy.data(), lanes_);
    for (u64 i = 0; i < lanes_; ++i) states[i] = keys[i] >> 32;
    const Index index = sorted_ != nullptr ? sorted_->ranking().rank(states) : states_.rank(states);

    out.clear();
    const bool retreats = game().has_cycles();
    for (u64 i = lanes_, stride = 1; i-- > 0; stride *= Lanes::state_of(0, room_ + 1)) {
      if (sorted_ != nullptr && i > 0 && states[i] == states[i - 1]) continue;
      const u64 moving = keys[i] >> (kForward ? 0 : 16) & 0xFFFF;
      const u64 still = keys[i] >> (kForward ? 16 : 0) & 0xFFFF;
      const u64 end = retreats || kForward ? room_ - still + 1 : moving;
      for (u64 to = retreats || !kForward ? 0 : moving; to < end; ++to) {
        if (to == moving) continue;
        const u64 state = kForward ? Lanes::state_of(still, to) : Lanes::state_of(to, still);
        out.push_back(sorted_ != nullptr
                          ? sorted_->ranking().rank_replacing(states, index, i, state)
                          : index + (state - states[i]) * stride);
      }
    }
  }

  const Space& states_;
  const SortedBox* sorted_;
  u64 lanes_;
  u64 room_;  // the squares between two soldiers that have not moved
};

class Northcott : public Disguise {
 public:
  explicit Northcott(bool retreats) : retreats_(retreats) {}

  std::string name() const override { return retreats_ ? "northcott:retreat" : "northcott"; }
  bool has_cycles() const override { return retreats_; }

  std::unique_ptr<Space> space(const SpaceRequest& request) const override {
    request.allow_only({"--heaps", "--squares", "--sorted"}, name());
    return std::make_unique<Lanes>(request.heaps.value_or(1), lane_length(request.squares),
                                   request.sorted);
  }

  void options(const SpaceRequest& space, PositionView position, PositionSink emit) const override {
    const u64 room = space.squares.value() - 2;
    Position option = turned(position);
    for (size_t i = 0; i < position.size(); i += 2) {
      u64& mover = option[i + 1];
      for (mover = retreats_ ? 0 : position[i]; mover + position[i + 1] <= room; ++mover) {
        if (mover != position[i]) emit(option);
      }
      mover = position[i];
    }
  }

  // With retreats, a soldier that can go somewhere can also have come from there.
  void parents(const SpaceRequest& space, PositionView position, PositionSink emit) const override {
    options(space, turned(position), [&](PositionView option) { emit(turned(option)); });
  }

  std::unique_ptr<Graph> graph(const Space& space) const override {
    return std::make_unique<NorthcottGraph>(*this, dynamic_cast<const Lanes&>(space));
  }

  SpaceRequest space_around(const Question& question) const override {
    const u64 squares = lane_length(question.squares);
    reject_position(*this, question.position, Lanes::overlap_objection(question.position, squares));
    return {.heaps = question.position.size() / 2, .squares = squares, .sorted = true};
  }

  std::string picture(const Question& question) const override {
    const u64 squares = question.squares.value();
    if (squares > 38) return "";
    std::string text = "The mover's soldiers (M) face the opponent's (O):\n";
    for (size_t i = 0; i < question.position.size(); i += 2) {
      text += ' ';
      for (u64 square = 0; square < squares; ++square) {
        const bool opponent = square == squares - 1 - question.position[i + 1];
        text += square == question.position[i] ? " M" : opponent ? " O" : " .";
      }
      text += '\n';
    }
    return text;
  }

 private:
  u64 lane_length(const std::optional<u64>& squares) const {
    if (!squares) throw UsageError("{} needs the length of a lane, such as --squares 8", name());
    return *squares;
  }

  Agreement agreement(Play play) const override {
    if (!retreats_) return Agreement::GrundyValues;
    return play == Play::Normal ? Agreement::Outcomes : Agreement::None;
  }

  std::string_view what_is_hidden() const override { return "the gaps between the soldiers"; }

  void hidden_heaps(PositionView position, u64 squares, Position& heaps) const override {
    heaps.resize(position.size() / 2);
    for (size_t i = 0; i < heaps.size(); ++i)
      heaps[i] = squares - 2 - position[2 * i] - position[2 * i + 1];
  }

  void moves_to(PositionView position, u64 squares, size_t i, u64 target,
                PositionSink emit) const override {
    const u64 widest = squares - 2 - position[2 * i + 1];
    if (target > widest - (retreats_ ? 0 : position[2 * i])) return;
    Position option = turned(position);
    option[2 * i + 1] = widest - target;
    emit(option);
  }

  bool retreats_;
};

}  // namespace

std::unique_ptr<Game> make_northcott(std::string_view /*argument*/) {
  return std::make_unique<Northcott>(false);
}

std::unique_ptr<Game> make_retreating_northcott(std::string_view /*argument*/) {
  return std::make_unique<Northcott>(true);
}

}  // namespace retronim
