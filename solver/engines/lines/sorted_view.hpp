// Solves a sorted box by solving the whole box and keeping its descending positions, which come in
// the sorted box's own order. For few heaps the lines or the neighbours engine does that far sooner
// than any other could visit the moves of the sorted positions.
//
// Contract: the heaps are interchangeable, and the whole box suits one of those two.
#pragma once

#include "solver/engines/offer.hpp"

namespace retronim {

Offers offer_sorted_view(const Problem& problem, const Shape& shape, const Task& task);

}  // namespace retronim
