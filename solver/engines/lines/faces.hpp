// The face engine: boxes in which a move lowers several heaps at once.
//
// Such a position has as many options as the product of its heaps. But as in the lines engine, each
// line keeps a summary of what it has met, and here lines also feed each other. So a position costs
// one step for each FaceLine, however large its heaps are.
//
// Contract: the FaceMoves give exactly the options of every position.
#pragma once

#include "solver/engines/offer.hpp"

namespace retronim {

Offers offer_faces(const Problem& problem, const Shape& shape, const Task& task);

}  // namespace retronim
