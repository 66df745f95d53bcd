#include "storage/verification.hpp"

#include <cmath>

#include "solver/games/heap_game.hpp"
#include "solver/games/option_finder.hpp"
#include "solver/values/definition.hpp"
#include "solver/values/kernels.hpp"
#include "storage/tabulation.hpp"

namespace retronim {
namespace {

constexpr u64 kQuickMoves = u64{1} << 30;

u64 loaded_size(const Table& table) {
  u64 bytes = 0;
  for (const Column column : listed(table.columns())) {
    bytes += table.space().size() * table.width(column) / 8;
  }
  return bytes;
}

Summary survey_table(const Table& table, const Job& job) {
  const Problem& problem = table.problem();
  const auto theorem = problem.game->theorem(table.space(), problem.play);
  Survey survey(table.space(), table.columns(), table.layout(), theorem.get());
  survey.limit_memory(job.memory / 2);
  job.reserve(kBaseMemory + survey.memory() + (theorem ? theorem->memory() : 0), "the check");
  if (theorem) theorem->prepare();
  survey.add(table.space().size(), table.reader(), job,
             [](u64, const Block&, const PerColumn<Encoding>&, ChunkCodec&) {});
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
  compare("the number of positions", stated.positions, found.positions);
  compare("the number of P-positions", stated.p_positions, found.p_positions);
  compare("the number of draws", stated.draws, found.draws);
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

Tally check_plainly(const Table& table, const Job& job) {
  job.reserve(kBaseMemory + loaded_size(table), "the plain method");
  const Space& space = table.space();
  const Columns stored = table.columns();
  const std::vector<Column> columns = listed(stored);
  PerColumn<Values> all;
  parallel_for(columns.size(),
               [&](u64 i) { table.read(columns[i], 0, space.size(), all[columns[i]]); });
  const auto value_at = [&](Index index) {
    return Value{static_cast<Outcome>(all.outcome[index]),
                 stored.grundy ? all.grundy[index] : kMissing,
                 stored.remoteness ? all.remoteness[index] : kMissing};
  };

  const OptionFinder finder(table.problem());
  SharedTally tally(job, space.size());
  parallel_ranges(0, space.size(), 1024, [&](Index first, Index end) {
    job.throw_if_stopped();
    Tally part{.checked = end - first};
    OptionValues options;
    space.for_each(first, end, [&](Index index, PositionView position) {
      Value derived{Outcome::NotAPosition};
      if (table.problem().game->includes(position)) {
        finder.for_each(position, [&](Index option) { options.add(value_at(option)); });
        derived = options.value(table.problem().play);
      }
      const auto agrees = [&](Column column) { return derived[column] == all[column][index]; };
      if (!std::ranges::all_of(columns, agrees)) part.add_mismatch(index);
    });
    tally.add(part);
  });
  return tally.total();
}

// A splitting game's single heaps, each by the plain mex over the XOR of its options' parts.
Tally check_sequence(const Table& table, const Job& job) {
  job.reserve(kBaseMemory + loaded_size(table) + 4 * table.space().size(), "the plain method");
  const auto& game = dynamic_cast<const HeapGame&>(*table.problem().game);
  const u64 size = table.space().size();
  Block stored;
  stored.read(table.reader(), table.columns(), 0, size);
  Values wide;
  convert(stored.values.grundy, 0, size, 32, wide);
  const u32* values = wide.as<u32>();
  const u64 range = std::bit_ceil(u64{largest_value(wide, 0, size)} + 1);
  job.reserve(range * thread_count(), "the plain method");

  SharedTally tally(job, size);
  parallel_ranges(0, size, 64, [&](u64 first, u64 end) {
    Tally part{.checked = end - first};
    std::vector<u8> seen;
    for (u64 heap = first; heap < end; ++heap) {
      job.throw_if_stopped();
      seen.assign(range, 0);
      game.heap_options(heap, [values, marks = seen.data()](Parts parts) {
        u32 value = 0;
        for (const u64 left : parts) value ^= values[left];
        marks[value] = 1;
      });
      const auto mex = static_cast<u32>(std::ranges::find(seen, 0) - seen.begin());
      if (mex != values[heap] || stored.values.outcome[heap] != (mex == 0 ? 1 : 0))
        part.add_mismatch(heap);
    }
    tally.add(part);
  });
  return tally.total();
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
      .run(silent, [&](u64, const Block& fresh, const PerColumn<Encoding>&, ChunkCodec&) {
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
  if (HeapGame::is_sequence(*table.problem().game, table.space())) {
    // How the options grow from one small heap to its double gives the power of the law.
    const auto count = [&](u64 heap) {
      double options = 1;
      table.problem().game->options({}, std::array{heap},
                                    [&, sum = &options](PositionView) { ++*sum; });
      return options;
    };
    const auto size = static_cast<double>(table.space().size());
    const double moves =
        count(48) * std::pow(size / 48, std::log2(count(48) / count(24))) * size / 2;
    return {VerifyMethod::Plain, static_cast<u64>(std::min(moves, 1e19))};
  }
  const u64 moves = OptionFinder(table.problem()).estimate_total();
  const bool easy = moves <= kQuickMoves && kBaseMemory + loaded_size(table) <= job.memory;
  return {insist_on_plain || easy ? VerifyMethod::Plain : VerifyMethod::Resolve, moves};
}

Verification verify_table(const Table& table, VerifyMethod method, const Job& job) {
  Verification result{survey_table(table, job)};
  result.faults = compare_summaries(table.summary(), result.found);
  const bool sequence = HeapGame::is_sequence(*table.problem().game, table.space());
  result.options = method == VerifyMethod::Resolve ? check_by_solving(table, job)
                   : sequence                      ? check_sequence(table, job)
                                                   : check_plainly(table, job);
  return result;
}

}  // namespace retronim
