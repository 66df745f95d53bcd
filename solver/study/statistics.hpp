// What a table's values add up to.
#pragma once

#include "solver/study/table.hpp"
#include "solver/support/job.hpp"

namespace retronim {

// How often each number occurs. Those that do not cost nothing, unless they are small.
class Counts {
 public:
  struct Entry {
    u64 number;
    u64 count;
  };

  void add(u64 number, u64 count = 1) {
    if (number < small_.size()) {
      small_[number] += count;
    } else {
      add_large(number, count);
    }
  }

  void operator+=(const Counts& other);

  // Ascending, and without those that never occur.
  std::vector<Entry> entries() const;

  u64 bytes() const { return sizeof(Entry) * large_.capacity(); }

 private:
  void add_large(u64 number, u64 count);

  std::vector<u64> small_;
  std::vector<Entry> large_;  // may have repeats past the first `merged_`
  size_t merged_ = 0;
};

struct Statistics {
  PerColumn<Counts> values;  // a sparse table leaves out the N-positions
  Counts p_by_total;
  std::optional<Position> longest;  // the first with the largest remoteness, if that is stored
};

Statistics gather_statistics(const Table& table, const Job& job);

}  // namespace retronim
