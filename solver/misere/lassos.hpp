// Infinite sequences of numbers that end by repeating: lassos. Each is stored once and in its
// shortest form, so two are equal just if they have the same name.
#pragma once

#include <span>
#include <vector>

#include "solver/support/archive.hpp"

namespace retronim {

class Lassos {
 public:
  using Name = u32;  // counted from 0 as they are made

  struct Header {
    u64 start;   // of its terms in the store
    u32 lead;    // the terms before the cycle
    u32 length;  // with one cycle

    // The place of the term after the one in `place`.
    u32 next(u32 place) const { return place + 1 < length ? place + 1 : lead; }
  };

  // The sequence whose `terms` from number `lead` on repeat for ever.
  Name make(std::span<const u32> terms, u32 lead);

  Header shape(Name name) const { return shapes_[name]; }
  u32 term(const Header& shape, u32 place) const { return terms_[shape.start + place]; }

  // Any term, however far out.
  u32 at(Name name, u64 number) const {
    const Header& found = shapes_[name];
    return terms_[found.start +
                  (number < found.length
                       ? number
                       : found.lead + (number - found.lead) % (found.length - found.lead))];
  }

  u64 size() const { return shapes_.size(); }
  u64 terms() const { return terms_.size(); }

  // Its peak during the next growth.
  u64 bytes() const {
    return 3 * (sizeof(Header) * shapes_.size() + 4 * terms_.size() + 4 * index_.size());
  }

  void checkpoint(Archive& archive) {
    archive.list(shapes_);
    archive.list(terms_);
    archive.list(index_);
  }

 private:
  Name& slot_of(std::span<const u32> terms, u32 lead);

  static constexpr Name kFree = ~Name{0};

  std::vector<Header> shapes_;
  std::vector<u32> terms_;
  std::vector<Name> index_ = std::vector<Name>(256, kFree);  // a hash table
};

}  // namespace retronim
