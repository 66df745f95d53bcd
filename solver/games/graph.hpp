// A game on one space, as a graph on indices. This is the contract of the engines in engines/graph.
//
// The defaults rank what the Game emits.
#pragma once

#include <memory>

#include "solver/spaces/space.hpp"
#include "solver/values/ending.hpp"

namespace retronim {

class Game;

// The options of consecutive positions, one list after another.
struct OptionLists {
  std::vector<Index> indices;  // there may be spare ones at the end
  std::vector<u32> ends;
};

// `position` is always as Space::unrank gives it for `index`. Several threads call at once.
class Graph {
 public:
  Graph(const Game& game, const Space& space)
      : game_(game), space_(space), request_(space.request()) {}
  virtual ~Graph() = default;

  // These two replace `out`, and list each index once. Only a game with cycles needs `parents`.
  virtual void options(Index index, PositionView position, std::vector<Index>& out) const;
  virtual void parents(Index index, PositionView position, std::vector<Index>& out) const;

  virtual u64 count_options(Index index, PositionView position, std::vector<Index>& scratch) const {
    options(index, position, scratch);
    return scratch.size();
  }

  // Lists the options of at least one, and at most `count`, of the positions that follow each other
  // along a row from here. It may end a list after an option whose entry in `scores`, if that is
  // not null, is that of a P-position.
  virtual void list_run(Index index, PositionView position, u64 count, const u32* scores,
                        OptionLists& out) const;

  // Calls `visit(from, to, status)` for the indices in [first, end), and may leave out those in
  // play.
  using StatusSink = FunctionRef<void(Index, Index, PositionStatus)>;
  virtual void find_statuses(Index /*first*/, Index /*end*/, StatusSink /*visit*/) const {}

  // For one that gives `parents`.
  virtual PositionStatus status(Index /*index*/) const { return PositionStatus::Playing; }

  // Whether an option that the game leaves out is no move. Otherwise it is an error.
  virtual bool passes_over_absent() const { return false; }

  // Whether an option can be several indices, of which all but the last have this bit set.
  static constexpr Index kMoreParts = Index{1} << 63;
  virtual bool has_parts() const { return false; }

  // For messages.
  virtual Position position_at(Index index) const;

 protected:
  static void drop_repeats(std::vector<Index>& indices);

  const Game& game() const { return game_; }
  const Space& space() const { return space_; }
  const SpaceRequest& request() const { return request_; }

 private:
  const Game& game_;
  const Space& space_;
  SpaceRequest request_;
};

// The game's moves on a space without parts, in its quickest form.
std::unique_ptr<Graph> graph_of(const Game& game, const Space& space);

}  // namespace retronim
