#include "solver/engines/sums/sums.hpp"

#include "solver/engines/sums/block_solver.hpp"
#include "solver/ranks/joint_archive.hpp"
#include "solver/support/errors.hpp"
#include "solver/support/text.hpp"

namespace retronim {
namespace {

constexpr u64 kMostHeapMoves = u64{1} << 24;
constexpr u64 kStep = u64{1} << 23;  // positions, for each thread

// Long tails make large blocks, but their tables cost time and cache.
u64 choose_tail_heap(const Sums& space) {
  const u64 affordable = std::min(space.size() / 2, u64{1} << 25);
  u64 heap = std::min<u64>(1, space.total());
  while (heap < space.total() && Tails(space, heap + 1).entries() <= affordable) ++heap;
  return heap;
}

HeapMoves list_moves(const Sums& space, const HeapOptions& options, u64 tail_heap) {
  HeapMoves moves{std::vector<std::vector<HeapMove>>(space.total() + 1)};
  u64 count = 0;
  for (u64 heap = 1; heap <= space.total(); ++heap) {
    options(heap, [&](std::span<const u64> parts) {
      if (++count > kMostHeapMoves) {
        throw UsageError("the heaps up to {} have over {} moves in all, which is the limit", heap,
                         format_count(kMostHeapMoves));
      }
      assert(std::ranges::is_sorted(parts) && total_of(parts) + (parts.size() < 2 ? 1 : 0) <= heap);
      const std::span small(parts.begin(), std::ranges::upper_bound(parts, tail_heap));
      moves.by_heap[heap].push_back({static_cast<u32>(moves.pool.size()),
                                     static_cast<u16>(parts.size()), static_cast<u16>(small.size()),
                                     static_cast<u16>(total_of(small)),
                                     static_cast<u16>(heap - total_of(parts))});
      moves.keep_total |= total_of(parts) == heap;
      moves.pool.insert(moves.pool.end(), parts.begin(), parts.end());
    });
  }
  return moves;
}

// A knapsack: the most options that heaps of distinct sizes have between them.
u64 most_options(const HeapMoves& moves) {
  std::vector<u64> best(moves.by_heap.size());
  for (u64 heap = 1; heap < best.size(); ++heap) {
    for (u64 total = best.size(); total-- > heap;) {
      best[total] = std::max(best[total], best[total - heap] + moves.by_heap[heap].size());
    }
  }
  return best.back();
}

class SumsEngine : public Engine {
 public:
  SumsEngine(const Sums& space, const HeapOptions& options, const Task& task, u64 tail_heap)
      : space_(space),
        ending_(task.ending),
        exchange_(*task.exchange),
        tails_(space, tail_heap),
        moves_(list_moves(space, options, tail_heap)),
        values_(space.size(), task.columns, most_options(moves_), 2 * space.total(), true) {}

  std::string_view name() const override { return "sums"; }
  u64 largest_possible(Column column) const override { return values_.largest_possible(column); }
  u64 positions_done() const override { return done_; }

  u64 memory() const override {
    return values_.memory() + 4 * tails_.entries() + 16 * moves_.pool.size() +
           16 * tails_.count(space_.total()) * thread_count() + bytes_in_transit() +
           (moves_.keep_total ? space_.size() / 16 : 0);  // the lists of blocks
  }

  void start() override {
    values_.allocate();
    tails_.build();
  }

  Solved advance(const Job& whole_job) override {
    const Job job = whole_job.pausable();  // a block that is solved twice comes out the same
    const Index end = std::min(space_.size(), done_ + step());
    while (done_ < end) {
      const Index total_end = space_.start(space_.total_at(done_) + 1);
      const Index stop = moves_.keep_total ? total_end : std::min(end, total_end);
      moves_.keep_total ? solve_by_head_tier(stop, job) : solve_at_once(stop, job);
      done_ = stop;
    }
    return values_.solved_below(done_ == space_.size() ? done_ : done_ / 64 * 64);
  }

  void checkpoint(Archive& own) override {
    JointArchive archive(own, exchange_);
    archive.value(done_);
    values_.checkpoint(archive, std::min(space_.size(), done_ + tails_.count(space_.total())));
  }

 private:
  u64 step() const {
    return std::min(kStep * thread_count() * exchange_.ranks(), space_.size() / 4 + 1);
  }

  // In positions: what is worth a task, or an exchange.
  u64 least_work() const { return std::min<u64>(4096, divide_up(space_.size(), 64)); }

  // A rank may get what the others solve next before it has taken in the last.
  u64 bytes_in_transit() const {
    const u64 last_total = space_.size() - space_.start(space_.total());
    const u64 at_once = moves_.keep_total ? last_total : std::min(last_total, step());
    return exchange_.ranks() == 1 ? 0 : 2 * at_once * (values_.bits_per_position() + 1) / 8;
  }

  // Calls `visit(block, solver)`, in parallel, for the blocks that start in [done_, end), and
  // returns their positions. Pieces of those are dealt in turn, as their cost varies along the
  // total.
  template <class Visit>
  std::vector<IndexRange> for_each_block(Index end, const Exchange& dealt_among,
                                         const Visit& visit) {
    const u64 ranks = dealt_among.ranks();
    const u64 grain =
        std::clamp<u64>((end - done_) / 64 / thread_count() / ranks, least_work(), 1U << 15);
    const u64 first_piece = done_ / grain + dealt_among.rank();
    std::vector<IndexRange> visited(
        divide_up(saturating_sub(divide_up(end, grain), first_piece), ranks));
    parallel_for(visited.size(), [&](u64 i) {
      const Index start = (first_piece + i * ranks) * grain;
      const Index from = std::max(done_, start);
      const auto solver = solvers_.borrow(&values_, ending_);
      BlockMoves block(space_, tails_, moves_);
      IndexRange& own = visited[i] = {from, from};
      for (; own.end < std::min(end, start + grain); own.end = block.first() + block.size()) {
        block.seek(own.end);
        if (block.first() >= from) {
          visit(block, *solver);
        } else {
          own.first = block.first() + block.size();
        }
      }
    });
    return visited;
  }

  void share(std::vector<IndexRange> solved) const {
    share_solved(exchange_, std::move(solved), [&](IndexRange positions, BitRanges& ranges) {
      values_.list_bits(positions, ranges);
    });
  }

  void solve_at_once(Index end, const Job& job) {
    share(for_each_block(end, exchange_, [&](const BlockMoves& block, BlockSolver& solver) {
      job.throw_if_stopped();
      solver.solve(block);
    }));
  }

  struct Tier {
    std::mutex mutex;
    std::vector<IndexRange> blocks;
    u64 positions = 0;
    bool is_divided = false;
  };

  // Keeps this rank's blocks. The largest go first, each to the rank that has least so far. A small
  // tier takes less time to solve than to exchange, so every rank keeps all of it.
  void divide(Tier& tier) const {
    tier.is_divided = tier.blocks.size() > 1 && tier.positions > least_work();
    if (!tier.is_divided) return;
    std::ranges::sort(tier.blocks, {}, [](IndexRange block) {
      return std::pair{~block.size(), block.first};
    });
    std::vector<u64> loads(exchange_.ranks());
    std::erase_if(tier.blocks, [&](IndexRange block) {
      const auto least = std::ranges::min_element(loads);
      *least += block.size();
      return &*least != &loads[exchange_.rank()];
    });
  }

  // Where a move may remove nothing, the blocks of one total depend on each other.
  void solve_by_head_tier(Index end, const Job& job) {
    std::vector<Tier> tiers(space_.total_at(done_) + 1);
    for_each_block(end, Exchange::alone(), [&](const BlockMoves& block, BlockSolver&) {
      Tier& tier = tiers[block.head_tier()];
      const std::scoped_lock lock(tier.mutex);
      tier.blocks.push_back({block.first(), block.first() + block.size()});
      tier.positions += block.size();
    });
    if (exchange_.ranks() > 1) parallel_for(tiers.size(), [&](u64 i) { divide(tiers[i]); });
    for (Tier& tier : tiers) {
      const u64 count = tier.blocks.size();
      parallel_ranges(0, count, count / 16 / thread_count() + 1, [&](u64 from, u64 to) {
        const auto solver = solvers_.borrow(&values_, ending_);
        BlockMoves block(space_, tails_, moves_);
        for (u64 i = from; i < to; ++i) {
          job.throw_if_stopped();
          block.seek(tier.blocks[i].first);
          solver->solve(block);
        }
      });
      if (tier.is_divided) share(std::move(tier.blocks));
    }
  }

  const Sums& space_;
  Ending ending_;
  Exchange& exchange_;
  Tails tails_;
  HeapMoves moves_;
  StoredValues values_;
  Pool<BlockSolver> solvers_;
  Index done_ = 0;  // the blocks that start below it are solved
};

}  // namespace

std::unique_ptr<Engine> make_sums_engine(const Sums& space, const HeapOptions& options,
                                         const Task& task, u64 tail_heap) {
  return std::make_unique<SumsEngine>(
      space, options, task,
      tail_heap > 0 ? std::min(tail_heap, space.total()) : choose_tail_heap(space));
}

Offers offer_sums(const Problem& problem, const Shape& /*shape*/, const Task& task) {
  const Sums* sums = problem.space->as<Sums>();
  const HeapRules* rules = problem.game->heap_rules();
  if (sums == nullptr || rules == nullptr) return "it needs the sums of heaps up to a total";
  return Offer{seconds_on(*sums, 60),
               [=, &task] { return make_sums_engine(*sums, rules->as_function(), task); }, true};
}

}  // namespace retronim
