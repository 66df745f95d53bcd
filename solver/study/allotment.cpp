#include "solver/study/allotment.hpp"

#include "solver/study/digest.hpp"
#include "solver/support/parallel.hpp"

namespace retronim {

Allotment::Allotment(const ChunkLayout& layout, Exchange& exchange, const Subdomains* subdomains)
    : layout_(&layout),
      exchange_(&exchange),
      subdomains_(exchange.ranks() > 1 ? subdomains : nullptr) {}

u64 Allotment::owner(u64 chunk) const {
  if (subdomains_ == nullptr) return chunk % exchange_->ranks();
  return subdomains_->holder(layout_->first(chunk) + spread(chunk, layout_->size(chunk)));
}

IndexRange Allotment::needed(const Errand& errand) const {
  const Index first = layout_->first(errand.chunk);
  const Index end = layout_->first(errand.chunk + 1);
  return {errand.has_head ? first / kDigestBlock * kDigestBlock : first,
          errand.has_body ? end : std::min(end, round_up(first, kDigestBlock))};
}

u64 Allotment::held_by(u64 rank, const Errand& errand) const {
  const auto [first, end] = needed(errand);
  return subdomains_ != nullptr ? subdomains_->share(rank).count(first, end) : end - first;
}

std::vector<Errand> Allotment::deal(u64 first, u64 end, const Columns& columns,
                                    const ValueReader& read, bool settles) {
  const u64 rank = exchange_->rank();
  std::vector<Errand> now;
  std::vector<Errand> to_send;
  ++step_;
  for (u64 chunk = first; chunk < end; ++chunk) {
    const u64 surveyor = owner(chunk);
    const auto is_at_hand = [&](const Errand& part) {
      return held_by(surveyor, part) == needed(part).size();
    };
    const Errand here{.chunk = chunk, .has_head = is_at_hand({chunk})};
    const Errand rest{.chunk = chunk, .has_body = !is_at_hand(here), .is_in_pieces = true};
    if (surveyor == rank && !rest.has_body) now.push_back(here);
    if (here.has_head) continue;
    if (held_by(rank, rest) > 0) to_send.push_back(rest);
    if (surveyor != rank) continue;
    u64 last = subdomains_->count() - 1;
    while (held_by(last, rest) == 0) --last;
    put_off_.emplace(step_ + (last - rank) + Exchange::kAhead, rest);
  }
  parallel_for(to_send.size(), [&](u64 i) { send_piece(to_send[i], columns, read); });

  const auto later = settles ? put_off_.end() : put_off_.upper_bound(step_);
  for (auto due = put_off_.begin(); due != later; ++due) now.push_back(due->second);
  put_off_.erase(put_off_.begin(), later);
  return now;
}

void Allotment::send_piece(const Errand& errand, const Columns& columns,
                           const ValueReader& read) const {
  const auto [first, end] = needed(errand);
  const Share own = subdomains_->share(exchange_->rank());
  Values values;
  for (const Column column : listed(columns)) {
    Message piece;
    own.for_each_run(first, end, [&](Index at, u64 count) {
      read(column, at, count, values);
      if (piece.words().empty()) {
        piece = Message::of(values.width());
        piece.reserve((held_by(exchange_->rank(), errand) * 9 / 8 + 64) * values.width());
      }
      piece.bits(BitRange::of(values.bits(), values.width(), 0, count));
    });
    exchange_->send(owner(errand.chunk), {Topic::Piece, errand.chunk}, std::move(piece));
  }
}

ValueReader Allotment::assemble(const Errand& errand, const Columns& columns, Block& block) const {
  const IndexRange all = needed(errand);
  for (u64 rank = 0; rank < subdomains_->count(); ++rank) {
    if (held_by(rank, errand) == 0) continue;
    for (const Column column : listed(columns)) {
      Message piece = exchange_->receive(rank, {Topic::Piece, errand.chunk});
      Values& values = block.values[column];
      values.reset(piece.take<unsigned>(), all.size());  // the same width on every rank
      subdomains_->share(rank).for_each_run(all.first, all.end, [&](Index at, u64 count) {
        piece.bits(BitRange::of(values.bits(), values.width(), at - all.first, count));
      });
    }
  }
  return [&block, all](Column column, Index first, u64 count, Values& out) {
    const Values& values = block.values[column];
    out.reset(values.width(), count);
    append_bits(out.bits(), 0, values.bits(), (first - all.first) * values.width(),
                count * values.width());
  };
}

}  // namespace retronim
