#include "solver/engines/sequence/candidates.hpp"

#include "solver/support/errors.hpp"
#include "solver/support/parallel.hpp"

namespace retronim::sequence {

u32 Candidates::value_of(u32 slot, u64 heap) const {
  const u32 value = (slot & ~0U << dropped_) << 1 | (slot & ~(~0U << dropped_));
  return value | u32{rarity_.is_rare(value, heap)} << dropped_;
}

void Candidates::catch_up(const Sequence& values) {
  values.visit([&](const auto* known) {
    for (; seen_ < values.size(); ++seen_) {
      if (rarity_.is_rare(known[seen_], seen_)) add_rare_part(seen_, known[seen_]);
    }
  });
}

void Candidates::add_rare_part(u64 heap, u32 value) {
  ++rare_heaps_;
  const u32 slot = slot_of(value);
  for (const PairRules::Pairs& split : rules_.splits) {
    const u64 distance = heap + split.removed;
    reach_ = std::max(reach_, distance);
    if (distance * row_bytes_ >> 32 != 0) {
      throw UsageError(
          "heap {} is rare, and the method holds only 4 GiB of rows between such heaps", heap);
    }
    all_.push_back({static_cast<u32>(distance), slot});
    if (distance < batch()) {
      near_.push_back({static_cast<u32>(distance), slot});
      continue;
    }
    far_count_ += distance >= 2 * kRound ? 1 : 0;
    (distance < 2 * kRound ? middle_ : far_)[slot / 128 * 8 + slot % 8].push_back(
        {static_cast<u32>(distance * row_bytes_), slot / 8 % 16});
  }
}

// The window must reach back to the other part of the largest rare one. If that part is recent, the
// other may not exist yet; the margin before heap 0 covers that.
void Candidates::prepare_rows(const Sequence& values, u64 end, const Job& job) {
  const u64 oldest = saturating_sub(values.size(), reach_ + batch());
  if (oldest < origin_ || (end - origin_ + 2 * kMargin) * row_bytes_ > rows_.size()) {
    const u64 bytes = (2 * (end - oldest) + 2 * kMargin + (1U << 16)) * row_bytes_;
    job.reserve(values.bytes() + bytes, "the sparse-space method");
    if (bytes > rows_.size()) rows_ = Buffer<u8>(bytes);
    origin_ = rows_end_ = oldest;
  }
  for (; rows_end_ < values.size(); ++rows_end_) {
    std::fill_n(row(rows_end_), row_bytes_, 0);
    const u32 value = values[rows_end_];
    if (rows_end_ == 0 || !has_row(value, rows_end_)) continue;
    set_bit(reinterpret_cast<u64*>(row(rows_end_)), slot_of(value));
  }
}

void Candidates::gather(const Buckets& sources, u64 heap, u64 bytes, u8* out) const {
  for (u32 bucket = 0; bucket < sources.size(); ++bucket) {
    if (!sources[bucket].empty())
      or_flipped_rows(row(heap), sources[bucket], bucket % 8, bucket / 8, bytes, out);
  }
}

template <class T>
u32 Candidates::large_candidate(const T* values, u64 heap) {
  std::array<bool, kLargestRange / 2 + 1> seen{};
  for (const Near& part : all_) {
    if (part.distance >= heap) continue;
    const u64 other = heap - part.distance;
    if (!rarity_.is_rare(values[other], other)) seen[slot_of(values[other]) ^ part.slot] = true;
  }
  rules_.for_each_simple_option(values, heap, [&](u32 value) {
    if (!rarity_.is_rare(value, heap)) seen[slot_of(value)] = true;
  });
  return value_of(static_cast<u32>(std::ranges::find(seen, false) - seen.begin()), heap);
}

template <class T>
u64 Candidates::finish_round(T* values, u64 first, u64 end, u8* options) {
  const u64 words = row_bytes_ / 8;
  const u64 size = batch();
  const std::span<const Near> near = near_;

  // The slots of the last batch and this one. A rare heap gets one that no row has.
  constexpr u32 kNoSlot = kLargestRange / 2;
  std::array<u32, 2 * kPieceWords> slots;
  for (u64 i = 0; i < size; ++i) {
    const u64 heap = first - size + i;
    slots[size + i] = has_row(values[heap], heap) ? slot_of(values[heap]) : kNoSlot;
  }
  std::array<u64, kLargestRange / 64> seen{};
  for (u64 start = first; start < end; start += size, options += kPieceBytes) {
    gather(middle_, start, kPieceBytes, options);
    std::copy_n(&slots[size], size, slots.begin());
    for (u64 i = 0; i < std::min(size, end - start); ++i) {
      const u64 heap = start + i;
      const u64* gathered = reinterpret_cast<const u64*>(options) + i * words;
      u64 low = 0;  // most slots are in the first word, which a register holds
      const auto add = [&](u32 slot) {
        low |= u64{slot < 64} << (slot % 64);
        if (words > 1) set_bit(seen.data(), slot);
      };
      for (const Near& part : near) add(slots[size + i - part.distance] ^ part.slot);
      rules_.for_each_simple_option(
          values, heap, [&](u32 value) { add(has_row(value, heap) ? slot_of(value) : kNoSlot); });
      seen[0] = low;
      u64* own = reinterpret_cast<u64*>(row(heap));
      u64 slot = 64 * words;
      for (u64 word = words; word-- > 0;) {
        const u64 gaps = ~(std::exchange(seen[word], 0) | gathered[word]);
        slot = gaps != 0 ? 64 * word + lowest_bit_index(gaps) : slot;
        own[word] = 0;
      }
      if (2 * slot >= row_range_) {
        const u32 value = large_candidate(values, heap);
        if (value >= range_) return heap;
        slots[size + i] = kNoSlot;
        values[heap] = static_cast<T>(value);
        continue;
      }
      own[slot / 64] = u64{1} << (slot % 64);
      slots[size + i] = static_cast<u32>(slot);
      values[heap] = static_cast<T>(value_of(slots[size + i], heap));
    }
  }
  return end;
}

u64 Candidates::propose(const Sequence& values, u64 end, const Job& job) {
  prepare_rows(values, end, job);
  const auto options_of = [&](u64 first) {
    return &options_[(first - values.size()) / kRound % 2 * kRound * row_bytes_];
  };
  // A task should be some microseconds of work, over rows that are long enough to stream.
  const u64 tasks = std::clamp<u64>(far_count_ * row_bytes_ / 2048, 1, 2 * u64{thread_count()});
  const u64 share =
      std::min(round_up(divide_up(kRound, tasks), batch()), kMostRowBytes / row_bytes_);
  const auto gather_far = [&](u64 first, u64 from, u64 to) {
    to = std::min(to, round_up(saturating_sub(end, first), batch()));
    for (u64 i = from; i < to; i += share) {
      u8* out = options_of(first) + i * row_bytes_;
      const u64 bytes = std::min(share, to - i) * row_bytes_;
      std::fill_n(out, bytes, 0);
      gather(far_, first + i, bytes, out);
    }
  };

  parallel_ranges(0, kRound, share, [&](u64 from, u64 to) { gather_far(values.size(), from, to); });
  for (u64 first = values.size(); first < end; first += kRound) {
    const u64 last = std::min(end, first + kRound);
    u64 reached = 0;
    const auto finish = [&] {
      reached = values.visit(
          [&](auto* all) { return finish_round(all, first, last, options_of(first)); });
    };
    if (last == end || far_count_ * row_bytes_ < 1024) {
      finish();
      gather_far(last, 0, kRound);
    } else {
      parallel_for(1 + divide_up(kRound, share), [&](u64 task) {
        task == 0 ? finish() : gather_far(last, (task - 1) * share, std::min(kRound, task * share));
      });
    }
    if (reached < last) return reached;
  }
  return end;
}

}  // namespace retronim::sequence
