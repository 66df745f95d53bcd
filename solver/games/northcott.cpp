// Northcott's game: in each lane two soldiers face each other, and a move advances one of the
// mover's, never onto or past the other. With retreats it may step back instead.
#include "solver/games/catalogue.hpp"
#include "solver/spaces/lanes.hpp"
#include "solver/support/errors.hpp"

namespace retronim {
namespace {

class NorthcottGraph : public Graph {
 public:
  NorthcottGraph(const Game& game, const Space& board)
      : Graph(game, board),
        lanes_(request().heaps.value()),
        room_(request().squares.value() - 2),
        retreats_(game.structure().cycles == Cycles::Some),
        states_(
            make_box(Position(lanes_, Lanes::state_of(room_, 0)), {.sorted = request().sorted})),
        sorted_(states_->as<SortedBox>()) {}

  void options(Index /*index*/, PositionView position, std::vector<Index>& out) const override {
    list<true>(position, out);
  }

  void parents(Index /*index*/, PositionView position, std::vector<Index>& out) const override {
    list<false>(position, out);
  }

  u64 count_options(Index /*index*/, PositionView position,
                    std::vector<Index>& /*scratch*/) const override {
    u64 count = 0;
    for (size_t i = 0; i < position.size(); i += 2) {
      const bool repeats = sorted_ != nullptr && i > 0 && position[i] == position[i - 2] &&
                           position[i + 1] == position[i - 1];
      count += repeats ? 0 : room_ - position[i + 1] - (retreats_ ? 0 : position[i]);
    }
    return count;
  }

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
    const Index index =
        sorted_ != nullptr ? sorted_->ranking().rank(states) : states_->rank(states);

    out.clear();
    for (u64 i = lanes_, stride = 1; i-- > 0; stride *= Lanes::state_of(0, room_ + 1)) {
      if (sorted_ != nullptr && i > 0 && states[i] == states[i - 1]) continue;
      const u64 moving = keys[i] >> (kForward ? 0 : 16) & 0xFFFF;
      const u64 still = keys[i] >> (kForward ? 16 : 0) & 0xFFFF;
      const u64 end = retreats_ || kForward ? room_ - still + 1 : moving;
      for (u64 to = retreats_ || !kForward ? 0 : moving; to < end; ++to) {
        if (to == moving) continue;
        const u64 state = kForward ? Lanes::state_of(still, to) : Lanes::state_of(to, still);
        out.push_back(sorted_ != nullptr
                          ? sorted_->ranking().rank_replacing(states, index, i, state)
                          : index + (state - states[i]) * stride);
      }
    }
  }

  u64 lanes_;
  u64 room_;  // the squares between two soldiers that have not moved
  bool retreats_;
  std::unique_ptr<Space> states_;  // of the lanes, in the order of the board
  const SortedBox* sorted_;
};

// Here the board is never turned: side 0 owns the first soldier of each lane, and side 1 the
// second.
PartMoves advances(const Space& space) {
  const Lanes& board = *space.as<Lanes>();
  const u64 room = board.squares() - 2;
  return {.states = Position(board.lanes(), Lanes::state_of(0, room + 1)),
          .sorted = board.request().sorted,
          .sides = 2,
          .rising = true,
          .options =
              [&board, room](u64 side, u64 state, FunctionRef<void(u64)> emit) {
                const auto [first, second] = board.soldiers(state);
                for (u64 by = 1; first + second + by <= room; ++by)
                  emit(Lanes::state_of(first + by * (1 - side), second + by * side));
              },
          .lines = room + 1,
          .line =
              [&board](u64 side, u64 state) {
                const auto [first, second] = board.soldiers(state);
                return side == 0 ? second : first;
              },
          .most_options = room,
          .longest_game = room};
}

PartMoves advances_and_retreats(const Space& space) {
  PartMoves moves = advances(space);
  moves.options = nullptr;
  moves.turned = [&board = *space.as<Lanes>()](u64 state) {
    const auto [first, second] = board.soldiers(state);
    return Lanes::state_of(second, first);
  };
  return moves;
}

Structure structure_of(bool retreats) {
  const OnGraph graph{std::make_unique<NorthcottGraph, const Game&, const Space&>};
  if (!retreats) return {OnParts{graph, advances}};
  return {OnParts{graph, advances_and_retreats}, Cycles::Some};
}

class Northcott : public Game {
 public:
  explicit Northcott(bool retreats)
      : Game(retreats ? "northcott:retreat" : "northcott", structure_of(retreats)),
        retreats_(retreats) {}

  std::unique_ptr<Space> space(const SpaceRequest& request) const override {
    request.allow_only({"--heaps", "--squares", "--sorted"}, name());
    return std::make_unique<Lanes>(request.heaps.value_or(1), lane_length(request.squares),
                                   request.sorted);
  }

  void options(const SpaceRequest& space, PositionView position, PositionSink emit) const override {
    const u64 room = space.squares.value() - 2;
    Position option = Lanes::turned(position);
    for (size_t i = 0; i < position.size(); i += 2) {
      u64& mover = option[i + 1];
      for (mover = retreats_ ? 0 : position[i]; mover + position[i + 1] <= room; ++mover) {
        if (mover != position[i]) emit(option);
      }
      mover = position[i];
    }
  }

  SubgameBounds bound_subgame(const Question& question) const override {
    const u64 squares = lane_length(question.squares);
    reject_position(*this, question.position, Lanes::overlap_objection(question.position, squares));
    return {{.heaps = question.position.size() / 2, .squares = squares, .sorted = true}};
  }

 private:
  u64 lane_length(const std::optional<u64>& squares) const {
    if (!squares) throw UsageError("{} needs the length of a lane, such as --squares 8", name());
    return *squares;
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
