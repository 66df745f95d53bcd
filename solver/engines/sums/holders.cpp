#include "solver/engines/sums/holders.hpp"

#include "solver/engines/sums/stretch_kernels.hpp"
#include "solver/support/bits.hpp"

namespace retronim {

// Sums go by their largest heap, and then as the sums of what is left.
Holders::Holders(const Partitions& partitions, u64 largest_total, u64 longest_mask)
    : partitions_(partitions),
      totals_(largest_total + 1),
      longest_mask_(longest_mask),
      masks_(totals_ * totals_) {
  for (u64 total = 0; total < totals_; ++total) {
    u64 bound = 0;
    while (bound < total && partitions.count(total, bound + 1) <= longest_mask) ++bound;
    bounds_.push_back(bound);
    for (u64 heap = 1; heap <= bound; ++heap) {
      std::vector<u64>& bits = masks_[total * totals_ + heap];
      bits.resize(words_for(partitions.count(total, bound)));
      for (u64 i = partitions.count(total, heap - 1); i < partitions.count(total, heap); ++i)
        set_bit(bits.data(), i);
      for (u64 largest = heap + 1; largest <= std::min(bound, total - heap); ++largest) {
        append_bits(bits.data(), partitions.count(total, largest - 1),
                    mask(heap, total - largest).data(), 0,
                    partitions.count(total - largest, largest));
      }
    }
  }
}

// The sums before this one share some of its largest heaps, and then have only smaller ones.
u64 Holders::holders_before(u64 heap, u64 total, Index index) const {
  if (index == partitions_.count(total, total)) return partitions_.count(total - heap, total);
  u64 count = 0;
  bool is_shared = false;
  partitions_.for_each_part(total, index, 0, [&](u64 part) {
    if (is_shared)
      count += partitions_.count(total, part - 1);
    else if (part > heap)
      count += partitions_.count(total - heap, part - 1);
    is_shared |= part == heap;
    total -= part;
  });
  return count;
}

Index Holders::put_in_one(u64 heap, u64 total, Index index) const {
  std::vector<u64> heaps = {heap};
  partitions_.for_each_part(total, index, 0, [&](u64 part) { heaps.push_back(part); });
  std::ranges::sort(heaps);
  return partitions_.rank(heaps);
}

IndexRange Holders::without(u64 heap, u64 total, IndexRange sums) const {
  return {sums.first == 0 ? 0 : holders_before(heap, total, sums.first),
          holders_before(heap, total, sums.end)};
}

// A whole layer is taken to the whole, which spares a lone rank the search.
IndexRange Holders::with(u64 heap, u64 total, IndexRange sums) const {
  if (heap == 0 || sums.size() == 0) return sums;
  if (sums.size() == partitions_.count(total, total))
    return {0, partitions_.count(total + heap, total + heap)};
  return {put_in_one(heap, total, sums.first), put_in_one(heap, total, sums.end - 1) + 1};
}

// For the stretches that meet [from, to), in the lower layer or in the whole.
struct Holders::Search {
  u64 heap;
  bool in_lower;
  u64 from;
  u64 to;
  std::vector<Stretch>& found;
};

// Among the sums of that total with no heap above `bound`.
void Holders::list(const Search& search, u64 total, u64 bound, u64 whole, u64 rest) const {
  const u64 heap = search.heap;
  const u64 searched = search.in_lower ? total - heap : total;
  const u64 first = search.in_lower ? rest : whole;
  const auto end_with = [&](u64 largest) { return first + partitions_.count(searched, largest); };
  bound = std::min(bound, total);

  const u64 covered = std::max(heap, std::min(bound, bounds_[total]));
  const u64 without = partitions_.count(total, heap - 1);
  if (end_with(covered) > search.from && covered > heap) {
    const u64 skipped = without / 64;
    search.found.push_back({whole + 64 * skipped, rest,
                            partitions_.count(total, covered) - 64 * skipped,
                            &mask(heap, total)[skipped]});
  } else if (end_with(covered) > search.from) {
    const u64 start = search.in_lower ? first : first + without;
    const u64 cut = saturating_sub(search.from, start);
    const u64 size = saturating_sub(std::min(end_with(heap), search.to), start + cut);
    if (size > 0) search.found.push_back({whole + without + cut, rest + cut, size, nullptr});
  }
  for (u64 largest = covered + 1;
       largest <= std::min(bound, total - heap) && end_with(largest - 1) < search.to; ++largest) {
    if (end_with(largest) <= search.from) continue;
    list(search, total - largest, largest, whole + partitions_.count(total, largest - 1),
         rest + partitions_.count(total - heap, largest - 1));
  }
}

void Holders::take_out(u64 heap, u64 total, std::span<const BitSource> layers, u64 from, u64 to,
                       u64* out) const {
  std::vector<Stretch> stretches;
  list({heap, true, from, to, stretches}, total, total, 0, 0);
  compress_stretches(stretches, layers, out - margin(), 64 * margin() + stretches[0].rest - from);
}

void Holders::put_in(u64 heap, u64 total, const u64* rests, u64 from, u64 to, u64* out) const {
  std::vector<Stretch> stretches;
  list({heap, false, from, to, stretches}, total, total, 0, 0);
  std::erase_if(stretches, [&](const Stretch& stretch) { return stretch.whole >= to; });
  expand_stretches(stretches, rests, out - margin(), 64 * margin() - from);
}

}  // namespace retronim
