// Pictures of a plane through a box.
#pragma once

#include <atomic>
#include <mutex>

#include "tools/operations/plot/slice.hpp"

namespace retronim {

// So few that each gets about two pixels.
inline constexpr u64 kMostPlaneCells = 640;
inline constexpr u64 kMostBars = 320;

// In a shrunk picture a few P-positions would fade away, so each is drawn as a dot.
class Dots {
 public:
  explicit Dots(const Figure& figure)
      : most_(std::min<u64>(20'000,
                            4 * std::min(figure.x.range.size(), figure.y.range.size()) + 1000)) {}

  void add(u64 x, u64 y) {
    if (count_.load(std::memory_order_relaxed) > most_ || ++count_ > most_) return;
    const std::scoped_lock lock(mutex_);
    places_.emplace_back(x, y);
  }

  bool are_few() const { return count_ <= most_; }

  void draw(Figure& figure, Colour colour) {
    std::ranges::sort(places_);
    for (const auto& [x, y] : places_)
      figure.points.push_back({static_cast<double>(x), static_cast<double>(y)});
    figure.point_colour = colour;
    if (!places_.empty()) figure.key.emplace_back(colour, figure.marked);
  }

 private:
  u64 most_;
  std::atomic<u64> count_ = 0;
  std::mutex mutex_;
  std::vector<std::pair<u64, u64>> places_;
};

// Gives the figure its raster.
void lay_out_plane(Figure& figure, const Binning& x, const Binning& y);

void draw_values(Figure& figure, const Slice& plane, Column column, const std::string& label,
                 const View& view, const Job& job);
void draw_outcomes(Figure& figure, const Slice& plane, const View& view, const Job& job);

// The slice has three axes. The colour is the least third entry that makes a P-position.
void draw_third_entry(Figure& figure, const Slice& solid, const View& view, const Job& job);

}  // namespace retronim
