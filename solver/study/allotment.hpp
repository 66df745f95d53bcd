// Which rank surveys which chunk, and how it comes by the values.
//
// A chunk goes to the holder of one of its positions, picked so that each rank gets about as many
// as it solves. If it sticks out of that rank's subdomain, every holder sends its piece. Later
// ranks are behind in the pipeline, so such a chunk is put off until their pieces should be there.
// It could else hold up the very ranks that it waits for.
//
// A digest block belongs to the chunk in which it ends. If only that *head* sticks out, it is put
// off alone.
#pragma once

#include "solver/ranks/subdomains.hpp"
#include "solver/ranks/transfer.hpp"
#include "solver/study/chunk_layout.hpp"

namespace retronim {

struct Errand {
  u64 chunk = 0;
  bool has_head = true;
  bool has_body = true;
  bool is_in_pieces = false;
};

class Allotment {
 public:
  // Without subdomains, every rank can read every value. The arguments must outlive it.
  Allotment(const ChunkLayout& layout, Exchange& exchange, const Subdomains* subdomains);

  Exchange& exchange() const { return *exchange_; }

  // Once for each step. Sends this rank's pieces of the chunks [first, end), and returns what it is
  // to survey now: all that is left, if it `settles`.
  std::vector<Errand> deal(u64 first, u64 end, const Columns& columns, const ValueReader& read,
                           bool settles);

  // For an errand in pieces, the reader of its values, which go to `block`.
  ValueReader assemble(const Errand& errand, const Columns& columns, Block& block) const;

 private:
  u64 owner(u64 chunk) const;
  IndexRange needed(const Errand& errand) const;
  u64 held_by(u64 rank, const Errand& errand) const;
  void send_piece(const Errand& errand, const Columns& columns, const ValueReader& read) const;

  const ChunkLayout* layout_;
  Exchange* exchange_;
  const Subdomains* subdomains_;
  u64 step_ = 0;
  std::multimap<u64, Errand> put_off_;  // by the step at which they are due
};

}  // namespace retronim
