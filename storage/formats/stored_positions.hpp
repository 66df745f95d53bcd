// The datasets of a sparse table. /p_positions has a row for each P-position, and a chunk holds one
// heap of many rows, since a heap compresses far better than a row. /chunk_start has the first row
// of each such group, so that a position is found in one look.
#pragma once

#include "solver/study/p_list.hpp"
#include "storage/codec/chunk_codec.hpp"
#include "storage/formats/hdf5_file.hpp"

namespace retronim {

// In bits: the narrowest that holds the bounds of the box.
unsigned entry_width(const Space& box);

// Of chunk `number` of the list. The last is padded, unless it is the only one.
Bytes encode_heap(const PositionList& some, size_t heap, u64 number, unsigned width,
                  ChunkCodec& codec);

// `stored(chunk, heap, bytes)` gives what encode_heap() made.
void write_positions(Hdf5Writer& file, const Space& box, u64 count, const PositionList& firsts,
                     FunctionRef<void(u64, size_t, Bytes&)> stored);

// Throws Malformed. A chunk that turns out to be damaged throws a FileError. The file and the box
// must outlive the list.
std::unique_ptr<PList> read_positions(Hdf5Reader& file, const Space& box, u64 count, u64 memory);

}  // namespace retronim
