// Goes through the rows of a plan in the order of solving, a batch at a time.
#pragma once

#include "solver/engines/neighbours/plan.hpp"

namespace retronim::neighbours {

// Consecutive positions of a row.
struct Row {
  Point first;
  u64 length;
};

// Rows of one front.
struct Batch {
  size_t sector = 0;
  std::vector<Row> rows;
  u64 positions = 0;
};

class Fronts {
 public:
  explicit Fronts(const Plan& plan);

  bool finished() const { return std::ranges::all_of(places_, &Place::is_past_end); }
  u64 positions_passed() const { return passed_; }

  // All positions of the box below this index have been passed.
  Index first_ahead() const;

  // Fills it with about that many positions, or the rest of a front. Only a longer row is cut.
  void take(u64 positions, Batch& batch);

  void checkpoint(Archive& archive) {
    archive.value(passed_);
    archive.array(places_.data(), places_.size());
  }

 private:
  // The next position of a sector, as multiples of its directions.
  struct Place {
    moves::Assignment at{};
    u64 is_past_end = 0;
  };

  size_t seek(size_t sector, size_t depth, bool is_fresh);

  const Plan* plan_;
  std::vector<Place> places_;
  u64 passed_ = 0;
};

}  // namespace retronim::neighbours
