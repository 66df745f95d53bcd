#include "solver/engines/neighbours/neighbours.hpp"

#include <cmath>

#include "solver/engines/graph/pace.hpp"
#include "solver/engines/lines/lines.hpp"
#include "solver/engines/neighbours/fronts.hpp"
#include "solver/engines/neighbours/knots.hpp"
#include "solver/support/stopwatch.hpp"

namespace retronim {
namespace neighbours {
namespace {

// Work is counted in single options, as the plan does.
constexpr double kSecondsToPlanACase = 3e-4;
constexpr double kLongestPlanning = 2;  // seconds, during which a signal waits
constexpr double kWorkOfRow = 600;
constexpr double kNanosecondsOfWork = 2.5;
constexpr double kWorkOfPosition = 4;
constexpr double kWorkOfBatch = 1 << 21;  // for each thread
constexpr double kWorkOfTask = 1 << 12;   // at least

class NeighboursEngine : public Engine {
 public:
  explicit NeighboursEngine(std::shared_ptr<Plan> plan) : plan_(std::move(plan)), fronts_(*plan_) {
    const Columns& columns = plan_->task.columns;
    for (const Column column : {Column::Remoteness, Column::Grundy}) {
      if (!columns[column]) continue;
      check_value_bound(column, largest_present());
      evaluators_.push_back(make_evaluator(*plan_, column));
    }
    if (evaluators_.empty()) evaluators_.push_back(make_evaluator(*plan_, Column::Outcome));
  }

  std::string_view name() const override { return "neighbours"; }
  std::string remark() const override { return plan_->remark; }
  std::string_view memory_caveat() const override {
    return plan_->may_have_cycles() ? "and more for what the moves against the order lead to"
                                    : evaluators_.back()->memory_caveat();
  }

  u64 memory() const override {
    u64 bytes = plan_->memory() + (thread_count() + 1) * (u64{2} << 20);
    for (const auto& evaluator : evaluators_) bytes = saturating_add(bytes, evaluator->memory());
    return bytes;
  }

  u64 largest_possible(Column column) const override {
    if (column == Column::Outcome) return plan_->may_lack_values() ? 3 : 1;
    return plan_->may_lack_values() ? kMissing : largest_present();
  }

  u64 positions_done() const override {
    const u64 size = plan_->box.size();
    if (fronts_.finished()) return size;
    return static_cast<u64>(u128{fronts_.positions_passed()} * size / plan_->layout.size());
  }

  void start() override {
    for (const auto& evaluator : evaluators_) evaluator->allocate();
    memory_ = memory();
  }

  Solved advance(const Job& whole_job) override {
    const Job job = whole_job.pausable();
    if (!is_ready_) get_ready(job);
    const Stopwatch stopwatch;
    const u64 enough = fronts_.positions_passed() + (u64{1} << 18) * thread_count();
    const auto positions = static_cast<u64>(kWorkOfBatch * thread_count() / work()) + 1;
    while (!fronts_.finished() && fronts_.positions_passed() < enough &&
           stopwatch.seconds() < 0.25) {
      Fronts further = fronts_;
      further.take(positions, batch_);
      while (!try_batch(job)) evaluators_.back()->grow(memory_ - evaluators_.back()->memory(), job);
      fronts_ = std::move(further);
    }
    return {hand_over(handed_over_, std::max(handed_over_, fronts_.first_ahead())),
            [this](Column column, Index first, u64 count, Values& out) {
              (column == Column::Remoteness ? evaluators_.front() : evaluators_.back())
                  ->read(column, first, count, out);
            }};
  }

  void checkpoint(Archive& archive) override {
    fronts_.checkpoint(archive);
    archive.value(handed_over_);
    for (const auto& evaluator : evaluators_) evaluator->checkpoint(archive);
  }

 private:
  struct Worker {
    Piece piece;
    std::array<RowSummaries, 2> summaries;
    std::optional<std::pair<size_t, Point>>
        next;  // the sector and position that its row goes on with
  };

  double work() const { return kWorkOfPosition + plan_->work + plan_->enumerated_work; }

  u64 largest_present() const {
    return std::min(plan_->descent.longest_game, plan_->layout.size()) + 1;
  }

  void get_ready(const Job& job) {
    plan_->build_layouts(job);
    if (fronts_.positions_passed() == 0) {
      plan_->check_moves_stay(job);
      store_statuses(job);
    }
    is_ready_ = true;
  }

  // A position that is outside the region is never visited, and so needs no mark.
  void store_statuses(const Job& job) const {
    const moves::StatusRules& statuses = plan_->declaration.statuses();
    if (statuses.is_just_hull()) return;
    const u64 size = plan_->box.size();
    parallel_ranges(0, size, std::max<u64>(1U << 14, size >> 16), [&](Index first, Index end) {
      moves::RowCutter cutter;
      plan_->layout.for_each_run(first, end, [&](Index index, u64 count, Index place) {
        plan_->box.for_each_row(index, count, [&](u64 offset, u64 length, PositionView start) {
          job.throw_if_stopped();
          const size_t axis = start.size() - 1;
          statuses.cut_row(start, axis, start[axis] + length, cutter,
                           [&](u64 from, u64 to, PositionStatus status) {
                             store_status(status, place + offset + from - start[axis], to - from);
                           });
        });
      });
    });
  }

  void store_status(PositionStatus status, Index place, u64 count) const {
    if (status == PositionStatus::Playing) return;
    const Ending ending = plan_->task.ending.at(status);
    const Value value{status == PositionStatus::Absent ? Outcome::NotAPosition : ending.outcome(),
                      ending.grundy(), 0};
    for (const auto& evaluator : evaluators_) {
      for (u64 i = 0; i < count; ++i) evaluator->set(place + i, value, 0);
    }
  }

  // The first positions of the row from which a move may go against the order.
  moves::Range against_order(const Row& row) const {
    moves::Assignment at;
    std::ranges::copy(row.first, at.begin());
    at[moves::kLastOffset] = static_cast<i64>(row.length) - 1;
    moves::Range first{static_cast<i64>(row.length), -1};
    for (const moves::RowBounds& sources : plan_->sectors[batch_.sector].against) {
      if (const moves::Range range = sources.at(at); range.size() > 0 && range.low < first.low)
        first = range;
    }
    return first;
  }

  // Returns false if the summaries must grow first.
  bool try_batch(const Job& job) {
    try {
      const auto is_knotted = [&](const Row& row) { return against_order(row).size() > 0; };
      if (plan_->may_have_cycles() && std::ranges::any_of(batch_.rows, is_knotted)) {
        for (const Row& row : batch_.rows) solve_with_knots(row, job);
      } else {
        share_batch(job);
      }
      return true;
    } catch (const Outgrown&) {
      return false;
    }
  }

  // A knot may reach into any row, so this is for one thread alone.
  void solve_with_knots(Row row, const Job& job) {
    while (row.length > 0) {
      const moves::Range knotted = against_order(row);
      solve_row(cut_from(row, static_cast<u64>(knotted.low)), alone_, job);
      for (u64 i = 0; i < knotted.size(); ++i) {
        const Point position = cut_from(row, 1).first;
        if (!evaluators_.back()->is_solved(plan_->layout.place_of(position.data())))
          solve_knot(*plan_, evaluators_, position.data(), memory_, job);
      }
    }
  }

  // A task is a run of the batch's positions, or else the whole of each row that starts in
  // it.
  void share_batch(const Job& job) {
    const bool is_whole = plan_->sectors[batch_.sector].keeps_rows_whole;
    const u64 wanted = thread_count() * (batch_.rows.size() > 1 && thread_count() > 1 ? 4 : 1);
    const auto worthwhile =
        static_cast<u64>(static_cast<double>(batch_.positions) * work() / kWorkOfTask);
    const u64 tasks =
        std::min({wanted, worthwhile, is_whole ? batch_.rows.size() : batch_.positions});
    if (tasks <= 1) {
      for (const Row& row : batch_.rows) solve_row(row, alone_, job);
      return;
    }
    starts_.assign(1, 0);
    for (const Row& row : batch_.rows) starts_.push_back(starts_.back() + row.length);
    parallel_for(tasks, [&](u64 task) {
      const u64 from = batch_.positions * task / tasks;
      const u64 to = batch_.positions * (task + 1) / tasks;
      const auto worker = workers_.borrow();
      for (auto i =
               static_cast<size_t>(std::ranges::upper_bound(starts_, from) - starts_.begin()) - 1;
           starts_[i] < to; ++i) {
        Row row = batch_.rows[i];
        if (!is_whole) {
          row.length = std::min(row.length, to - starts_[i]);
          cut_from(row, saturating_sub(from, starts_[i]));
        }
        if (!is_whole || starts_[i] >= from) solve_row(row, *worker, job);
      }
    });
  }

  // Takes the first positions off a row.
  Row cut_from(Row& row, u64 length) const {
    const Row front{row.first, length};
    const moves::Form& step = plan_->sectors[batch_.sector].sector.row();
    for (size_t i = 0; i < plan_->box.heaps(); ++i)
      row.first[i] += step.by[i] * static_cast<i64>(length);
    row.length -= length;
    return front;
  }

  void solve_row(Row row, Worker& worker, const Job& job) const {
    const u64 longest = Piece::longest(plan_->sectors[batch_.sector]);
    const auto solve_plainly = [&](u64 offset) {
      moves::Assignment at;
      worker.piece.locate(offset, at);
      solve_knot(*plan_, evaluators_, at.data(), memory_, job);
    };
    while (row.length > 0) {
      job.throw_if_stopped();
      const bool continues = std::exchange(worker.next, {}) == std::pair(batch_.sector, row.first);
      const Row piece = cut_from(row, std::min(row.length, longest));
      worker.piece.lay_out(*plan_, batch_.sector, piece.first, piece.length);
      for (size_t i = 0; i < evaluators_.size(); ++i) {
        worker.summaries[i].continues = continues;
        evaluators_[i]->solve(worker.piece, worker.summaries[i], job, solve_plainly);
      }
      worker.next = {batch_.sector, row.first};
    }
  }

  std::shared_ptr<Plan> plan_;
  Fronts fronts_;
  Evaluators evaluators_;  // that of Grundy values is the last
  u64 memory_ = 0;
  bool is_ready_ = false;
  Index handed_over_ = 0;

  Batch batch_;
  std::vector<u64> starts_;  // of its rows, among its positions
  Pool<Worker> workers_;
  Worker alone_;
};

// Null if it would take longer, by a count of the work.
std::shared_ptr<Plan> plan_within(double seconds, const Game& game, const Position& max,
                                  const Task& task) try {
  const moves::Patience patience(seconds);
  return std::make_shared<Plan>(game, max, task);
} catch (const moves::TooLarge&) {
  return nullptr;
}

}  // namespace
}  // namespace neighbours

Offers offer_neighbours_on(const Position& max, const Problem& problem, const Shape& shape,
                           const Task& task) {
  using namespace neighbours;
  const Game& game = *problem.game;
  if (game.structure().declaration == nullptr) return "it needs declared moves";
  static constexpr const char* kTooLarge =
      "the moves are too involved for it, or their numbers too large";
  const auto make = [&game, max, &task] {
    const auto plan = plan_within(kLongestPlanning, game, max, task);
    if (!plan) throw UsageError("the neighbours engine cannot do this job: {}", kTooLarge);
    return std::make_unique<NeighboursEngine>(plan);
  };
  const double mex = task.columns.grundy ? 4 : 0;
  const double valid = valid_share(problem);
  const double row_share = std::pow(valid, 1 / static_cast<double>(max.size()));
  const auto cases = static_cast<double>(game.structure().declaration->cases().size());

  // A job that has a quicker engine should not pay for a plan, and no job more than it can gain.
  const auto lines = lines_for(shape, max, task);
  const bool marks_few = lines && cost_of_lines(Box(max), *lines, task) <
                                      kNanosecondsOfWork * kWorkOfPosition * cases * valid;
  if (shape.faces || (shape.lines && shape.obstacle.empty()) || marks_few) {
    const double in_rows =
        kWorkOfRow / (1 + row_share * static_cast<double>(std::ranges::max(max)));
    const double work = kWorkOfPosition + mex + (shape.faces ? 8 : 4) * cases * (1 + in_rows / 16);
    return Offer{
        kSecondsToPlanACase * cases + seconds_on(Box(max), kNanosecondsOfWork * work * valid),
        make};
  }
  const double options = mean_options(problem, shape);
  const double one_by_one = seconds_on(*problem.space, valid * (50 + 8 * options));
  const auto plan = plan_within(std::min(kLongestPlanning, one_by_one / 4), game, max, task);
  if (!plan && one_by_one / 4 >= kLongestPlanning) return kTooLarge;
  if (!plan)
    return Offer{4 * one_by_one + seconds_on(*problem.space, 4) + kSecondsToPlanACase * cases,
                 make};
  const double in_rows =
      kWorkOfRow / (1 + row_share * moves::steps_across(plan->sectors[0].sector.row(), max));
  const double work = kWorkOfPosition + mex + plan->work * (1 + in_rows / 16) + in_rows;

  // What is enumerated costs a little more than in the engine that enumerates all.
  const double share =
      plan->enumerated_work / (plan->enumerated_work + plan->summarised_options + 1);
  const double each = kNanosecondsOfWork * work + (share > 0 ? 50 : 0) + 9 * share * options;
  const double knots = plan->descent.touched * (250 + 40 * options);
  return Offer{1e-9 * (static_cast<double>(plan->layout.size()) * each + knots),
               [plan] { return std::make_unique<NeighboursEngine>(plan); }};
}

Offers offer_neighbours(const Problem& problem, const Shape& shape, const Task& task) {
  const Box* box = problem.space->as<Box>();
  return box != nullptr ? offer_neighbours_on(box->max(), problem, shape, task)
                        : "it needs a whole box";
}

std::string why_enumerated(const Problem& problem, const Task& task) {
  const Space& space = *problem.space;
  std::string cause = problem.game->structure().declaration->obstacle();
  if (cause.empty() && space.size() >= 1U << 12) {
    const Box* box = space.as<Box>();
    if (const auto plan = box != nullptr
                              ? neighbours::plan_within(0.05, *problem.game, box->max(), task)
                              : nullptr)
      return plan->remark;
    cause = shape_of(problem, kHuge).obstacle;
  }
  return cause.empty() ? "" : cause + ", so the options are visited one by one";
}

}  // namespace retronim
