#include "solver/study/chunk_layout.hpp"

#include <algorithm>

namespace retronim {

ChunkLayout::ChunkLayout(std::vector<u64> shape, size_t cut_axis, u64 steps)
    : shape_(std::move(shape)), cut_axis_(cut_axis), steps_(steps) {
  u64 inner = 1;
  for (size_t i = cut_axis + 1; i < shape_.size(); ++i) inner *= shape_[i];
  capacity_ = inner * steps;
  run_ = inner * shape_[cut_axis];
  chunks_ = per_run_ = divide_up(shape_[cut_axis], steps);
  for (size_t i = 0; i < cut_axis; ++i) chunks_ *= shape_[i];
}

// Small chunks make a query quick and give a small job enough tasks. Large ones spare the one
// serial stage, which hands them to HDF5. A chunk should fit the second-level cache.
ChunkLayout ChunkLayout::choose(const std::vector<u64>& shape, const Columns& columns) {
  u64 positions = 1;
  for (const u64 extent : shape) positions *= extent;
  const bool bits_only = !columns.grundy && !columns.remoteness;
  const u64 wanted = std::clamp(std::bit_floor(positions / 2048), u64{1} << (bits_only ? 19 : 17),
                                u64{1} << (bits_only ? 21 : 19));
  size_t axis = shape.size() - 1;
  u64 inner = 1;
  for (; axis > 0 && inner * shape[axis] <= wanted; --axis) inner *= shape[axis];
  u64 steps = std::min(shape[axis], wanted / inner);
  if (shape.size() > 1)
    steps = divide_up(shape[axis], divide_up(shape[axis], steps));  // less padding
  return {shape, axis, steps};
}

std::optional<ChunkLayout> ChunkLayout::from_dimensions(const std::vector<u64>& shape,
                                                        const std::vector<u64>& chunk) {
  if (chunk.size() != shape.size() || shape.empty()) return std::nullopt;
  if (shape.size() == 2 && shape[1] == 0) return of_lists(shape[0], 0, 1);
  size_t axis = shape.size() - 1;
  while (axis > 0 && chunk[axis] == shape[axis]) --axis;
  if (chunk[axis] == 0 || chunk[axis] > shape[axis]) return std::nullopt;
  ChunkLayout layout(shape, axis, chunk[axis]);
  if (layout.dimensions() != chunk || layout.capacity() > u64{1} << 26) return std::nullopt;
  return layout;
}

std::vector<u64> ChunkLayout::dimensions() const {
  std::vector<u64> chunk = shape_;
  std::fill_n(chunk.begin(), cut_axis_, 1);
  chunk[cut_axis_] = steps_;
  return chunk;
}

std::vector<u64> ChunkLayout::offset(u64 chunk) const {
  std::vector<u64> coordinates(shape_.size());
  Index index = first(chunk);
  for (size_t i = shape_.size(); i-- > 0; index /= shape_[i]) coordinates[i] = index % shape_[i];
  return coordinates;
}

}  // namespace retronim
