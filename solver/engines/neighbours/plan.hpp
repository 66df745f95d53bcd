// All that the neighbours engine works out from a game's cases before it starts.
#pragma once

#include "solver/engines/region_layout.hpp"
#include "solver/engines/task.hpp"
#include "solver/moves/declaration.hpp"
#include "solver/moves/differences.hpp"

namespace retronim::neighbours {

// The lines of a part, by their numbers.
struct PartLines {
  PartLines(const moves::Part& part, const moves::Form& row);

  std::optional<RegionLayout> layout;  // unless they lie along a row
  u64 count;
  std::vector<moves::SparseForm> across;
  moves::SparseForm place;
  Point across_step{};  // along a row
  i64 place_step;
};

// How the positions of one sector are solved.
struct SectorPlan {
  const moves::Sector& sector;
  moves::Differences differences;
  std::vector<moves::Loops> enumerated;  // the linear cases that are not among those

  // Over the multiples of the sector's directions. Their results are the position.
  moves::Loops rows;
  std::vector<moves::RowBounds> against;
  bool keeps_rows_whole = false;
  std::vector<PartLines> lines;  // of each part
};

struct Plan {
  // It may throw moves::TooLarge.
  Plan(const Game& played, const Position& max, const Task& asked);
  Plan(const Plan&) = delete;

  // Calls `visit(place)` for each target of the loops from the position that `at` holds.
  template <class Visit>
  void for_each_place(const moves::Loops& loops, moves::Assignment& at, const Job& job,
                      const Visit& visit) const {
    loops.for_each_progression(at, [&](u64 count) {
      if (count >= 256) job.throw_if_stopped();
      if (count > 0) layout.for_each(result_of(loops, at), loops.steps().data(), count, visit);
      return true;
    });
  }

  Point result_of(const moves::Loops& loops, const moves::Assignment& at) const {
    Point point{};
    for (size_t i = 0; i < box.heaps(); ++i) point[i] = loops.result(i, at);
    return point;
  }

  // By the moves that are not linear, and by all moves. An option may come twice, or be absent.
  using OptionSink = FunctionRef<void(const i64* option)>;
  void nonlinear_options(const i64* position, OptionSink visit) const;
  void options(const i64* position, const Job& job, OptionSink visit) const;

  // The layouts' tables.
  u64 memory() const;
  void build_layouts(const Job& job);

  // Throws LeavesSpace if a linear move does.
  void check_moves_stay(const Job& job) const;

  bool may_have_cycles() const { return descent.touched > 0; }
  bool may_lack_values() const { return declaration.statuses().valid || may_have_cycles(); }

  PositionView view(const i64* position) const {
    return {reinterpret_cast<const u64*>(position), box.heaps()};
  }

  const Game& game;
  const moves::Declaration& declaration;
  Task task;
  Box box;
  moves::System region;  // holds every position
  RegionLayout layout;
  moves::Descent descent;
  std::vector<SectorPlan> sectors;

  std::vector<const moves::Statement*> nonlinear;
  bool nonlinear_may_leave = false;  // the box
  std::string remark;                // on the moves that make it slow

  // At a position, in single options: the work for the moves that are summarised, and for the
  // others.
  double work = 0;
  double enumerated_work = 0;
  double summarised_options = 0;  // that the first stands for

 private:
  // A case that stays within the region.
  struct Move {
    moves::Case kept;
    const moves::Statement* statement;
  };

  void add_sector(const moves::Sector& sector, const std::vector<Move>& all, double weight);
  void note_enumerated(const moves::Statement& move, std::string_view why);
  void note_disorder(const std::vector<Move>& all);

  std::vector<const moves::Statement*> noted_;
  std::vector<moves::Loops> linear_;
  std::vector<moves::Loops> leaving_;  // over the position too; the results are it and the target
};

}  // namespace retronim::neighbours
