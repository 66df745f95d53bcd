// The lines engine: boxes whose moves subtract vectors, or any multiple of one (a ray).
//
// Visiting every option of a Nim position costs as much as its heaps are large. But the options
// along a ray are those of the previous position on the same line, and one more. So each line keeps
// a summary of the values met on it so far, and a position combines one summary per ray:
//
//   outcomes     one bit: has a P-position been met? Or a count of them
//   Grundy       the set of values; the mex is the first gap in the union
//   remoteness   the best score among them
//
// The box is solved in slabs along its first axis, and only the lines and the last few planes are
// kept. A slab is cut into tiles that fit the cache, which run as a wavefront. Several ranks
// each solve a part of every slab, and pass on the lines that leave it.
//
// Contract: every move of the game, at every position of the box, is among the LineMoves, and all
// of those that fit are legal; except as the local rules say. With blocking, no option is reached
// twice, and with the other moves of local rules, only outcomes are asked for.
#pragma once

#include "solver/engines/offer.hpp"
#include "solver/moves/local_rules.hpp"
#include "solver/spaces/box.hpp"

namespace retronim {

// Sizes in positions; 0 leaves the choice to the engine. Tests set them, to put edges everywhere.
struct LinesTuning {
  u64 slab = 0;
  u64 tile = 0;
};

class SlabEngine : public Engine {
 public:
  // In positions. A step solves whole planes.
  virtual u64 longest_step() const = 0;
};

// The moves of a box with those bounds, if they meet the contract for this task. Else it is null,
// for the reason kNoLines. It must not outlive the shape.
std::shared_ptr<const LineGame> lines_for(const Shape& shape, PositionView max, const Task& task);
inline constexpr const char* kNoLines = "not all the moves are vectors or rays that it can follow";

// In nanoseconds for each position.
double cost_of_lines(const Box& box, const LineGame& game, const Task& task);

std::unique_ptr<SlabEngine> make_lines_engine(const Box& box, const LineGame& game,
                                              const Task& task, LinesTuning tuning = {});

Offers offer_lines(const Problem& problem, const Shape& shape, const Task& task);

}  // namespace retronim
