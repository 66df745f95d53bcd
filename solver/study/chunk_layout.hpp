// How a table is cut into chunks, for the work on it and in its file.
//
// A chunk spans one step of the first few axes, part of the next (the cut axis), and all of the
// rest. So its positions are consecutive, and a stream of values in index order fills one chunk
// after another. The last chunk along the cut axis may be short; HDF5 stores it padded.
#pragma once

#include <optional>
#include <vector>

#include "solver/values/values.hpp"

namespace retronim {

class ChunkLayout {
 public:
  // The layout that this version writes. It depends on nothing but its arguments.
  static ChunkLayout choose(const std::vector<u64>& shape, const Columns& columns);

  // The layout with these chunk dimensions, or none if they are not of the kind above.
  static std::optional<ChunkLayout> from_dimensions(const std::vector<u64>& shape,
                                                    const std::vector<u64>& chunk);

  // Of so many lists with one length, which may be 0, in chunks of `most`.
  static ChunkLayout of_lists(u64 lists, u64 length, u64 most) {
    return {{lists, length}, 1, std::clamp<u64>(length, 1, most)};
  }

  const std::vector<u64>& shape() const { return shape_; }
  std::vector<u64> dimensions() const;
  u64 chunks() const { return chunks_; }

  // The positions in a whole chunk.
  u64 capacity() const { return capacity_; }

  // A chunk's first position; for chunks() itself, the number of positions.
  Index first(u64 chunk) const { return chunk / per_run_ * run_ + chunk % per_run_ * capacity_; }
  u64 size(u64 chunk) const { return first(chunk + 1) - first(chunk); }
  u64 chunk_of(Index index) const { return index / run_ * per_run_ + index % run_ / capacity_; }

  // The coordinates of a chunk's first position.
  std::vector<u64> offset(u64 chunk) const;

 private:
  ChunkLayout(std::vector<u64> shape, size_t cut_axis, u64 steps);

  std::vector<u64> shape_;
  size_t cut_axis_;
  u64 steps_;  // along the cut axis
  u64 capacity_ = 1;
  u64 run_ = 1;      // positions in one pass over the cut axis
  u64 per_run_ = 1;  // chunks in it
  u64 chunks_ = 1;
};

}  // namespace retronim
