// The block engine: lines, and vectors, in spaces that have no long rows.
//
// Positions that differ only in a few places, their *tail*, lie side by side in the table. A move
// elsewhere, in the *head*, takes the whole block to another, or along as many neighbouring lines.
// So it costs a few vector operations, and only the moves within a tail are taken one at a time.
//
// walk.hpp says how a space is cut up, block.hpp how a block is solved, and pass.hpp what is kept
// of the options. A walk is all that a new space, or a new kind of move, must supply.
#pragma once

#include "solver/engines/blocks/walk.hpp"
#include "solver/engines/offer.hpp"
#include "solver/spaces/sorted_box.hpp"
#include "solver/spaces/strip.hpp"

namespace retronim {
namespace blocks {

// A move changes one part.
std::unique_ptr<Walk> walk_box(const PartMoves& moves, Tuning tuning = {});
std::unique_ptr<Walk> walk_sorted_box(const PartMoves& moves, Tuning tuning = {});

// A move slides one coin.
std::unique_ptr<Walk> walk_strip(const Strip& strip, OnStrip moves, Tuning tuning = {});

// A move lowers several heaps. Bit k of `counts` allows k of them: each by any amount, or by one.
std::unique_ptr<Walk> walk_sorted_faces(const SortedBox& space, u64 counts, Tuning tuning = {});
std::unique_ptr<Walk> walk_sorted_steps(const SortedBox& space, u64 counts, Tuning tuning = {});

}  // namespace blocks

std::unique_ptr<Engine> make_block_engine(std::shared_ptr<blocks::Walk> walk, const Task& task);

Offers offer_blocks(const Problem& problem, const Shape& shape, const Task& task);

}  // namespace retronim
