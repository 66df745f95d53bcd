#include "solver/study/verification.hpp"

#include "solver/games/canonical.hpp"
#include "solver/study/option_finder.hpp"
#include "solver/study/sample.hpp"
#include "solver/study/sparse_verification.hpp"
#include "solver/study/tabulation.hpp"
#include "solver/support/text.hpp"
#include "solver/theory/theory.hpp"
#include "solver/values/definition.hpp"
#include "solver/values/kernels.hpp"

namespace retronim {
namespace {

Summary survey_table(const Table& table, const Job& job) {
  if (table.sparse() != nullptr) return survey_list(table, job);
  const auto theorem = theorem_for(table.problem());
  Survey survey(table.space(), table.columns(), table.layout(), theorem.get());
  survey.limit_memory(job.memory / 2);
  job.reserve(kBaseMemory + survey.memory() + (theorem ? theorem->memory() : 0), "the check");
  if (theorem) theorem->prepare();
  survey.add(table.space().size(), table.reader(), job, Survey::kNoSink);
  return survey.summary();
}

std::vector<std::string> compare_summaries(const Summary& stated, const Summary& found) {
  std::vector<std::string> faults;
  const auto compare = [&](std::string_view what, const auto& claim, const auto& truth) {
    if (claim != truth) faults.push_back(fmt::format("{} is {}, not {}", what, truth, claim));
  };
  for (const Column column : listed(stated.stored())) {
    compare(fmt::format("the digest of /{}", name_of(column)), stated.columns[column].digest,
            found.columns[column].digest);
    compare(fmt::format("the largest value in /{}", name_of(column)),
            stated.columns[column].largest, found.columns[column].largest);
  }
  if (faults.empty()) compare("the digest", stated.digest, found.digest);
  compare("the number of positions", stated.positions, found.positions);
  compare("the number of P-positions", stated.p_positions, found.p_positions);
  compare("the number of draws", stated.draws, found.draws);
  compare("the number of infinite values", stated.infinite, found.infinite);
  return faults;
}

// Adds up what several threads find, and reports their progress.
class SharedTally {
 public:
  SharedTally(const Job& job, u64 size) : job_(job), size_(size) {}

  void add(const Tally& part) {
    const std::scoped_lock lock(mutex_);
    total_ += part;
    job_.progress(total_.checked, size_);
  }

  const Tally& total() const { return total_; }

 private:
  const Job& job_;
  u64 size_;
  std::mutex mutex_;
  Tally total_;
};

// Whether each option that is infinite has an option with the value `mex`.
bool is_finite(const MemoryTable& all, const PlainOptions& definition, PositionView position,
               u32 mex) {
  const auto grundy_of = [&](std::span<const Index> parts) {
    return parts.empty() ? 0 : all[Column::Grundy][parts[0]];
  };
  bool finite = mex != kMissing;
  Position option;
  definition.for_each(position, [&](std::span<const Index> parts) {
    if (!finite || grundy_of(parts) != kMissing) return;
    all.space().unrank(parts[0], option);
    finite = false;
    definition.for_each(
        option, [&](std::span<const Index> further) { finite |= grundy_of(further) == mex; });
  });
  return finite;
}

// `grundy` has the table's Grundy values in their own type, or is null.
template <class T>
Tally check_definitions(const MemoryTable& all, const T* grundy, const Job& job) {
  const Problem& problem = all.problem();
  const Columns stored = all.columns();
  const Ending ending = problem.ending();
  const auto value_at = [&all, grundy, stored](Index index) {
    return Value{static_cast<Outcome>(all[Column::Outcome][index]),
                 grundy != nullptr ? grundy[index] : kMissing,
                 stored.remoteness ? all[Column::Remoteness][index] : kMissing};
  };

  const std::vector<Column> columns = listed(stored);
  const PlainOptions definition(problem);
  const u64 size = all.space().size();
  SharedTally tally(job, size);
  parallel_ranges(0, size, std::min<u64>(size / 1024 + 1, 1024), [&](Index first, Index end) {
    Tally part{.checked = end - first};
    OptionValues options;
    all.space().for_each(first, end, [&](Index index, PositionView position) {
      job.throw_if_stopped();
      Value derived{Outcome::NotAPosition};
      if (const PositionStatus status = problem.game->status(position);
          status != PositionStatus::Absent) {
        definition.for_each(position, [&options, &ending, value_at](std::span<const Index> parts) {
          options.add(value_of_option(parts, ending, value_at));
        });
        derived = options.value(ending.at(status));
        if (all.summary().infinite > 0 && !is_finite(all, definition, position, derived.grundy))
          derived.grundy = kMissing;
      }
      const auto agrees = [&](Column column) { return derived[column] == all[column][index]; };
      if (!std::ranges::all_of(columns, agrees)) part.add_mismatch(index);
    });
    tally.add(part);
  });
  return tally.total();
}

Tally check_plainly(const Table& table, const Job& job, std::vector<std::string>& faults) {
  job.reserve(kBaseMemory + MemoryTable::memory(table), "the plain method");
  if (const auto& check = table.problem().game->structure().check_space) check(table.space(), job);
  const MemoryTable all(table.problem(), table.summary(), table.reader());
  if (auto fault = canonical_fault(all.problem(), all.columns(), all.reader(), job); !fault.empty())
    faults.push_back(std::move(fault));
  return with_type_of_width(all.width(Column::Grundy), [&]<class T>(T) {
    return check_definitions(all, all.columns().grundy ? all[Column::Grundy].as<T>() : nullptr,
                             job);
  });
}

Tally check_by_solving(const Table& table, const Job& job) {
  struct Scratch {
    Block stored;
    Values converted;
  };
  Pool<Scratch> pool;
  const std::vector<Column> columns = listed(table.columns());
  Job silent = job;
  silent.progress = Job().progress;
  SharedTally tally(job, table.space().size());
  Tabulation(table.problem(), table.columns(), job.memory)
      .run(silent, [&](u64, const Block& fresh, const PerColumn<ColumnSummary>&) {
        const auto scratch = pool.borrow();
        Block& stored = scratch->stored;
        stored.read(table.reader(), table.columns(), fresh.first, fresh.size);
        const auto same_bytes = [&](Column column) {
          const Values& values = stored.values[column];
          if (fresh.values[column].width() > values.width()) return false;
          convert(fresh.values[column], 0, fresh.size, values.width(), scratch->converted);
          return std::memcmp(values.bits(), scratch->converted.bits(), values.bytes().size()) == 0;
        };
        Tally part{.checked = fresh.size};
        for (u64 i = std::ranges::all_of(columns, same_bytes) ? fresh.size : 0; i < fresh.size;
             ++i) {
          const auto differs = [&](Column c) { return fresh.values[c][i] != stored.values[c][i]; };
          if (std::ranges::any_of(columns, differs)) part.add_mismatch(fresh.first + i);
        }
        tally.add(part);
      });
  return tally.total();
}

}  // namespace

VerifyPlan plan_verification(const Table& table, const Job& job, bool insist_on_plain) {
  if (table.sparse() != nullptr && table.problem().has_parts()) {
    if (insist_on_plain)
      throw UsageError("--plain needs the Grundy values of the parts, which a sparse table lacks");
    return {VerifyMethod::Resolve, 0};
  }
  if (insist_on_plain) table.layout();  // refuses a box that is too large
  const u64 moves =
      table.space().size() > kMaxPositions ? kHuge : OptionFinder(table.problem()).estimate_total();
  const bool easy = moves <= kQuickMoves && kBaseMemory + MemoryTable::memory(table) <= job.memory;
  // No theorem covers a table with parts, so solving it again would be its only check. For lists it
  // would visit every move too.
  const bool plain = insist_on_plain || easy || table.problem().has_parts() ||
                     table.problem().game->list_rules() != nullptr;
  return {plain ? VerifyMethod::Plain : VerifyMethod::Resolve, moves};
}

Verification verify_table(const Table& table, VerifyMethod method, const Job& job) {
  Verification result{method, survey_table(table, job)};
  result.faults = compare_summaries(table.summary(), result.found);
  result.damaged = !result.faults.empty();
  const bool lists_again = method == VerifyMethod::Resolve && table.sparse() != nullptr;
  if (lists_again) {
    check_list_by_solving(table, job, result);
  } else {
    result.options = method == VerifyMethod::Plain ? check_plainly(table, job, result.faults)
                                                   : check_by_solving(table, job);
  }
  const Verdict& stated = table.summary().theory;
  if (!stated.name.empty() && stated != result.found.theory) {
    result.faults.push_back(fmt::format(
        "it states that {} of {} positions disagree with {}, which is not what the check finds",
        format_count(stated.mismatches), format_count(stated.checked), one_line(stated.name)));
  }
  if (lists_again) return result;
  // Solving again repeats any fault of the engine. A theorem would show it; else a sample must.
  if (method == VerifyMethod::Resolve && result.found.theory.name.empty() &&
      result.options.mismatches == 0 && !table.problem().has_parts()) {
    Tally sample = check_sample(table, job);
    result.sampled = std::exchange(sample.checked, 0);
    result.options += sample;
  }
  if (result.options.mismatches == 0) return result;
  Position position;
  table.space().unrank(result.options.first_mismatch, position);
  result.faults.push_back(fmt::format("positions that disagree with their options: {}, first {}",
                                      format_count(result.options.mismatches),
                                      format_position(position)));
  return result;
}

}  // namespace retronim
