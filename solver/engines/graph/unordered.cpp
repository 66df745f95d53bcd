#include "solver/engines/graph/unordered.hpp"

#include <atomic>
#include <ctime>
#include <unordered_set>

#include "solver/engines/box_tiles.hpp"
#include "solver/engines/graph/cycles.hpp"
#include "solver/engines/graph/reversed_graph.hpp"
#include "solver/engines/score.hpp"
#include "solver/engines/step_length.hpp"

namespace retronim {
namespace {

using L = Score<u32>;

struct CycleFound {
  Index through;
};

// A position is solved once its score, or its Grundy value plus one, is not 0.
class UnorderedEngine : public Engine {
 public:
  UnorderedEngine(const Game& game, const Space& space, std::unique_ptr<Graph> graph,
                  const Task& task)
      : game_(game),
        space_(space),
        task_(task),
        graph_(std::move(graph)),
        by_score_(task.columns.remoteness || !task.columns.grundy),
        stops_early_(!task.columns.grundy && !task.columns.remoteness && !task.ending.blocks()),
        has_parts_(graph_->has_parts()) {}

  std::string_view name() const override { return "unordered"; }
  u64 memory() const override {
    return space_.size() * (task_.columns.grundy && by_score_ ? 8 : 4) +
           StatusMap::memory(space_.size());
  }
  std::string_view memory_caveat() const override {
    if (game_.structure().cycles == Cycles::None) return "";
    return "if it has no cycles; with them, 20 bytes more for each position and 4 for each move";
  }
  u64 largest_possible(Column column) const override {
    return column == Column::Outcome ? 3 : kMissing;
  }
  u64 positions_done() const override { return cycles_ ? cycles_->positions_done() : done_; }

  void start() override {
    if (task_.columns.grundy) grundy_ = Buffer<u32>(space_.size());
    if (by_score_) scores_ = Buffer<u32>(space_.size());
    statuses_ = StatusMap(space_.size());
  }

  Solved advance(const Job& whole_job) override {
    const Job job = whole_job.pausable();
    if (!knows_statuses_) find_statuses(job);
    if (!cycles_) {
      try {
        sweep(length_.next((u64{1} << 17) * thread_count(), *task_.exchange), job);
        return with_absent({});
      } catch (const CycleFound& cycle) {
        check_cycle(game_, task_, has_parts_, graph_->position_at(cycle.through));
        turn_to_cycles();
      }
    }
    if (!reversed_->built()) reversed_->build(memory() + cycles_->memory(), job);
    return with_absent(cycles_->advance(whole_job));
  }

  void checkpoint(Archive& archive) override {
    bool has_cycles = cycles_ != nullptr;
    archive.value(has_cycles);
    if (has_cycles) check_cycle(game_, task_, false, {});
    if (has_cycles && !cycles_) turn_to_cycles();
    if (has_cycles) cycles_->checkpoint(archive);
    length_.pause();
    archive.value(done_);
    archive.array(grundy_.data(), grundy_.size());
    archive.array(scores_.data(), scores_.size());
  }

 private:
  struct Search {
    OptionLists lists;
    std::vector<Index> options;
    std::vector<Index> stack;
    std::unordered_set<Index> path;
    std::vector<u8> seen;
    Position position;
    std::time_t second = 0;  // of its last position
  };

  void find_statuses(const Job& job) {
    parallel_ranges(
        0, game_.structure().statuses != nullptr ? space_.size() : 0, 1U << 14,
        [&](Index first, Index end) {
          job.throw_if_stopped();
          graph_->find_statuses(first, end, [&](Index from, Index to, PositionStatus status) {
            for (Index index = from; index < to && status != PositionStatus::Playing; ++index) {
              statuses_.set(index, status);
              const Ending ending = task_.ending.at(status);
              if (status != PositionStatus::Absent)
                store(index, ending.grundy(), L::after(0, ending));
            }
          });
        });
    knows_statuses_ = true;
  }

  static u32 load(u32* values, Index index) {
    return std::atomic_ref(values[index]).load(std::memory_order_acquire);
  }
  u32* solved_marks() const { return task_.columns.grundy ? grundy_.data() : scores_.data(); }

  void store(Index index, u32 grundy, u32 score) const {
    if (by_score_) std::atomic_ref(scores_[index]).store(score, std::memory_order_release);
    if (task_.columns.grundy)
      std::atomic_ref(grundy_[index]).store(grundy + 1, std::memory_order_release);
  }

  void sweep(u64 step, const Job& job) {
    if (const auto* box = space_.as<Box>()) {
      const BoxTile slab = slab_at(*box, done_, step);
      sweep_slab(slab, job, [&](const BoxTile& tile) {
        const auto search = borrow_search();
        BoxTile starts = tile;
        starts.high.back() = tile.low.back() + 1;
        starts.for_each([&](Index index, PositionView position, size_t /*axis*/) {
          solve_row(index, position, tile.high.back() - tile.low.back(), *search, job);
        });
      });
      done_ += slab.size();
      return;
    }
    // The pieces are begun in order, so that few options are still unsolved.
    constexpr u64 kPiece = 256;
    const Index end = std::min(space_.size(), done_ + step);
    std::atomic<Index> next = done_;
    parallel_for(divide_up(end - done_, kPiece), [&](u64) {
      const auto search = borrow_search();
      const Index first = next.fetch_add(kPiece);
      space_.for_each(
          first, std::min(end, first + kPiece),
          [&](Index index, PositionView position) { solve_row(index, position, 1, *search, job); });
    });
    done_ = end;
  }

  // An exception may have left it in the middle of its work.
  Pool<Search>::Loan borrow_search() const {
    auto search = searches_.borrow();
    search->stack.clear();
    if (!search->path.empty()) search->path.clear();
    return search;
  }

  void solve_row(Index index, PositionView first, u64 count, Search& search, const Job& job) const {
    std::array<u64, 2 * kMaxHeaps> entries;  // a lane has two
    const std::span position(entries.begin(), std::ranges::copy(first, entries.begin()).out);
    const auto is_open = [&](Index at) {
      return statuses_[at] == PositionStatus::Playing && load(solved_marks(), at) == 0;
    };
    Index open_end = index;
    for (const Index end = index + count; index < end;) {
      open_end = std::max(open_end, index);
      while (open_end < std::min(end, index + 64) && is_open(open_end)) ++open_end;
      if (open_end == index) {
        ++index, ++position.back();
        continue;
      }
      graph_->list_run(index, position, open_end - index, stops_early_ ? scores_.data() : nullptr,
                       search.lists);
      // Asking costs as much as a cheap position, and a look at the second far less.
      const std::time_t now = std::time(nullptr);
      if (std::exchange(search.second, now) != now || index % 64 == 0 ||
          search.lists.ends.back() > 64 || search.lists.ends.size() > 1)
        job.throw_if_stopped();
      for (u32 from = 0; const u32 to : search.lists.ends) {
        if (!settle(index, position, {search.lists.indices.data() + from, to - from}, search))
          search_from(index, search, job);
        from = to;
        ++index, ++position.back();
      }
    }
  }

  // Solves the position if enough of its options are solved. Otherwise it stacks those that are
  // not.
  bool settle(Index index, PositionView position, std::span<const Index> options,
              Search& search) const {
    if (has_parts_) return settle_parts(index, options, search);
    u32* marks = solved_marks();
    const size_t height = search.stack.size();
    const u64 cap = task_.columns.grundy ? options.size() + 2 : 0;
    search.seen.assign(cap + 1, 0);
    u8* seen = search.seen.data();
    u32 best = 0;
    for (const Index option : options) {
      const u32 mark = load(marks, option);
      seen[std::min<u64>(mark, cap)] = 1;
      best = std::max(best, mark);
      if (mark != 0) continue;
      if (statuses_[option] != PositionStatus::Absent) {
        search.stack.push_back(option);
      } else if (!graph_->passes_over_absent()) {
        reject_move(game_, space_, position, option);
      }
    }
    if (stops_early_ && L::is_p(best)) search.stack.resize(height);
    if (search.stack.size() > height) return false;

    const auto mex = static_cast<u32>(cap == 0 ? 0 : std::find(seen + 1, seen + cap, 0) - seen - 1);
    const u32 grundy = best == 0 ? task_.ending.grundy() : mex;
    if (task_.columns.grundy && by_score_) {
      best = 0;
      for (const Index option : options) best = std::max(best, load(scores_.data(), option));
    }
    if (task_.ending.blocks() && are_blocked(options)) best = 0;
    // For outcomes alone, any game may count as a short one. So there is no limit to its length.
    if (!task_.columns.remoteness && best != 0) best = L::is_p(best) ? ~0U : L::kWonWithoutMove;
    store(index, grundy, L::after(best, task_.ending));
    return true;
  }

  bool are_blocked(std::span<const Index> options) const {
    std::vector<Index> winning;
    std::ranges::copy_if(options, std::back_inserter(winning),
                         [&](Index option) { return L::is_p(load(scores_.data(), option)); });
    std::ranges::sort(winning);
    return static_cast<u64>(std::unique(winning.begin(), winning.end()) - winning.begin()) <=
           *task_.ending.blocks();
  }

  bool settle_parts(Index index, std::span<const Index> parts, Search& search) const {
    const size_t height = search.stack.size();
    search.seen.assign(parts.size() + 1, 0);
    u32 sum = 0;
    for (const Index part : parts) {
      const u32 mark = load(grundy_.data(), part & ~Graph::kMoreParts);
      if (mark == 0) search.stack.push_back(part & ~Graph::kMoreParts);
      sum ^= mark - 1;
      if ((part & Graph::kMoreParts) != 0) continue;
      if (sum < parts.size()) search.seen[sum] = 1;
      sum = 0;
    }
    if (search.stack.size() > height) return false;
    store(index, static_cast<u32>(std::ranges::find(search.seen, 0) - search.seen.begin()), 0);
    return true;
  }

  bool try_position(Index index, Search& search) const {
    space_.unrank(index, search.position);
    graph_->options(index, search.position, search.options);
    return settle(index, search.position, search.options, search);
  }

  // A position on the path has its entry on the stack marked, and is tried again on the way back.
  void search_from(Index root, Search& search, const Job& job) const {
    constexpr Index kReturn = Index{1} << 63;
    std::vector<Index>& stack = search.stack;
    stack.insert(stack.begin(), root | kReturn);
    search.path.insert(root);
    while (!stack.empty()) {
      job.throw_if_stopped();
      const size_t top = stack.size() - 1;
      const Index index = stack[top] & ~kReturn;
      const bool returning = stack[top] != index;
      if (!returning && search.path.contains(index)) throw CycleFound{index};
      if (load(solved_marks(), index) != 0 || try_position(index, search)) {
        if (returning) search.path.erase(index);
        stack.pop_back();
        continue;
      }
      stack[top] |= kReturn;
      search.path.insert(index);
      if (stack.size() > 1U << 20) {
        job.reserve(memory() + (16 * stack.size() + 48 * search.path.size()) * thread_count(),
                    "the search");
      }
    }
  }

  // The positions solved so far may still be being read, so their array stays.
  void turn_to_cycles() {
    reversed_ = std::make_shared<ReversedGraph>(game_, space_, *graph_, statuses_);
    cycles_ = make_smith_engine(space_, reversed_, task_);
    cycles_->start();
  }

  void read(Column column, Index first, u64 count, Values& out) const {
    if (column == Column::Grundy || !by_score_) {
      if (column == Column::Outcome)
        return pack_matches<u32>(&grundy_[first], count, kMissing, 1, out);
      u32* values = out.reset_as<u32>(count);
      for (u64 i = 0; i < count; ++i) values[i] = grundy_[first + i] - 1;
    } else {
      L::read(&scores_[first], count, column, out);
    }
  }

  Solved with_absent(Solved solved) const {
    solved.end = std::max(solved.end, done_);
    return {solved.end,
            [this, later = solved.read](Column column, Index first, u64 count, Values& out) {
              later ? later(column, first, count, out) : read(column, first, count, out);
              if (game_.structure().statuses != nullptr)
                mark_absent(column, out,
                            [&](u64 i) { return statuses_[first + i] == PositionStatus::Absent; });
            }};
  }

  const Game& game_;
  const Space& space_;
  Task task_;
  std::unique_ptr<Graph> graph_;
  bool by_score_;
  bool stops_early_;  // at the first option that is P
  bool has_parts_;
  StatusMap statuses_;
  bool knows_statuses_ = false;
  Pool<Search> searches_;
  Buffer<u32> grundy_;
  Buffer<u32> scores_;
  StepLength length_;
  Index done_ = 0;
  std::unique_ptr<Engine> cycles_;
  std::shared_ptr<ReversedGraph> reversed_;
};

}  // namespace

std::unique_ptr<Engine> make_unordered_engine(const Game& game, const Space& space,
                                              std::unique_ptr<Graph> graph, const Task& task) {
  return std::make_unique<UnorderedEngine>(game, space, std::move(graph), task);
}

Offers offer_unordered(const Problem& problem, const Shape& shape, const Task& task) {
  const Game& game = *problem.game;
  const Space& space = *problem.space;
  if (game.structure().cycles == Cycles::Some) return "the game is known to have cycles";
  if (space.varies_in_length() || problem.has_parts())
    return "it needs positions with a fixed number of entries, and heaps that do not split";
  const auto make = [&] {
    if (game.structure().cycles == Cycles::None && task.columns != Columns{.outcome = true}) {
      Position last;
      space.unrank(space.size() - 1, last);
      check_value_bound(most_telling(task.columns), total_of(last));
    }
    return make_unordered_engine(game, space, graph_of(game, space), task);
  };
  // In a sorted box each option is ranked afresh, unless it differs in just one heap.
  const double per_option = space.as<Box>() != nullptr || game.heap_rules() != nullptr ? 8 : 30;
  const double each = 48 + per_option * mean_options(problem, shape);
  return Offer{seconds_on(space, 2 + valid_share(problem) * each), make};
}

}  // namespace retronim
