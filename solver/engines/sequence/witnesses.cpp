#include "solver/engines/sequence/witnesses.hpp"

#include "solver/engines/sequence/kernels.hpp"
#include "solver/support/parallel.hpp"

namespace retronim::sequence {
namespace {

constexpr u64 kMostWitnesses = 2048;  // for each value

}  // namespace

// A witness serves as many heaps as have its value, so the best use the most frequent values.
void Witnesses::seed(const Sequence& values) {
  const u64 size = values.size();
  next_seeding_ = 2 * size;
  const u64 sample = std::min(size / 2, kReach);
  std::vector<std::pair<u64, u32>> frequent(by_value_.size());
  for (u32 value = 0; value < frequent.size(); ++value) frequent[value].second = value;
  for (u64 heap = size - sample; heap < size; ++heap) ++frequent[values[heap]].first;
  std::ranges::sort(frequent, std::greater());

  std::vector<std::vector<u32>> distances(by_value_.size());  // by the value of the smaller part
  for (const PairRules::Pairs& split : rules_.splits) {
    for (u32 distance = 8; distance < sample; distance += 8) {
      if (distance > split.removed) distances[values[distance - split.removed]].push_back(distance);
    }
  }
  for (u32 wanted = 0; wanted < by_value_.size(); ++wanted) {
    std::vector<u32>& seeded = by_value_[wanted].seeded;
    seeded.clear();
    u64 served = 0;  // by enough witnesses to serve each heap 12 times, hardly any is left
    for (const auto& [count, value] : frequent) {
      if (count == 0 || served > 12 * sample || seeded.size() > kMostWitnesses) break;
      for (const u32 distance : distances[value ^ wanted]) {
        seeded.push_back(static_cast<u32>(value * kPitch + kReach - distance));
        served += count;
      }
    }
  }
}

void Witnesses::draw(const Sequence& values, u64 end) {
  if (end + kReach > origin_ + kWindow) {
    parallel_ranges(0, planes_.size(), 1U << 15,
                    [&](u64 from, u64 to) { std::fill_n(&planes_[from], to - from, 0); });
    origin_ = values.size() / 64 * 64;
    drawn_ = saturating_sub(origin_, kReach);
  }
  values.visit([&, planes = planes_.data(), shift = kReach - origin_](const auto* all) {
    for (u64 heap = std::max<u64>(drawn_, 1); heap < end; ++heap)
      set_bit(planes, all[heap] * kPitch + shift + heap);
  });
  drawn_ = end;
}

// The digits take turns, since one of them may never give the value.
Witnesses::Found Witnesses::search(const Sequence& values, u64 heap, u32 wanted) const {
  for (u64 first = 1, length = 512; first <= heap / 2; first += length, length *= 2) {
    for (const PairRules::Pairs& split : rules_.splits) {
      const u64 end = std::min(first + length, split.end_part(heap));
      const u64 part = find_split(values, heap - split.removed, first, end, wanted);
      if (part != end) return {true, part + split.removed};
    }
    if (first > 1) continue;
    bool simple = false;
    values.visit([&](const auto* all) {
      rules_.for_each_simple_option(all, heap, [&](u32 value) { simple |= value == wanted; });
    });
    if (simple) return {true};
  }
  return {};
}

// Returns the first heap whose candidate is above `wanted` though that is rare and no option.
u64 Witnesses::confirm_value(const Sequence& values, u64 end, u32 wanted,
                             const std::atomic<u64>& wrong) {
  constexpr u64 kEvenBits = 0x5555'5555'5555'5555;
  const u64 concerned =
      (rarity_.is_rare(wanted, 0) ? kEvenBits : 0) | (rarity_.is_rare(wanted, 1) ? ~kEvenBits : 0);
  if (concerned == 0) return end;
  std::vector<u32>& known = by_value_[wanted].learned;
  for (u64 first = values.size() / 64 * 64; first < wrong.load(std::memory_order_relaxed);
       first += 64 * kPieceWords) {
    std::array<u64, kPieceWords> needed{};
    const u64 words = std::min(kPieceWords, words_for(end - first));
    mark_above(values, first, words, wanted, needed.data());
    for (u64 i = 0; i < words; ++i) needed[i] &= concerned & low_bits(end - first - 64 * i);
    needed[0] &= ~low_bits(saturating_sub(values.size(), first));
    const auto clear = [&](std::span<const u32> witnesses, bool whole_bytes) {
      return clear_witnessed(&planes_[(first - origin_) / 64], witnesses, whole_bytes,
                             needed.data(), round_up(words, kWitnessWords));
    };
    if (clear(by_value_[wanted].seeded, true) || clear(known, false)) continue;

    for (u64 i = 0; i < words; ++i) {
      while (needed[i] != 0) {
        const u64 heap = first + 64 * i + lowest_bit_index(needed[i]);
        const Found found = search(values, heap, wanted);
        if (!found.is_option || heap >= wrong.load(std::memory_order_relaxed)) return heap;
        needed[i] &= needed[i] - 1;
        // A witness needs a smaller part whose value is final, and that no later heap can equal.
        if (found.distance == 0 || found.distance >= std::min(kReach, values.size() / 2) ||
            known.size() == kMostWitnesses) {
          continue;
        }
        known.push_back(
            static_cast<u32>(values[heap - found.distance] * kPitch + kReach - found.distance));
        clear(std::span(known).last(1), false);
      }
    }
  }
  return end;
}

u64 Witnesses::confirm(const Sequence& values, u64 end) {
  if (values.size() >= next_seeding_) seed(values);
  draw(values, end);
  const u32 largest = values.visit(
      [&](const auto* all) { return u32{*std::max_element(all + values.size(), all + end)}; });
  std::atomic<u64> wrong = end;
  parallel_ranges(0, largest, end - values.size() < 1024 ? 32 : 4, [&](u64 from, u64 to) {
    for (u64 wanted = from; wanted < to; ++wanted) {
      const u64 heap = confirm_value(values, end, static_cast<u32>(wanted), wrong);
      for (u64 least = wrong; heap < least && !wrong.compare_exchange_weak(least, heap);) {
      }
    }
  });
  for (; drawn_ > wrong; --drawn_) {
    const u64 bit = values[drawn_ - 1] * kPitch + kReach + drawn_ - 1 - origin_;
    planes_[bit / 64] &= ~(u64{1} << (bit % 64));
  }
  return wrong;
}

}  // namespace retronim::sequence
