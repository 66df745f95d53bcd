// Sums over the cells of a raster that is coarser than its data.
//
// Plain sums over boxes invent structure: a period of 22 in boxes of 12 beats with them, and shows
// as stripes 132 apart. So each position is spread over the cells around it by a Gaussian, which
// passes next to nothing that is too fine for the raster. An axis with cells of 1 is left sharp.
#pragma once

#include <mutex>

#include "tools/operations/plot/figure.hpp"

namespace retronim {

class Spread {
 public:
  static constexpr u64 kReach = 3;  // in cells, to either side
  using Weights = std::array<double, 2 * kReach + 1>;

  explicit Spread(Binning bins);

  const Binning& bins() const { return bins_; }

  // What the places [from, to) within a cell give to the cells around it. The weights are whole
  // numbers, so sums of them do not depend on the order.
  Weights of(u64 from, u64 to) const {
    Weights weights = before_[to];
    for (size_t i = 0; i < weights.size(); ++i) weights[i] -= before_[from][i];
    return weights;
  }

 private:
  Binning bins_;
  std::vector<Weights> before_;  // the sums over the places before each
};

class CellSums {
 public:
  // Amounts at one x, for y within some range. They are added in ascending order of y.
  class CellLine {
   public:
    CellLine(const CellSums& whole, u64 first, u64 end);

    void add(u64 y, double amount) { add_to(y, y + 1, amount); }
    void add_one_everywhere();

   private:
    friend class CellSums;

    // Within one cell.
    void add_to(u64 first, u64 end, double amount) {
      for (; first >= cell_start_ + y_.bins().length; ++cell_) cell_start_ += y_.bins().length;
      if (sums_.empty())
        sums_.resize(y_.bins().cell_of(end_ - 1) - first_cell_ + Spread::Weights().size());
      const Spread::Weights weights = y_.of(first - cell_start_, end - cell_start_);
      for (size_t i = 0; i < weights.size(); ++i) sums_[cell_ + i] += amount * weights[i];
    }

    const Spread& y_;
    u64 first_;
    u64 end_;
    u64 first_cell_;
    u64 cell_ = 0;  // from that one
    u64 cell_start_;
    std::vector<double> sums_;
  };

  CellSums(const Binning& x, const Binning& y);

  // In bytes.
  static u64 memory(const Binning& x, const Binning& y);

  // May be called from several threads at once.
  void add(u64 x, const CellLine& cell_line);

  // Only ratios of these have a meaning.
  double at(u64 column, u64 row) const { return sums_[column * height_ + row + Spread::kReach]; }

  // Cells are numbered as in a Raster.
  double operator[](u64 cell) const { return at(cell % locks_.size(), cell / locks_.size()); }

 private:
  Spread x_;
  Spread y_;
  u64 height_;  // with a margin at either end
  std::vector<double> sums_;
  std::vector<std::mutex> locks_;  // one for each column
};

// The colours, by rows upward, at another size. Each pixel is the mean over its area. `x` and `y`
// are the numbers that the picture spans, and what lies outside the raster is white.
std::vector<Colour> resample(const Raster& raster, std::array<double, 2> x, std::array<double, 2> y,
                             u64 width, u64 height);

}  // namespace retronim
