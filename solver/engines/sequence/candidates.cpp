// A split has a common value only if one part is rare and the other common (see rarity.hpp). So a
// heap's common options take one look back for each rare heap, and not one for each split.
//
// Take Kayles, where a move removes 1 or 2 and may split the rest. Under the mask 7, the values 1,
// 2, 4 and 7 are common. The mask's lowest bit follows from the others, so it is dropped, and what
// is left is the value's *slot*. Slots keep the order and the XOR of values. A heap's *row* has a
// bit for each slot, and that of its value is set if the value is common:
//
//   heap         1  2  3  4  5  6  7  8  9     options of 10
//   value        1  2  3  1  4  3  2  1  4
//   slot 0 (1)   x  .  .  x  .  .  .  x  .     x   from 8 and from 6 + 2
//        1 (2)   .  x  .  .  .  .  x  .  .     .
//        2 (4)   .  .  .  .  x  .  .  .  x     x   from 9
//        3 (7)   .  .  .  .  .  .  .  .  .     x   from 3 + 5
//
// Heaps 3 and 6 are rare, and their value 3 has slot 1. Heap 10 splits into 3 + 6, 3 + 5, 6 + 3 and
// 6 + 2. So OR the rows of 6, 5, 3 and 2, each with bit i moved to bit i XOR 1, and add the moves
// to 9 and 8. The first gap is slot 1, so the candidate is 2, which is right. For heap 11 it is 7,
// which is wrong: the rare 6 is no option either. Witnesses finds that out.
//
// Every heap looks back by the same distances, here 4, 5, 7 and 8. So one vector serves a *batch*
// of consecutive heaps, if the rows that it reads are there by then. Heaps are proposed in *rounds*
// of 256, and the distance of a rare part decides who deals with it:
//
//   near     less than a batch      this thread, heap by heap
//   middle   less than two rounds   this thread, batch by batch, from the rows
//   far      the rest, and most     the other threads, a round ahead, from the *bands*
//
// The bands are a second copy of the rows, half as large and quicker to read (see kernels.hpp).
#include "solver/engines/sequence/candidates.hpp"

#include "solver/support/errors.hpp"
#include "solver/support/parallel.hpp"

namespace retronim::sequence {
namespace {

// XOR with a slot moves a row's bits within bytes, bytes within blocks of 16, and those blocks:
//
//   slot   | block ..  | byte: 4 bits | bit: 3 bits |
//
// The kernel takes any mix of byte flips, but one bit flip and one block flip, which make a group.
struct Flips {
  u32 bit, byte, block;

  static Flips of_slot(u32 slot) { return {slot % 8, slot / 8 % 16, slot / 128}; }
  static Flips of_group(u32 group) { return {group % 8, 0, group / 8}; }
  u32 group() const { return block * 8 + bit; }
};

// Stands for a value that has no bit. It is past every row, and stays so under XOR with any slot.
constexpr u32 kNoSlot = Candidates::kLargestRange / 2;

}  // namespace

Candidates::Candidates(const PairRules& rules, Rarity rarity, u64 range, u64 row_range)
    : rules_(rules),
      rarity_(rarity),
      range_(range),
      row_range_(row_range),
      row_bytes_(row_bytes(row_range)),
      low_bits_((1U << lowest_bit_index(rarity.mask)) - 1),
      middle_(8 * divide_up(row_bytes_, 16)),
      far_(divide_up(row_range / 2, kBandValues)),
      unused_from_(far_.size()),
      options_(kRound * row_bytes_),
      far_options_(kRound * row_bytes_) {}

u32 Candidates::slot_of(u32 value) const { return (value >> 1 & ~low_bits_) | (value & low_bits_); }

// Puts the dropped bit back, as whichever makes the value common.
u32 Candidates::common_value_of(u32 slot, u64 heap) const {
  const u32 value = (slot & ~low_bits_) << 1 | (slot & low_bits_);
  return value | u32{rarity_.is_rare(value, heap)} * (low_bits_ + 1);
}

bool Candidates::has_bit(u32 value, u64 heap) const {
  return value < row_range_ && !rarity_.is_rare(value, heap);
}

void Candidates::catch_up(const Sequence& values) {
  values.visit([&](const auto* known) {
    for (u64 heap = heaps_seen_; heap < values.size(); heaps_seen_ = ++heap) {
      if (rarity_.is_rare(known[heap], heap)) add_rare_heap(heap, known[heap]);
    }
  });
}

void Candidates::accept(u64 count) {
  heaps_seen_ = count;
  rows_end_ = std::min(rows_end_, count);
  bands_end_ = std::min(bands_end_, count);
}

void Candidates::add_rare_heap(u64 heap, u32 value) {
  ++rare_heaps_;
  for (const PairRules::Pairs& split : rules_.splits) {
    const u64 distance = heap + split.removed;
    if (distance >> 32 != 0)
      throw UsageError("heap {} is rare, and past 2^32, which is the limit for those", heap);
    const RarePart part = {static_cast<u32>(distance), slot_of(value)};
    longest_distance_ = std::max(longest_distance_, distance);
    parts_.push_back(part);
    if (distance < batch()) {
      near_.push_back(part);
    } else if (distance < kFar) {
      const Flips flips = Flips::of_slot(part.slot);
      middle_[flips.group()].push_back({static_cast<u32>(distance * row_bytes_), flips.byte});
    } else {
      far_[part.slot / kBandValues].push_back({part.distance, part.slot % kBandValues});
      ++far_count_;
    }
  }
}

u64* Candidates::row(u64 heap) const {
  return reinterpret_cast<u64*>(&rows_[(kMargin + heap - rows_start_) * row_bytes_]);
}

// Makes the rows that middle parts will read, and room for those up to `end`. When the buffer runs
// out it starts again from the oldest that is needed.
void Candidates::prepare_rows(const Sequence& values, u64 end) {
  const u64 oldest = saturating_sub(values.size(), kFar);
  if (oldest < rows_start_ || (end - rows_start_ + 2 * kMargin) * row_bytes_ > rows_.size()) {
    const u64 bytes = (end - oldest + 6 * kMargin) * row_bytes_;
    if (bytes > rows_.size()) rows_ = Buffer<u8>(bytes);
    rows_start_ = rows_end_ = oldest;
  }
  for (u64 heap = std::max(rows_end_, oldest); heap < values.size(); rows_end_ = ++heap) {
    std::fill_n(row(heap), row_bytes_ / 8, 0);
    if (heap > 0 && has_bit(values[heap], heap)) set_bit(row(heap), slot_of(values[heap]));
  }
}

// To the `options` of the batch from heap `first` on.
void Candidates::add_middle_options(u64 first, u8* options) const {
  const u8* rows = reinterpret_cast<const u8*>(row(first));
  for (u32 group = 0; group < middle_.size(); ++group) {
    const Flips flips = Flips::of_group(group);
    if (!middle_[group].empty())
      or_flipped_rows(rows, middle_[group], flips.bit, flips.block, options);
  }
}

// Band b has the slots from 16 b to 16 b + 15. A heap's byte in it is the place of its slot among
// those, or kOutsideBand.
u8* Candidates::place(u64 band, u64 heap) const {
  return &places_[band * band_pitch_ + kMargin + heap - bands_start_];
}

// As prepare_rows(), for far parts. One that is recent may look back past heap 0, into the margin.
void Candidates::prepare_bands(const Sequence& values, u64 end, const Job& job) {
  const u64 oldest = saturating_sub(values.size(), longest_distance_);
  if (oldest < bands_start_ || end - bands_start_ + 2 * kMargin > band_pitch_) {
    const u64 pitch = 2 * (end - oldest) + 2 * kMargin + (1U << 16);  // so that this is seldom
    values.reserve_beside(rows_.size() + pitch * bands(), "the sparse-space method", job);
    if (pitch > band_pitch_) {
      places_ = Buffer<u8>(pitch * bands());
      band_pitch_ = pitch;
    }
    bands_start_ = bands_end_ = oldest;
    for (u64 band = 0; band < bands(); ++band)
      std::fill_n(&places_[band * band_pitch_], kMargin, kOutsideBand);
  }
  extend_bands(values, values.size());
}

// From the values below `end`, which may be candidates.
void Candidates::extend_bands(const Sequence& values, u64 end) {
  for (u64 band = 0; band < bands(); ++band)
    std::fill(place(band, bands_end_), place(band, end), kOutsideBand);
  values.visit([&](const auto* all) {
    for (u64 heap = std::max<u64>(1, bands_end_); heap < end; ++heap) {
      if (!has_bit(all[heap], heap)) continue;
      const u32 slot = slot_of(all[heap]);
      *place(slot / kBandValues, heap) = slot % kBandValues;
      unused_from_[slot / kBandValues] = heap + 1;
    }
  });
  bands_end_ = end;
}

// For the round from heap `first` on, if it starts before `end`. One thread does `meanwhile`.
void Candidates::find_far_options(u64 first, u64 end, FunctionRef<void()> meanwhile) {
  live_bands_.clear();
  for (u64 band = 0; band < bands(); ++band) {
    if (unused_from_[band] + longest_distance_ > first) live_bands_.push_back(band);
  }
  const auto do_share = [&](u64 share, u64 shares) {
    for (u64 band = share; band < bands(); band += shares)
      find_far_options_in(band, first, std::min(end, first + kRound));
  };
  // A share should be some microseconds of work.
  const u64 shares = std::min({bands(), far_count_ * bands() / 256, 4 * u64{thread_count()}});
  if (shares == 0 || first >= end) {
    meanwhile();
    return do_share(0, 1);
  }
  parallel_for(shares + 1, [&](u64 task) { task == 0 ? meanwhile() : do_share(task - 1, shares); });
}

// Bands XOR as slots do: a common part in `source` gives an option in `band` with the rare parts in
// band XOR source.
void Candidates::find_far_options_in(u64 band, u64 first, u64 end) {
  u8* low_bytes = &far_options_[2 * band * kRound];
  u8* high_bytes = low_bytes + kRound;
  std::fill_n(low_bytes, 2 * kRound, 0);
  for (const u64 source : live_bands_) {
    const std::vector<BandSource>& parts = far_[band ^ source];
    for (u64 at = 0; first + at < end && !parts.empty(); at += kTileHeaps)
      mark_flipped(place(source, first + at), parts, {low_bytes + at, high_bytes + at});
  }
}

// Turns them into this round's rows of options. Short rows have bytes past the last band.
void Candidates::start_from_far_options() {
  if (bands() == 0) {
    std::fill_n(options_.data(), options_.size(), 0);
  } else {
    std::fill(&far_options_[2 * bands() * kRound], &far_options_[row_bytes_ * kRound], 0);
    transpose(far_options_.data(), row_bytes_, kRound, options_.data());
  }
}

// The plain way, with neither rows nor bands.
template <class T>
u32 Candidates::slow_candidate(const T* values, u64 heap) const {
  std::array<bool, kLargestRange / 2 + 1> seen{};
  for (const RarePart& part : parts_) {
    if (part.distance >= heap) continue;
    const u64 other = heap - part.distance;
    if (!rarity_.is_rare(values[other], other)) seen[slot_of(values[other]) ^ part.slot] = true;
  }
  rules_.for_each_simple_option(values, heap, [&](u32 value) {
    if (!rarity_.is_rare(value, heap)) seen[slot_of(value)] = true;
  });
  return common_value_of(static_cast<u32>(std::ranges::find(seen, false) - seen.begin()), heap);
}

// Adds the other options to the far ones, and writes the candidates of [first, end) and their rows.
// Returns as propose() does. Each heap waits for the one before, so this loop sets the pace.
template <class T>
u64 Candidates::finish_round(T* values, u64 first, u64 end) {
  const u64 words = row_bytes_ / 8;
  const u64 size = batch();
  const std::span<const RarePart> near = near_;
  const auto slot_or_none = [&](u32 value, u64 heap) {
    return has_bit(value, heap) ? slot_of(value) : kNoSlot;
  };

  // Near parts read the slots of this batch, and those of the last, which lie just before them.
  std::array<u32, 2 * kPieceWords> two_batches;
  u32* const slots = &two_batches[size];
  for (u64 i = 0; i < size; ++i)
    slots[i] = slot_or_none(values[first - size + i], first - size + i);

  std::array<u64, 2 * kNoSlot / 64> nearby{};  // one heap's options by near parts and simple moves
  u8* options = options_.data();
  for (u64 start = first; start < end; start += size, options += kPieceBytes) {
    add_middle_options(start, options);
    std::copy_n(slots, size, two_batches.begin());
    for (u64 i = 0; i < std::min(size, end - start); ++i) {
      const u64 heap = start + i;

      u64 first_word = 0;  // most slots are in it, and a register holds it
      const auto add = [&](u32 slot) {
        first_word |= u64{slot < 64} << (slot % 64);
        if (words > 1) set_bit(nearby.data(), slot);
      };
      for (const RarePart& part : near) add(*(slots + i - part.distance) ^ part.slot);
      rules_.for_each_simple_option(values, heap,
                                    [&](u32 value) { add(slot_or_none(value, heap)); });
      nearby[0] = first_word;

      // The mex. Going down through all the words needs no branch, and clears them on the way.
      const u64* distant = reinterpret_cast<const u64*>(options) + i * words;
      u64* own_row = row(heap);
      u64 mex = 64 * words;
      for (u64 word = words; word-- > 0;) {
        const u64 gaps = ~(std::exchange(nearby[word], 0) | distant[word]);
        mex = gaps != 0 ? 64 * word + lowest_bit_index(gaps) : mex;
        own_row[word] = 0;
      }

      if (mex < row_range_ / 2) {
        own_row[mex / 64] = u64{1} << (mex % 64);
        slots[i] = static_cast<u32>(mex);
        values[heap] = static_cast<T>(common_value_of(slots[i], heap));
      } else {
        const u32 value = slow_candidate(values, heap);
        if (value >= range_) return heap;
        slots[i] = kNoSlot;
        values[heap] = static_cast<T>(value);
      }
    }
  }
  return end;
}

u64 Candidates::propose(const Sequence& values, u64 end, const Job& job) {
  prepare_rows(values, end);
  if (bands() > 0) prepare_bands(values, end, job);
  find_far_options(values.size(), end, [] {});
  for (u64 first = values.size(); first < end; first += kRound) {
    const u64 next = std::min(end, first + kRound);
    start_from_far_options();
    find_far_options(next, end, [&] {
      rows_end_ = values.visit([&](auto* all) { return finish_round(all, first, next); });
      if (bands() > 0) extend_bands(values, rows_end_);
    });
    if (rows_end_ < next) return rows_end_;
  }
  return end;
}

}  // namespace retronim::sequence
