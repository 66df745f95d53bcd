#include "solver/engines/graph/reversed_graph.hpp"

#include <atomic>

#include "solver/games/game.hpp"
#include "solver/support/errors.hpp"
#include "solver/support/parallel.hpp"
#include "solver/support/text.hpp"

namespace retronim {

void ReversedGraph::build(u64 other_memory, const Job& job) {
  const u64 size = space().size();
  if (size >> 32 != 0)
    throw UsageError("{} has cycles, and can then have at most 2^32 positions", game().name());
  other_memory += 16 * size;
  job.reserve(other_memory, "this game with cycles");
  const auto for_each_move = [&](const auto& visit) {
    parallel_ranges(0, size, 1024, [&](Index first, Index end) {
      std::vector<Index> options;
      space().for_each(first, end, [&](Index index, PositionView position) {
        if (options.size() > 64 || index == first) job.throw_if_stopped();
        if (statuses_[index] != PositionStatus::Playing) return;
        forward_.options(index, position, options);
        std::erase_if(options, [&](Index option) {
          const bool is_absent = statuses_[option] == PositionStatus::Absent;
          if (is_absent && !forward_.passes_over_absent())
            reject_move(game(), space(), position, option);
          return is_absent;
        });
        counts_[index] = static_cast<u32>(options.size());
        for (const Index option : options) {
          visit(index, std::atomic_ref(ends_[option]).fetch_add(1, std::memory_order_relaxed));
        }
      });
    });
  };
  counts_ = Buffer<u32>(size);
  ends_ = Buffer<u64>(size);
  for_each_move([](Index, u64) {});
  u64 moves = 0;
  for (u64& end : ends_.span()) moves += std::exchange(end, moves);
  job.reserve(other_memory + 4 * moves,
              fmt::format("this game with cycles and {} moves", format_count(moves)));
  parents_ = Buffer<u32>(moves);
  for_each_move([&](Index parent, u64 slot) {
    if (slot >= moves)
      throw UsageError("{} gave different moves when it was asked again", game().name());
    parents_[slot] = static_cast<u32>(parent);
  });
}

}  // namespace retronim
