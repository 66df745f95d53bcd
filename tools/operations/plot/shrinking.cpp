#include "tools/operations/plot/shrinking.hpp"

#include <cmath>

namespace retronim {
namespace {

struct Overlap {
  u64 cell;
  double share;
};

// For each pixel along an axis, the cells that it covers. Number n spans n - 0.5 to n + 0.5.
std::vector<std::vector<Overlap>> overlaps(const Binning& bins, std::array<double, 2> span,
                                           u64 pixels) {
  const double size = (span[1] - span[0]) / static_cast<double>(pixels);
  const double offset = span[0] + 0.5 - static_cast<double>(bins.range.low);
  const auto length = static_cast<double>(bins.length);
  const auto last = static_cast<double>(bins.range.size());
  std::vector<std::vector<Overlap>> all(pixels);
  for (u64 pixel = 0; pixel < pixels; ++pixel) {
    const double from = std::clamp(offset + static_cast<double>(pixel) * size, 0.0, last);
    const double to = std::clamp(offset + static_cast<double>(pixel + 1) * size, 0.0, last);
    for (auto cell = static_cast<u64>(from / length);
         cell < bins.cells() && static_cast<double>(cell) * length < to; ++cell) {
      const double start = static_cast<double>(cell) * length;
      all[pixel].push_back({cell, (std::min(to, start + length) - std::max(from, start)) / size});
    }
  }
  return all;
}

}  // namespace

Spread::Spread(Binning bins) : bins_(bins) {
  constexpr double kDeviation = 0.8;  // in cells
  before_.resize(bins.length + 1);
  if (bins.length == 1) before_[1][kReach] = 1;
  for (u64 place = 0; place < bins.length && bins.length > 1; ++place) {
    const double within =
        (static_cast<double>(place) + 0.5) / static_cast<double>(bins.length) - 0.5;
    for (size_t i = 0; i < Weights().size(); ++i) {
      const double distance = (static_cast<double>(i) - kReach - within) / kDeviation;
      before_[place + 1][i] =
          before_[place][i] + std::round(1024 * std::exp(-distance * distance / 2));
    }
  }
}

CellSums::CellLine::CellLine(const CellSums& whole, u64 first, u64 end)
    : y_(whole.y_),
      first_(first),
      end_(end),
      first_cell_(y_.bins().cell_of(first)),
      cell_start_(y_.bins().start(first_cell_)) {}

void CellSums::CellLine::add_one_everywhere() {
  for (u64 from = first_, cell = first_cell_; from < end_; from = y_.bins().start(++cell))
    add_to(from, std::min(end_, y_.bins().start(cell + 1)), 1);
}

CellSums::CellSums(const Binning& x, const Binning& y)
    : x_(x), y_(y), height_(y.cells() + 2 * Spread::kReach), locks_(x.cells()) {
  sums_.resize(x.cells() * height_);
}

u64 CellSums::memory(const Binning& x, const Binning& y) {
  return sizeof(Spread::Weights) * (x.length + y.length) +
         x.cells() * (sizeof(std::mutex) + sizeof(double) * (y.cells() + 2 * Spread::kReach));
}

void CellSums::add(u64 x, const CellLine& cell_line) {
  if (cell_line.sums_.empty()) return;
  const u64 cell = x_.bins().cell_of(x);
  const u64 place = x - x_.bins().start(cell);
  const Spread::Weights weights = x_.of(place, place + 1);
  for (u64 i = 0; i < weights.size(); ++i) {
    const u64 column = cell + i - Spread::kReach;
    if (column >= locks_.size() || weights[i] == 0) continue;
    const std::scoped_lock lock(locks_[column]);
    double* sums = &sums_[column * height_ + cell_line.first_cell_];
    for (size_t k = 0; k < cell_line.sums_.size(); ++k) sums[k] += weights[i] * cell_line.sums_[k];
  }
}

std::vector<Colour> resample(const Raster& raster, std::array<double, 2> x, std::array<double, 2> y,
                             u64 width, u64 height) {
  const auto columns = overlaps(raster.x, x, width);
  std::vector<Colour> pixels;
  pixels.reserve(width * height);
  for (const std::vector<Overlap>& rows : overlaps(raster.y, y, height)) {
    for (const std::vector<Overlap>& across : columns) {
      std::array<double, 3> ink{};
      for (const Overlap& row : rows) {
        for (const Overlap& column : across) {
          const Colour colour = raster.colours[row.cell * raster.x.cells() + column.cell];
          for (size_t i = 0; i < ink.size(); ++i)
            ink[i] += row.share * column.share * (~colour >> 8 * i & 0xFF);
        }
      }
      Colour pixel = kWhite;
      for (size_t i = 0; i < ink.size(); ++i)
        pixel -= static_cast<Colour>(std::lround(ink[i])) << 8 * i;
      pixels.push_back(pixel);
    }
  }
  return pixels;
}

}  // namespace retronim
