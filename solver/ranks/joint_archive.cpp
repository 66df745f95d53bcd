#include "solver/ranks/joint_archive.hpp"

#include "solver/support/bits.hpp"

namespace retronim {
namespace {

constexpr u64 kBlockBytes = u64{1} << 20;

}  // namespace

void JointArchive::bytes(void* data, u64 size) {
  if (exchange_.leads()) archive_.bytes(data, size);
  if (!loading() || exchange_.ranks() == 1) return;
  for (u64 at = 0; at < size; at += kBlockBytes) {
    Message message = exchange_.leads() ? Message() : exchange_.receive(0, Topic::State);
    message.bytes(static_cast<u8*>(data) + at, std::min(kBlockBytes, size - at));
    if (exchange_.leads()) exchange_.send_to_others(Topic::State, message);
  }
}

u64 JointArchive::largest(u64 own) {
  if (!loading()) own = std::ranges::max(exchange_.from_each(own));
  value(own);
  return own;
}

void JointArchive::divided(u64 size, FunctionRef<Share(u64)> share_of, BitRange own, u64 pitch) {
  const Share mine = share_of(exchange_.rank());
  for (u64 from = 0; from < size; from += 8 * kBlockBytes) {
    const u64 to = std::min(size, from + 8 * kBlockBytes);
    const auto pass_own = [&](Message message) {
      mine.for_each_run(from, to, [&](u64 at, u64 count) {
        message.bits(own.part(at / mine.period * pitch + at % mine.period - mine.first, count));
      });
      return message;
    };
    if (!exchange_.leads()) {
      if (mine.count(from, to) == 0) continue;
      const Message message = pass_own(loading() ? exchange_.receive(0, Topic::State) : Message());
      if (!loading()) exchange_.send(0, Topic::State, message);
      continue;
    }

    Words block(words_for(to - from), 0);
    if (loading()) archive_.array(block.data(), block.size());
    for (u64 rank = 0; rank < exchange_.ranks(); ++rank) {
      const Share share = share_of(rank);
      if (share.count(from, to) == 0) continue;
      Message message;
      if (!loading())
        message = rank == 0 ? pass_own({}).turned() : exchange_.receive(rank, Topic::State);
      share.for_each_run(from, to, [&](u64 at, u64 count) {
        message.bits({block.data(), at - from, count});
      });
      if (loading() && rank == 0)
        pass_own(std::move(message).turned());
      else if (loading())
        exchange_.send(rank, Topic::State, message);
    }
    if (!loading()) archive_.array(block.data(), block.size());
  }
}

}  // namespace retronim
