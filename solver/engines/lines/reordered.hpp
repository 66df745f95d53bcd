// The lines engine on a box whose axes are in a bad order for it. It solves the box with the axes
// in a better one, and moves the values to their places.
//
//   a short last axis   Rows are what vectors run along, so a long axis takes its place.
//   a short first axis  The engine keeps a line for each position of a plane, and planes are then
//                       huge. So the slabs follow a later axis, the *lead*. As a table is written
//                       in order, that takes one sweep for each value of the axes before it.
#pragma once

#include "solver/engines/lines/lines.hpp"

namespace retronim {

struct AxisOrder {
  size_t lead = 0;
  size_t row = 0;  // if it is the lead, nothing is in its place until the whole box is solved
};

struct PricedOrder {
  AxisOrder order;
  double cost;   // in nanoseconds for each position
  bool divides;  // among ranks: the first two axes stay, and so do the subdomains
};

// Those that may be quicker than the stored order, or need less memory.
std::vector<PricedOrder> other_orders(const Box& box, const LineGame& game, const Task& task);

std::unique_ptr<Engine> make_reordered_engine(const Box& box, const LineGame& game,
                                              const Task& task, AxisOrder order,
                                              LinesTuning tuning = {});

Offers offer_reordered_lines(const Problem& problem, const Shape& shape, const Task& task);

}  // namespace retronim
