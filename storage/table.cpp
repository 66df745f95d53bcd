#include "storage/table.hpp"

#include "solver/games/heap_game.hpp"
#include "solver/support/text.hpp"
#include "storage/table_format.hpp"

namespace retronim {

Table::Table(const std::string& path) : file_(path), attributes_(file_.attributes()) {
  try {
    check_format_version(attributes_);
    if (is_quotient(attributes_))
      throw Malformed("it is a quotient, which info, verify and query read");
    problem_ = problem_from(attributes_);
    open_columns();
  } catch (const Malformed& error) {
    file_.refuse(error.what());
  }
}

void Table::open_columns() {
  PerColumn<std::optional<Attributes>> found;
  for (const Column column : kColumns) {
    auto& dataset = datasets_[column] = file_.open_dataset(std::string(name_of(column)));
    if (dataset) found[column] = dataset->attributes;
  }
  if (!found.outcome) throw Malformed("it has no /outcome");
  if (!found.grundy && HeapGame::is_sequence(*problem_.game, space()))
    throw Malformed("it has no /grundy");
  summary_ = summary_from(attributes_, found);
  for (const Column column : listed(columns())) {
    const DatasetHeader& dataset = header(column);
    const Encoding encoding = summary_.encoding(column);
    if (dataset.layout.shape() != space().shape()) {
      throw Malformed("the shape of /{} disagrees with {}", dataset.name,
                      space().request().options());
    }
    if (dataset.width != encoding.width ||
        find_attribute<u64>(dataset.attributes, "missing").value_or(encoding.missing()) !=
            encoding.missing()) {
      throw Malformed("the type of /{} disagrees with its attributes", dataset.name);
    }
  }
  if (!std::ranges::equal(file_.read_list("total_start"), space().total_starts()))
    throw Malformed("its /total_start disagrees with {}", space().request().options());
  if (summary_.positions > space().size() || summary_.p_positions > summary_.positions ||
      summary_.draws > summary_.positions - summary_.p_positions) {
    throw Malformed("its counts of positions disagree with its shape");
  }
}

unsigned Table::width(Column column) const {
  return summary_.columns[column].has_missing ? 32 : header(column).width;
}

void Table::decode(Column column, u64 chunk, Scratch& scratch) const {
  const DatasetHeader& dataset = header(column);
  file_.read_chunk(dataset, chunk, scratch.stored);
  if (!scratch.codec.decode(scratch.stored, dataset.layout.capacity(), summary_.encoding(column),
                            scratch.values)) {
    throw FileError("{} is damaged: chunk {} of /{} fails its checksum", quote(path()), chunk,
                    dataset.name);
  }
}

void Table::read(Column column, Index first, u64 count, Values& out) const {
  const ChunkLayout& chunks = header(column).layout;
  const unsigned bits = width(column);
  const auto scratch = scratch_.borrow();
  out.reset(bits, count);
  for (u64 done = 0; done < count;) {
    const u64 chunk = chunks.chunk_of(first + done);
    const u64 skip = first + done - chunks.first(chunk);
    const u64 size = std::min(count - done, chunks.size(chunk) - skip);
    decode(column, chunk, *scratch);
    append_bits(out.bits(), done * bits, scratch->values.bits(), skip * bits, size * bits);
    done += size;
  }
}

ValueReader Table::reader() const {
  return [this](Column column, Index first, u64 count, Values& out) {
    read(column, first, count, out);
  };
}

std::vector<u32> Table::look_up(Column column, std::span<const Index> indices) const {
  const ChunkLayout& chunks = header(column).layout;
  std::vector<std::pair<Index, size_t>> wanted(indices.size());
  for (size_t i = 0; i < indices.size(); ++i) wanted[i] = {indices[i], i};
  std::ranges::sort(wanted);
  std::vector<size_t> starts;
  Index chunk_end = 0;
  for (size_t i = 0; i < wanted.size(); ++i) {
    if (wanted[i].first < chunk_end) continue;
    starts.push_back(i);
    chunk_end = chunks.first(chunks.chunk_of(wanted[i].first) + 1);
  }
  starts.push_back(wanted.size());

  std::vector<u32> values(indices.size());
  parallel_for(starts.size() - 1, [&](u64 group) {
    const u64 chunk = chunks.chunk_of(wanted[starts[group]].first);
    const Index first = chunks.first(chunk);
    const auto scratch = scratch_.borrow();
    decode(column, chunk, *scratch);
    for (size_t i = starts[group]; i < starts[group + 1]; ++i) {
      values[wanted[i].second] = scratch->values[wanted[i].first - first];
    }
  });
  return values;
}

}  // namespace retronim
