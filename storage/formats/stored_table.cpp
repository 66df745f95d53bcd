#include "storage/formats/stored_table.hpp"

#include "solver/support/text.hpp"
#include "storage/formats/stored_lists.hpp"
#include "storage/formats/stored_positions.hpp"
#include "storage/formats/table_format.hpp"

namespace retronim {

StoredTable::StoredTable(const std::string& path, const Job& job)
    : file_(path), attributes_(file_.attributes()) {
  try {
    check_format_version(attributes_);
    if (is_quotient(attributes_))
      throw Malformed("it is a quotient, which info, verify, query and export --format latex read");
    if (is_automaton(attributes_))
      throw Malformed("it is a proof, which info, verify, query, export and plot read");
    problem_ = problem_from(attributes_, job.should_stop, [&] { return read_lists(file_, job); });
    if (space().request().sparse) {
      summary_ = summary_from(attributes_, {});
      sparse_.emplace(problem_,
                      read_positions(file_, space(), summary_.p_positions, job.memory / 8),
                      Job{.memory = job.memory, .should_stop = job.should_stop});
    } else {
      open_columns();
    }
    if (summary_.positions > exact_size(space()) || summary_.p_positions > summary_.positions ||
        summary_.draws > (sparse_ ? 0 : summary_.positions - summary_.p_positions)) {
      throw Malformed("its counts of positions disagree with its shape");
    }
  } catch (const Malformed& error) {
    file_.refuse(error.what());
  }
}

void StoredTable::open_columns() {
  PerColumn<std::optional<Attributes>> found;
  for (const Column column : kColumns) {
    auto& dataset = datasets_[column] = file_.open_dataset(std::string(name_of(column)));
    if (dataset) found[column] = dataset->attributes;
  }
  if (!found.outcome) throw Malformed("it has no /outcome");
  if (!found.grundy && problem_.has_parts()) throw Malformed("it has no /grundy");
  summary_ = summary_from(attributes_, found);
  for (const Column column : listed(columns())) {
    const DatasetHeader& dataset = header(column);
    const Encoding encoding = Encoding::holding(column, summary_.columns[column]);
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
}

unsigned StoredTable::width(Column column) const {
  if (sparse_) return sparse_->width();
  return summary_.columns[column].has_missing ? 32 : header(column).width;
}

void StoredTable::decode(Column column, u64 chunk, Scratch& scratch) const {
  const DatasetHeader& dataset = header(column);
  file_.read_chunk(dataset, chunk, scratch.stored);
  if (!scratch.codec.decode(scratch.stored, dataset.layout.capacity(),
                            Encoding::holding(column, summary_.columns[column]), scratch.values)) {
    throw FileError("{} is damaged: chunk {} of /{} fails its checksum", quote(name()), chunk,
                    dataset.name);
  }
}

void StoredTable::read(Column column, Index first, u64 count, Values& out) const {
  if (sparse_) return sparse_->read(first, count, out);
  const ChunkLayout& chunks = header(column).layout;
  assert(first + count <= space().size());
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

}  // namespace retronim
