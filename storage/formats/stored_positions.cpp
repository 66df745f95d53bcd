#include "storage/formats/stored_positions.hpp"

#include "solver/support/parallel.hpp"
#include "solver/support/text.hpp"

namespace retronim {
namespace {

DatasetHeader positions_header(const Space& box, u64 count) {
  return {"p_positions",
          ChunkLayout::of_lists(heaps_in_box(box), count, PList::kChunk),
          entry_width(box),
          {},
          true};
}

// Whether they are positions of the box, each after the one before.
bool ascends_within(const PositionList& some, const Position& max, bool sorted) {
  std::vector<std::int8_t> rise(some.size() - 1);  // by the first heap that differs
  bool is_inside = true;
  for (size_t heap = some.heaps(); heap-- > 0;) {
    const std::span entries = some.column(heap);
    is_inside &= std::ranges::max(entries) <= max[heap];
    if (sorted && heap > 0)
      is_inside &= std::ranges::equal(some.column(heap - 1), entries, std::less_equal());
    const u64* __restrict entry = entries.data();
    std::int8_t* __restrict own = rise.data();
    for (size_t i = 0, end = rise.size(); i < end; ++i)
      own[i] =
          entry[i] == entry[i + 1] ? own[i] : static_cast<std::int8_t>(entry[i] < entry[i + 1]);
  }
  return is_inside && std::ranges::count(rise, 0) == 0;
}

class ChunkReader {
 public:
  ChunkReader(const Hdf5Reader& file, const Space& box, DatasetHeader header, PositionList firsts)
      : file_(file),
        max_(bounds_of(box)),
        sorted_(box.request().sorted),
        header_(std::move(header)),
        firsts_(std::move(firsts)) {}

  void read(u64 number, PositionList& out) const {
    const auto scratch = scratch_.borrow();
    auto& [stored, codec] = *scratch;
    out.resize(max_.size(), header_.layout.capacity());
    for (size_t heap = 0; heap < max_.size(); ++heap) {
      file_.read_chunk(header_, heap * firsts_.size() + number, stored);
      if (!codec.decode_list(stored, out.column(heap), header_.width))
        refuse(number, "fails its checksum");
    }
    out.resize(max_.size(), header_.layout.size(number));
    Position first;
    Position last;
    out.get(0, first);
    out.get(out.size() - 1, last);
    if (!ascends_within(out, max_, sorted_)) refuse(number, "does not ascend within the box");
    if (firsts_.compare(number, first) != 0 ||
        (number + 1 < firsts_.size() && firsts_.compare(number + 1, last) <= 0))
      refuse(number, "disagrees with /chunk_start");
  }

 private:
  [[noreturn]] void refuse(u64 number, std::string_view cause) const {
    throw FileError("{} is damaged: chunk {} of /p_positions {}", quote(file_.path()), number,
                    cause);
  }

  const Hdf5Reader& file_;
  Position max_;
  bool sorted_;
  DatasetHeader header_;
  PositionList firsts_;
  Pool<std::pair<Bytes, ChunkCodec>> scratch_;
};

}  // namespace

unsigned entry_width(const Space& box) {
  const u64 largest = std::ranges::max(box.request().max);
  return largest >> 32 != 0 ? 64 : std::max(8U, width_for(largest));
}

Bytes encode_heap(const PositionList& some, size_t heap, u64 number, unsigned width,
                  ChunkCodec& codec) {
  if (number == 0 || some.size() == PList::kChunk)
    return codec.encode_list(some.column(heap), width);
  Position padded(PList::kChunk);
  std::ranges::copy(some.column(heap), padded.begin());
  return codec.encode_list(padded, width);
}

void write_positions(Hdf5Writer& file, const Space& box, u64 count, const PositionList& firsts,
                     FunctionRef<void(u64, size_t, Bytes&)> stored) {
  file.begin_dataset(positions_header(box, count));
  Bytes bytes;
  std::vector<u64> starts;
  for (u64 number = 0; number < firsts.size(); ++number) {
    for (size_t heap = 0; heap < firsts.heaps(); ++heap) {
      stored(number, heap, bytes);
      file.write_chunk(heap * firsts.size() + number, bytes);
      starts.push_back(firsts.column(heap)[number]);
    }
  }
  if (count > 0) file.add_list("chunk_start", starts, firsts.heaps());
}

std::unique_ptr<PList> read_positions(Hdf5Reader& file, const Space& box, u64 count, u64 memory) {
  const DatasetHeader expected = positions_header(box, count);
  const auto header = file.open_dataset(expected.name, true);
  if (!header) throw Malformed("it has no /p_positions");
  if (header->layout.shape() != expected.layout.shape() || header->width != expected.width ||
      header->layout.capacity() != expected.layout.capacity())
    throw Malformed("the shape or type of /p_positions disagrees with its attributes");

  const std::vector<u64> starts = file.read_list("chunk_start");
  const size_t heaps = heaps_in_box(box);
  PositionList firsts;
  firsts.resize(heaps, divide_up(count, PList::kChunk));
  if (starts.size() != heaps * firsts.size())
    throw Malformed("its /chunk_start disagrees with /p_positions");
  for (u64 i = 0; i < firsts.size(); ++i) firsts.set(i, std::span(starts).subspan(i * heaps));
  if (count > 0 && !ascends_within(firsts, bounds_of(box), false))
    throw Malformed("its /chunk_start does not ascend within the box");
  const auto reader = std::make_shared<ChunkReader>(file, box, *header, firsts);
  return std::make_unique<PList>(count, std::move(firsts),
                                 std::bind_front(&ChunkReader::read, reader), memory);
}

}  // namespace retronim
