#include "solver/study/statistics.hpp"

#include "solver/study/scan.hpp"
#include "solver/study/sparse_outcomes.hpp"
#include "solver/values/kernels.hpp"

namespace retronim {
namespace {

constexpr u64 kSmallNumbers = u64{1} << 16;

void merge_repeats(std::vector<Counts::Entry>& entries) {
  std::ranges::stable_sort(entries, {}, &Counts::Entry::number);
  size_t kept = 0;
  for (const Counts::Entry& entry : entries) {
    if (kept > 0 && entries[kept - 1].number == entry.number) {
      entries[kept - 1].count += entry.count;
    } else {
      entries[kept++] = entry;
    }
  }
  entries.resize(kept);
}

Counts count_values(const Values& values) {
  Counts counts;
  if (values.width() == 1) {
    for (const u32 bit : {0U, 1U}) counts.add(bit, count_equal(values, bit));
    return counts;
  }
  with_type_of_width(values.width(), [&]<class T>(T) {
    for (const u32 value : std::span(values.as<T>(), values.size())) {
      if (value != kMissing) counts.add(value);
    }
  });
  return counts;
}

}  // namespace

void Counts::add_large(u64 number, u64 count) {
  if (number < kSmallNumbers) {
    small_.resize(std::bit_ceil(number + 1));
    small_[number] = count;
    return;
  }
  large_.push_back({number, count});
  if (large_.size() < 2 * merged_ + kSmallNumbers) return;
  merge_repeats(large_);
  merged_ = large_.size();
}

void Counts::operator+=(const Counts& other) {
  for (u64 number = 0; number < other.small_.size(); ++number) add(number, other.small_[number]);
  for (const auto& [number, count] : other.large_) add(number, count);
}

std::vector<Counts::Entry> Counts::entries() const {
  std::vector<Entry> all = large_;
  for (u64 number = 0; number < small_.size(); ++number) {
    if (small_[number] > 0) all.push_back({number, small_[number]});
  }
  merge_repeats(all);
  return all;
}

Statistics gather_statistics(const Table& table, const Job& job) {
  if (table.sparse() != nullptr) return gather_statistics(*p_positions_of(table, Order::Any), job);
  const u64 most_remote = table.summary().columns.remoteness.largest;
  std::mutex mutex;
  Statistics all;
  Index longest = kHuge;
  scan_table(table, table.columns(), job, [&](const Block& block) {
    Statistics part;
    for (const Column column : listed(table.columns()))
      part.values[column] = count_values(block.values[column]);
    std::vector<u32> chosen;
    list_p_positions(block.values.outcome, chosen);
    table.space().for_each(block.first, chosen, [&](Index, PositionView position) {
      part.p_by_total.add(total_of(position));
    });
    const Values& remoteness = block.values.remoteness;
    u64 at = 0;
    while (at < remoteness.size() && remoteness[at] != most_remote) ++at;

    const std::scoped_lock lock(mutex);
    if (at < remoteness.size()) longest = std::min(longest, block.first + at);
    all.p_by_total += part.p_by_total;
    u64 bytes = all.p_by_total.bytes();
    for (const Column column : kColumns) {
      all.values[column] += part.values[column];
      bytes += all.values[column].bytes();
    }
    job.reserve(5 * bytes, "counting so many different values");  // with their copies as text
  });
  if (longest != kHuge) table.space().unrank(longest, all.longest.emplace());
  return all;
}

}  // namespace retronim
