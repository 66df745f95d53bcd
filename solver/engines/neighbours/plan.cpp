#include "solver/engines/neighbours/plan.hpp"

#include "solver/moves/lattice.hpp"
#include "solver/moves/overlaps.hpp"
#include "solver/support/text.hpp"

namespace retronim::neighbours {
namespace {

using moves::Case;
using moves::Form;
using moves::System;

constexpr size_t kMostQuoted = 3;  // of the moves, in a remark

System position_forms(size_t heaps) {
  System forms;
  for (size_t i = 0; i < heaps; ++i) forms.push_back(Form::variable(i));
  return forms;
}

moves::Loops rows_of(const moves::Sector& sector) {
  const std::vector<size_t> variables = moves::first_variables(sector.directions.size());
  return {moves::Basis{sector.directions}.rewrite({sector.region, position_forms(variables.size())},
                                                  variables),
          variables};
}

}  // namespace

PartLines::PartLines(const moves::Part& part, const Form& row)
    : count(part.period),
      across(part.across.begin(), part.across.end()),
      place(part.place),
      place_step(moves::growth(part.place, row)) {
  if (part.is_along_row) return;
  u64 size = part.period;
  for (size_t i = 0; i < across.size(); ++i) {
    across_step[i] = moves::growth(part.across[i], row);
    size = saturating_mul(size, part.across_max[i] + 1);
  }
  if (size > kMaxPositions) throw moves::TooLarge();
  count *= layout.emplace(Box(part.across_max), part.across_bounds).size();
}

Plan::Plan(const Game& played, const Position& max, const Task& asked)
    : game(played),
      declaration(*played.structure().declaration),
      task(asked),
      box(max),
      region(moves::within(max) + declaration.statuses().hull()),
      layout(box, declaration.statuses().hull()) {
  if (!moves::tidy(region)) region = {Form::number(-1)};
  std::vector<Move> all;
  std::vector<Case> from_region;
  for (size_t i = 0; i < declaration.cases().size(); ++i) {
    const Case& whole = declaration.cases()[i];
    const moves::Statement& statement = declaration.statement_of(i);
    const bool is_linear = statement.obstacle() == nullptr;
    const System valid = whole.conditions + moves::at(declaration.statuses().hull(), whole.results);
    for (size_t axis = 0; axis < max.size(); ++axis) {
      const Case leaving{
          valid + region +
              System{whole.results[axis] - Form::number(static_cast<i64>(max[axis]) + 1)},
          position_forms(max.size()) + whole.results};
      if (!moves::may_hold(leaving.conditions)) continue;
      nonlinear_may_leave |= !is_linear;
      std::vector<size_t> order = moves::first_variables(max.size());
      for (const size_t unknown : leaving.unknowns()) order.push_back(unknown);
      if (is_linear && leaving_.emplace_back(leaving, order).is_endless()) throw moves::TooLarge();
    }
    if (!is_linear && std::ranges::count(nonlinear, &statement) == 0)
      nonlinear.push_back(&statement);

    Case kept{whole.conditions + moves::at(region, whole.results), whole.results};
    if (!moves::tidy(kept.conditions) || !moves::may_hold(kept.conditions + region)) continue;
    kept = moves::without_idle_unknowns(std::move(kept));
    from_region.push_back({kept.conditions + region, kept.results});
    if (is_linear) linear_.push_back(moves::loops_over(kept));
    all.push_back({std::move(kept), &statement});
  }
  // Cases with quotients are best cut last, since nothing is then cut by them.
  std::ranges::stable_sort(all, {}, [](const Move& move) {
    return move.kept.unknowns().size() - Case{move.kept.results, {}}.unknowns().size();
  });
  descent = moves::descent_of(from_region, region, box.max());
  double weights = 0;
  for (const moves::Sector& sector : descent.sectors) {
    const auto positions =
        descent.sectors.size() > 1 ? moves::most_points(sector.region, max, 256) : 1;
    add_sector(sector, all, static_cast<double>(positions));
    weights += static_cast<double>(positions);
  }
  for (double* sum : {&work, &enumerated_work, &summarised_options}) *sum /= std::max(1.0, weights);
  note_disorder(all);
}

void Plan::add_sector(const moves::Sector& sector, const std::vector<Move>& all, double weight) {
  const bool subtracts = task.columns == Columns{.outcome = true};
  SectorPlan plan{sector, {sector, box.max(), subtracts}, {}, rows_of(sector)};
  if (plan.rows.is_endless()) throw moves::TooLarge();
  for (const System& sources : sector.against) plan.against.emplace_back(sources, sector.row());

  const bool is_large =
      descent.sectors.size() == 1 || 16 * weight > static_cast<double>(layout.size());
  std::vector<Case> counted;
  for (const auto& [move, statement] : all) {
    if (!moves::may_hold(move.conditions + sector.region)) continue;
    const double options = plan.differences.size_of(move) * plan.differences.share_of(move) / 2;
    const double mean = weight * options;
    if (const language::Obstacle* obstacle = statement->obstacle()) {
      note_enumerated(*statement, obstacle->cause);
      enumerated_work += moves::kCostOfTesting * mean;
      continue;
    }
    const auto pieces = task.ending.blocks() > 0 ? moves::apart_from(counted, move, sector.region)
                                                 : std::vector{move};
    summarised_options += mean;
    if (pieces && task.ending.blocks() > 0) counted.push_back(move);
    for (const Case& piece : pieces.value_or(std::vector{move})) {
      const std::optional<double> own = pieces ? plan.differences.add(piece) : std::nullopt;
      if (own >= moves::kManyOptions && options > 4 && is_large && remark.empty()) {
        remark = fmt::format(
            "the move {} has many options that no neighbour has, and those are visited one by one",
            quote(statement->text()));
      }
      if (own) continue;
      plan.enumerated.push_back(moves::loops_over(piece));
      if (!pieces) note_enumerated(*statement, "blocking must not count one twice");
      if (options > 4 && is_large)
        note_enumerated(*statement, "they differ too much from those of any neighbour");
      enumerated_work += mean;
      summarised_options = std::max(0.0, summarised_options - mean);
    }
  }
  for (const moves::Part& part : plan.differences.parts)
    plan.lines.emplace_back(part, sector.row());
  plan.keeps_rows_whole = sector.has_chains || std::ranges::any_of(plan.differences.parts,
                                                                   &moves::Part::wants_whole_rows);
  work += weight * plan.differences.work;
  sectors.push_back(std::move(plan));
}

void Plan::note_enumerated(const moves::Statement& move, std::string_view why) {
  if (std::ranges::count(noted_, &move) > 0) return;
  noted_.push_back(&move);
  if (noted_.size() == 1) {
    remark = fmt::format("the options of the move {} are visited one by one, since {}",
                         quote(move.text()), why);
  } else if (noted_.size() <= kMostQuoted + 1) {
    remark += "; so are those of " + (noted_.size() <= kMostQuoted ? quote(move.text()) : "others");
  }
}

void Plan::note_disorder(const std::vector<Move>& all) {
  if (descent.touched < static_cast<double>(layout.size()) / 64) return;
  const auto raising = [&](const Form& measure, i64 least) {
    return std::ranges::find_if(all, [&](const Move& move) {
      return moves::may_hold(move.kept.conditions + region +
                             System{moves::rise_of(measure, move.kept) - Form::number(least)});
    });
  };
  const Form sum = moves::sum_of(box.heaps());
  const auto move = raising(sum, 1) != all.end() ? raising(sum, 1) : raising(sum, 0);
  if (move == all.end()) return;
  remark = fmt::format(
      "no order was found in which the move {} goes down with the others, so options are visited "
      "one by one",
      quote(move->statement->text()));
}

void Plan::nonlinear_options(const i64* position, OptionSink visit) const {
  for (const moves::Statement* move : nonlinear) {
    declaration.options(
        view(position), box.max(),
        [&](PositionView option) { visit(reinterpret_cast<const i64*>(option.data())); }, move);
  }
}

void Plan::options(const i64* position, const Job& job, OptionSink visit) const {
  moves::Assignment at;
  std::copy_n(position, box.heaps(), at.begin());
  job.throw_if_stopped();
  for (const moves::Loops& loops : linear_) {
    loops.for_each_progression(at, [&](u64 count) {
      if (count >= 256) job.throw_if_stopped();
      for (Point option = result_of(loops, at); count > 0; --count) {
        visit(option.data());
        for (size_t i = 0; i < box.heaps(); ++i) option[i] += loops.steps()[i];
      }
      return true;
    });
  }
  nonlinear_options(position, visit);
}

u64 Plan::memory() const {
  u64 bytes = layout.memory();
  for (const SectorPlan& sector : sectors) {
    for (const PartLines& lines : sector.lines) bytes += lines.layout ? lines.layout->memory() : 0;
  }
  return bytes;
}

void Plan::build_layouts(const Job& job) {
  layout.build(job);
  for (SectorPlan& sector : sectors) {
    for (PartLines& lines : sector.lines) {
      if (lines.layout) lines.layout->build(job);
    }
  }
}

void Plan::check_moves_stay(const Job& job) const {
  const size_t heaps = box.heaps();
  std::vector<i64> ends(2 * heaps);
  moves::Assignment at;
  for (const moves::Loops& loops : leaving_) {
    loops.for_each_progression(at, [&](u64 count) {
      job.throw_if_stopped();
      for (size_t i = 0; i < ends.size(); ++i) ends[i] = loops.result(i, at);
      for (; count > 0; --count) {
        if (game.status(view(ends.data())) == PositionStatus::Playing)
          declaration.fits(view(ends.data()), std::span(ends).last(heaps), box.max());
        for (size_t i = 0; i < ends.size(); ++i) ends[i] += loops.steps()[i];
      }
      return true;
    });
  }
}

}  // namespace retronim::neighbours
