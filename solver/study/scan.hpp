// Passes over the positions of a table, in parallel and in bounded memory.
#pragma once

#include "solver/spaces/position_list.hpp"
#include "solver/study/formula.hpp"
#include "solver/study/table.hpp"
#include "solver/support/interval.hpp"

namespace retronim {

// Shows `visit` the `columns` of each chunk that is `wanted`, in any order. `wanted` gets the
// chunk's first and last index.
void scan_table(const Table& table, const Columns& columns, const Job& job,
                FunctionRef<bool(Interval)> wanted, FunctionRef<void(const Block&)> visit);
void scan_table(const Table& table, const Columns& columns, const Job& job,
                FunctionRef<void(const Block&)> visit);

// Lists the offsets of the block's positions that the game has and `where` accepts. It may be null.
void choose_positions(const Block& block, const Formula* where, std::vector<u32>& chosen);

// Shows `visit` the P-positions of a box, or those that `where` keeps of a table that is_listed(),
// many at a time and in any order. It need not show any that lie outside `low` and `high`.
void scan_p_positions(const Table& given, const Formula* where, PositionView low, PositionView high,
                      const Job& job, FunctionRef<void(const PositionList&)> visit);

// Consecutive positions, and the offsets of those that were chosen.
struct Selection {
  Block block;
  std::vector<u32> chosen;
};

// Turns the positions from index `first` on into text, a few thousand at a time and in parallel,
// and hands the texts to `sink` in order.
void stream_table(const Table& table, Index first, const Formula* where, const Job& job,
                  FunctionRef<void(const Selection&, std::string&)> to_text,
                  FunctionRef<void(const Selection&, std::string_view)> sink);

}  // namespace retronim
