// A walk takes the block engine through a space whose positions are numbers in *places*, with place
// 0 running fastest. It fixes the places from the top down, until those that are left make a block.
//
//   place     0 1 2 | 3 4 | 5 6
//             tail  |    head
//                         | fixed in one piece
//
// A *piece* is the work of one task. In each place the states are gathered into *groups* that hold
// about a piece's worth of positions; a state that holds more is a group alone, and is cut up along
// the next place. A piece's tier is the sum of the numbers of its groups. No move raises any of
// them, so pieces of one tier have no move between them and share no line.
//
// A space may have several *sections*, each with its own number of places. They are solved in turn.
#pragma once

#include <array>

#include "solver/engines/blocks/block.hpp"
#include "solver/support/buffer.hpp"
#include "solver/support/function_ref.hpp"

namespace retronim::blocks {

// Sizes in positions. Tests set them, to put edges everywhere.
struct Tuning {
  u64 block = 1024;
  u64 piece = 16384;
};

struct Section {
  u64 places;
  Index first;
};

struct Head {
  Section section;
  u64 tail_places = 0;
  u64 bound = 0;  // the highest state in the tail's top place
  Index first = 0;
  std::array<u64, 64> x{};  // 0 in the tail
};

struct Piece {
  u64 tier;
  u64 section;
  Index first;  // within the section
  u32 place;    // the lowest that it fixes
  u32 states;   // how many it takes there
};

struct Scratch {
  BlockPlan block;
  Buffer<u32> cells = Buffer<u32>(kMostCells);
};

class Walk {
 public:
  virtual ~Walk() = default;

  // What the engine must provide for.
  struct Needs {
    u64 positions = 0;
    u64 sides = 1;
    u64 lines = 0;
    u64 most_options = 0;
    u64 longest_game = 0;
    double cost = 0;  // of one position in one pass, in nanoseconds
  };

  const Needs& needs() const { return needs_; }

  // Builds the tables.
  virtual void start() {}

  // In the order of their tiers. They do not depend on the threads.
  std::vector<Piece> pieces() const;
  u64 count_pieces() const;

  // Returns whether a position is still open.
  bool solve(const Piece& piece, const Pass& pass, Scratch& scratch) const;

 protected:
  Walk(Tuning tuning, bool rising) : tuning_(tuning), rising_(rising) {}

  // The highest state of that place, given those above it.
  virtual u64 highest(const Head& head, u64 place) const = 0;

  // What a state in a place adds to the index. It rises with the state.
  virtual u64 term(u64 state, u64 place) const = 0;

  virtual bool is_block(u64 tail_places, u64 bound) const = 0;
  virtual bool solve_head(const Head& head, const Pass& pass, Scratch& scratch) const = 0;

  const Tuning& tuning() const { return tuning_; }

  Needs needs_;
  std::vector<Section> sections_;
  u64 least_tail_ = 1;  // places that a piece leaves free, if the section has more

 private:
  using PieceVisitor = FunctionRef<void(const Piece&)>;

  void for_each_piece(PieceVisitor visit) const;
  void cut(Head& head, Piece piece, u64 most, PieceVisitor visit) const;
  Head head_of(const Piece& piece) const;
  bool descend(Head& head, u64 place, u64 from, u64 end, const Pass& pass, Scratch& scratch) const;

  Tuning tuning_;
  bool rising_;
};

}  // namespace retronim::blocks
