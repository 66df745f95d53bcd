#include "solver/study/conjecture.hpp"

#include "solver/study/scan.hpp"
#include "solver/study/table_cursor.hpp"
#include "solver/support/buffer.hpp"

namespace retronim {
namespace {

bool precedes(PositionView a, PositionView b) {
  const u64 total_a = total_of(a);
  const u64 total_b = total_of(b);
  return total_a != total_b ? total_a < total_b : std::ranges::lexicographical_compare(a, b);
}

void keep_if_small(std::vector<Counterexample>& smallest, PositionView position, Column column,
                   u32 stored, double claimed) {
  if (smallest.size() == Findings::kKept && !precedes(position, smallest.back().position)) return;
  const auto place = std::ranges::find_if(
      smallest, [&](const Counterexample& kept) { return precedes(position, kept.position); });
  smallest.insert(place, {{position.begin(), position.end()}, column, stored, claimed});
  if (smallest.size() > Findings::kKept) smallest.pop_back();
}

// `test` gets each chunk, with the offsets of the positions that are to be tested.
Findings scan(const Table& table, const Formula* where, const Job& job,
              FunctionRef<Findings(const Block&, std::span<const u32>)> test) {
  Pool<std::vector<u32>> pool;
  std::mutex mutex;
  Findings all;
  scan_table(table, table.columns(), job, [&](const Block& block) {
    const auto offsets = pool.borrow();
    choose_positions(block, where, *offsets);
    const Findings part = test(block, *offsets);

    const std::scoped_lock lock(mutex);
    all.checked += part.checked;
    all.mismatches += part.mismatches;
    all.false_p += part.false_p;
    for (const auto& [position, column, stored, claimed] : part.smallest) {
      keep_if_small(all.smallest, position, column, stored, claimed);
    }
  });
  return all;
}

double as_claim(u32 value) { return value == kMissing ? Formula::kNone : value; }

// How far a space lets one entry stand for several lists: for all their orders, and in a sum also
// for any number of empty heaps. Two tables are compared on the lists of the one that merges less.
std::pair<int, std::string_view> merging(const Space& space) {
  if (space.varies_in_length()) return {space.as<Sums>() != nullptr ? 4 : 3, space.name()};
  if (space.request().sorted) return {space.as<SortedBox>() != nullptr ? 2 : 1, space.name()};
  return {0, ""};
}

// `chosen` has a byte for each position of `other`, unless it is null.
Findings compare_each(const Table& table, const Table& other, const Columns& columns,
                      const Formula* where, const u8* chosen, const Job& job) {
  const std::vector<Column> compared = listed(columns);
  const SpaceRequest bounds = other.space().request();
  const u64 largest =
      bounds.max.empty() ? bounds.total.value_or(kHuge) : std::ranges::max(bounds.max);
  const auto cache =
      std::make_shared<ChunkCache>(other, saturating_sub(job.memory, kBaseMemory) / 4, job);
  Pool<TableCursor> cursors;
  return scan(table, where, job, [&](const Block& block, std::span<const u32> offsets) {
    const auto cursor = cursors.borrow(cache);
    Findings found;
    table.space().for_each(block.first, offsets, [&](Index index, PositionView position) {
      const auto too_large = [&](u64 entry) { return entry > largest; };  // spares most objections
      if (std::ranges::any_of(position, too_large) || !other.space().objection(position).empty())
        return;
      const Index there = other.space().rank(position);
      if (chosen != nullptr && chosen[there] == 0) return;
      const std::optional<Value> held = cursor->at(there);
      if (!held) return;
      ++found.checked;
      const Value& theirs = *held;
      const auto stored = [&](Column column) { return block.values[column][index - block.first]; };
      const auto column =
          std::ranges::find_if(compared, [&](Column c) { return stored(c) != theirs[c]; });
      if (column == compared.end()) return;
      ++found.mismatches;
      keep_if_small(found.smallest, position, *column, stored(*column), as_claim(theirs[*column]));
    });
    return found;
  });
}

// `expected(value)` is what the formula should give where the column has that value.
template <class Expected>
Findings hold_against(const Table& table, Column column, const Formula& formula,
                      const Formula* where, const Job& job, const Expected& expected) {
  Findings all = scan(table, where, job, [&](const Block& block, std::span<const u32> offsets) {
    const std::vector<double> claims = formula.evaluate(block, offsets);
    const Values& values = block.values[column];
    std::vector<u32> disagreeing;
    std::vector<double> claimed;
    for (size_t i = 0; i < offsets.size(); ++i) {
      if (claims[i] == expected(values[offsets[i]]) || claims[i] == Formula::kSkipped) continue;
      disagreeing.push_back(offsets[i]);
      claimed.push_back(claims[i]);
    }
    Findings found;
    found.checked = offsets.size();
    found.false_p = static_cast<u64>(std::ranges::count(claimed, 1));
    table.space().for_each(block.first, disagreeing, [&](Index index, PositionView position) {
      keep_if_small(found.smallest, position, column, values[index - block.first],
                    claimed[found.mismatches++]);
    });
    return found;
  });
  all.skipped = formula.skipped();
  all.checked -= all.skipped;
  return all;
}

}  // namespace

Findings test_formula(const Table& table, Column column, const Formula& formula,
                      const Formula* where, const Job& job) {
  return hold_against(table, column, formula, where, job, [column](u32 value) {
    return as_claim(column == Column::Outcome ? value & 1 : value);
  });
}

Findings test_property(const Table& table, const Formula& formula, const Formula* where,
                       const Job& job) {
  return hold_against(table, most_telling(table.columns()), formula, where, job,
                      [](u32) { return 1.0; });
}

Findings compare_data(const Table& table, FunctionRef<bool(Datum&)> next, const Columns& columns,
                      const Formula* where, const Job& job) {
  const std::vector<Column> compared = listed(columns);
  TableCursor cursor(table, job);
  Findings found;
  Block single;
  for (Datum datum; next(datum); job.throw_if_stopped()) {
    const auto index = index_in(table.problem(), datum.position);
    const auto value = index ? cursor.at(*index) : std::nullopt;
    const auto is_said = [&](Column column) { return datum.values[column].has_value(); };
    if (!value || std::ranges::none_of(compared, is_said)) {
      ++found.skipped;
      continue;
    }
    if (where != nullptr) {
      const auto read = [own = *value](Column column, Index, u64, Values& out) {
        *out.reset_as<u32>(1) = own[column];
      };
      single.read(read, table.columns(), *index, 1);
      if (where->evaluate(single, std::array{0U})[0] != 1) continue;
    }
    ++found.checked;
    const auto column = std::ranges::find_if(
        compared, [&](Column c) { return is_said(c) && (*value)[c] != datum.values[c]; });
    if (column == compared.end()) continue;
    ++found.mismatches;
    keep_if_small(found.smallest, datum.position, *column, (*value)[*column],
                  as_claim(datum.values[*column].value()));
  }
  return found;
}

Findings compare_tables(const Table& table, const Table& other, const Columns& columns,
                        const Formula* where, const Job& job) {
  if (merging(table.space()) <= merging(other.space()))
    return compare_each(table, other, columns, where, nullptr, job);

  // The filter speaks of the first table, so it is applied there.
  Buffer<u8> chosen;
  if (where != nullptr) {
    job.reserve(2 * table.space().size(),
                "--where on the table that has its positions in another order");
    chosen = Buffer<u8>(table.space().size());
    scan(table, where, job, [&](const Block& block, std::span<const u32> offsets) {
      for (const u32 i : offsets) chosen[block.first + i] = 1;
      return Findings();
    });
  }
  Findings found = compare_each(other, table, columns, nullptr, chosen.data(), job);
  for (Counterexample& example : found.smallest) {
    const double theirs = as_claim(example.stored);
    example.stored =
        example.claimed == Formula::kNone ? kMissing : static_cast<u32>(example.claimed);
    example.claimed = theirs;
  }
  return found;
}

}  // namespace retronim
