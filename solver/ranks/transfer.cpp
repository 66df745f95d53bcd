#include "solver/ranks/transfer.hpp"

#include "solver/support/parallel.hpp"

namespace retronim {
namespace {

// A message of this many bits is packed within the cache.
constexpr u64 kBundle = u64{1} << 21;

// Cuts and gathers the ranges into messages, and calls `work(tag, ranges)` on each in parallel.
void for_each_bundle(const BitRanges& ranges, FunctionRef<void(Tag, const BitRanges&)> work) {
  std::vector<BitRanges> bundles;
  u64 room = 0;
  for (const BitRange& range : ranges) {
    for (u64 done = 0; done < range.size;) {
      if (room == 0) {
        bundles.emplace_back();
        room = kBundle;
      }
      const u64 size = std::min(room, range.size - done);
      bundles.back().push_back(range.part(done, size));
      done += size;
      room -= round_up(size, 64);
    }
  }
  parallel_for(bundles.size(), [&](u64 i) { work({Topic::Bits, i + 1}, bundles[i]); });
}

Message packed(const BitRanges& bundle) {
  Message message;
  message.reserve(kBundle);
  for (const BitRange& range : bundle) message.bits(range);
  return message;
}

}  // namespace

void send_bits(Exchange& exchange, u64 to, const BitRanges& ranges) {
  for_each_bundle(
      ranges, [&](Tag tag, const BitRanges& bundle) { exchange.send(to, tag, packed(bundle)); });
}

void receive_bits(Exchange& exchange, u64 from, const BitRanges& ranges) {
  for_each_bundle(ranges, [&](Tag tag, const BitRanges& bundle) {
    Message message = exchange.receive(from, tag);
    for (const BitRange& range : bundle) message.bits(range);
  });
}

void share_solved(Exchange& exchange, std::vector<IndexRange> solved,
                  FunctionRef<void(IndexRange, BitRanges&)> list) {
  if (exchange.ranks() == 1) return;
  const auto bits_of = [&](const std::vector<IndexRange>& extents) {
    BitRanges ranges;
    for (const IndexRange& extent : extents) list(extent, ranges);
    return ranges;
  };
  Message heading;
  heading.list(solved);
  exchange.send_to_others(Topic::Bits, heading);
  for_each_bundle(bits_of(solved), [&](Tag tag, const BitRanges& bundle) {
    exchange.send_to_others(tag, packed(bundle));
  });
  parallel_for(exchange.ranks(), [&](u64 from) {
    if (from == exchange.rank()) return;
    std::vector<IndexRange> extents;
    exchange.receive(from, Topic::Bits).list(extents);
    receive_bits(exchange, from, bits_of(extents));
  });
}

}  // namespace retronim
