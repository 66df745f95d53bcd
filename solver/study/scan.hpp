// Passes over the positions of a table, in parallel and in bounded memory.
#pragma once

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

// Lists the offsets of its P-positions.
void choose_p_positions(const Block& block, std::vector<u32>& chosen);

// Calls `visit(position)` for each P-position of the block.
template <class Visit>
void for_each_p_position(const Space& space, const Block& block, const Visit& visit) {
  std::vector<u32> chosen;
  choose_p_positions(block, chosen);
  space.for_each(block.first, chosen, [&](Index, PositionView position) { visit(position); });
}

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
