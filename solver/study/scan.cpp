#include "solver/study/scan.hpp"

#include <atomic>
#include <numeric>

#include "solver/study/sparse_outcomes.hpp"
#include "solver/values/kernels.hpp"

namespace retronim {

void scan_table(const Table& table, const Columns& columns, const Job& job,
                FunctionRef<bool(Interval)> wanted, FunctionRef<void(const Block&)> visit) {
  // A chunk's values and the codec's copies, and as much again for the visitor.
  const ChunkLayout& layout = table.layout();
  const u64 per_worker = 40 * layout.capacity();
  const u64 workers = std::clamp<u64>(job.memory / 2 / per_worker, 1,
                                      std::clamp<u64>(layout.chunks(), 1, thread_count()));
  job.reserve(workers * per_worker, "reading the table");
  std::atomic<u64> next = 0;
  std::atomic<u64> done = 0;
  parallel_for(workers, [&](u64) {
    Block block;
    try {
      for (u64 chunk = next++; chunk < layout.chunks(); chunk = next++) {
        job.throw_if_stopped();
        if (wanted({layout.first(chunk), layout.first(chunk + 1) - 1})) {
          block.read(table.reader(), columns, layout.first(chunk), layout.size(chunk));
          visit(block);
        }
        job.progress(done += layout.size(chunk), table.space().size());
      }
    } catch (...) {
      next = layout.chunks();
      throw;
    }
  });
}

void scan_table(const Table& table, const Columns& columns, const Job& job,
                FunctionRef<void(const Block&)> visit) {
  scan_table(
      table, columns, job, [](Interval) { return true; }, visit);
}

void choose_positions(const Block& block, const Formula* where, std::vector<u32>& chosen) {
  if (where != nullptr && where->keeps_only_p()) {
    list_p_positions(block.values.outcome, chosen);
  } else {
    chosen.resize(block.size);
    std::iota(chosen.begin(), chosen.end(), 0U);
    const Values& outcomes = block.values.outcome;
    if (outcomes.width() > 1)
      std::erase_if(chosen, [&](u32 i) { return Outcome(outcomes[i]) == Outcome::NotAPosition; });
  }
  if (where == nullptr) return;
  const std::vector<double> accepted = where->evaluate(block, chosen);
  size_t kept = 0;
  for (size_t i = 0; i < accepted.size(); ++i) {
    chosen[kept] = chosen[i];
    kept += accepted[i] == 1 ? 1 : 0;
  }
  chosen.resize(kept);
}

void scan_p_positions(const Table& given, const Formula* where, PositionView low, PositionView high,
                      const Job& job, FunctionRef<void(const PositionList&)> visit) {
  const auto listed = given.sparse() != nullptr ? p_positions_of(given, Order::Any) : nullptr;
  const Table& table = listed ? *listed : given;
  const Space& space = table.space();
  Interval span{0, kHuge};
  if (space.as<SortedBox>() != nullptr || !space.request().sorted) {
    span = {space.rank(low), space.rank(high)};
  } else if (listed) {  // no heap of one of them is above the largest of `high`
    span.high = space.rank(Position(high.size(), std::ranges::max(high)));
  }
  Pool<std::pair<std::vector<u32>, PositionList>> pool;
  scan_table(
      table, table.columns(), job,
      [&](Interval chunk) { return chunk.low <= span.high && span.low <= chunk.high; },
      [&](const Block& block) {
        if (listed) return visit(*given.sparse()->list().chunk(block.first / PList::kChunk));
        const auto scratch = pool.borrow();
        auto& [chosen, some] = *scratch;
        where != nullptr ? choose_positions(block, where, chosen)
                         : list_p_positions(block.values.outcome, chosen);
        for (size_t done = 0; done < chosen.size(); done += some.size()) {
          some.resize(low.size(), std::min<size_t>(chosen.size() - done, 1U << 12));
          u64 next = 0;
          space.for_each(block.first, std::span(chosen).subspan(done, some.size()),
                         [&](Index, PositionView position) { some.set(next++, position); });
          visit(some);
        }
      });
}

void stream_table(const Table& table, Index first, const Formula* where, const Job& job,
                  FunctionRef<void(const Selection&, std::string&)> to_text,
                  FunctionRef<void(const Selection&, std::string_view)> sink) {
  struct Slot {
    Selection selection;
    std::string text;
  };
  const ChunkLayout& layout = table.layout();
  // A piece has a few thousand candidates. Where that is a whole chunk, its own task decodes it.
  const bool only_p = where != nullptr && where->keeps_only_p();
  const u64 piece =
      4096 * (only_p ? table.space().size() / (table.summary().p_positions + 1) + 1 : 1);
  const bool whole_chunks = 4 * piece >= layout.capacity();
  const u64 per_slot = (u64{1} << 20) + 8 * std::min(4 * piece, layout.capacity());
  std::vector<Slot> slots(std::clamp<u64>(job.memory / 8 / per_slot, 1, 4 * u64{thread_count()}));
  job.reserve(24 * layout.capacity() + slots.size() * per_slot, "reading the table");

  Block chunk;
  const ValueReader from_chunk = [&](Column column, Index from, u64 count, Values& out) {
    convert(chunk.values[column], from - chunk.first, count, chunk.values[column].width(), out);
  };
  const auto begin = [&](u64 slot) {
    job.throw_if_stopped();
    if (first >= table.space().size()) return false;
    const u64 in_chunk = layout.first(layout.chunk_of(first) + 1) - first;
    Block& block = slots[slot].selection.block;
    block.first = first;
    block.size = whole_chunks ? in_chunk : std::min(piece, in_chunk);
    if (!whole_chunks && first >= chunk.first + chunk.size)
      chunk.read(table.reader(), table.columns(), first, in_chunk);
    if (!whole_chunks) block.read(from_chunk, table.columns(), first, block.size);
    first += block.size;
    return true;
  };
  const auto work = [&](u64 slot) {
    auto& [selection, text] = slots[slot];
    Block& block = selection.block;
    if (whole_chunks) block.read(table.reader(), table.columns(), block.first, block.size);
    choose_positions(block, where, selection.chosen);
    text.clear();
    to_text(selection, text);
  };
  pipeline(slots.size(), begin, work, [&](u64 slot) {
    const auto& [selection, text] = slots[slot];
    sink(selection, text);
    job.progress(selection.block.first + selection.block.size, table.space().size());
  });
}

}  // namespace retronim
