// A slice of a sparse table that is too large to go through. Its P-positions are counted cell by
// cell, and the cell's other positions are estimated.
#pragma once

#include "tools/operations/plot/slice.hpp"

namespace retronim {

// With one axis it gives the tops of bars, and returns their width. With two or three it shades.
u64 draw_coarsely(Figure& figure, const Slice& slice, const View& view, const Job& job);

}  // namespace retronim
