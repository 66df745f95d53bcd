// What the moves of a game look like on a box. It is all that an engine needs to know of them, and
// does not depend on whether the game is built in or declared, or on how a move is spelled.
#pragma once

#include "solver/games/face_moves.hpp"
#include "solver/games/game.hpp"
#include "solver/moves/cases.hpp"

namespace retronim {

// Each description that is present gives exactly the options of every position. Several may be.
struct Shape {
  // Vectors and rays on the whole box, also if the space is sorted. Only these allow for guards,
  // `valid`, `lost` and `won`, and for other moves beside them: the local rules tell.
  std::optional<LineGame> lines;

  // Unless 0, the moves are vectors and rays, but `lines` is absent: a plan of them all would take
  // this much, which is past the memory.
  u64 bytes_to_list = 0;

  // Each move lowers a set of heaps, each by any amount, and some set has several.
  std::optional<FaceMoves> faces;

  // Each move lowers one heap, by amounts that are the same for all heaps.
  std::optional<PartMoves> parts;

  // The same as rules for one heap. They hold up to the bounds of the box.
  std::shared_ptr<const HeapRules> subtraction;

  // For a sorted box. Bit k is set if a move takes one counter from each of any k heaps; or if it
  // lowers any k heaps, each by any amount. They are 0 if there is a move of another kind.
  u64 counts_stepped = 0;
  u64 counts_lowered = 0;

  // If a declared move keeps the faster engines away, a clause for a remark, such as
  // "the move 'a, x, x for x if x < c' is no vector or ray".
  std::string obstacle;
};

// It is empty unless the space is a box or a sorted box. It must not outlive the game.
Shape shape_of(const Problem& problem, u64 memory);

// The same without `parts`, for bounds that may be too large for a space.
Shape shape_of(const Game& game, const Position& max, bool sorted, Ending ending = {},
               u64 memory = kHuge);

// The moves on a box with those bounds as cases, if they are linear and not too many. It may throw
// TooLarge.
std::optional<std::vector<moves::Case>> linear_moves_of(const Game& game, const Position& max);

// The moves as vectors and rays, if they are such at every position, and no more than `most`.
std::optional<std::vector<LineMove>> line_moves_of(const Game& game, const Box& box,
                                                   u64 most = kHuge);

}  // namespace retronim
