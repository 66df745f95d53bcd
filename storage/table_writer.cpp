#include "storage/table_writer.hpp"

#include "solver/engines/choose.hpp"
#include "solver/engines/rows/rows.hpp"
#include "solver/spaces/reached.hpp"
#include "solver/support/text.hpp"
#include "storage/followers.hpp"
#include "storage/formats/hdf5_file.hpp"
#include "storage/formats/stored_lists.hpp"
#include "storage/formats/stored_positions.hpp"
#include "storage/formats/table_format.hpp"
#include "storage/work_files.hpp"

namespace retronim {
namespace {

struct Scratch {
  Bytes stored;
  Values values;
  ChunkCodec codec;
};

// The memory limit and the ranks can change which engine is chosen, so that is part of it.
std::string description(const Problem& problem, const Columns& columns, const Engine& engine) {
  const Attributes root = root_attributes(problem, {});
  return fmt::format("solve {} {} {} {} {}{} {} {}", problem.space->request().options(),
                     problem.convention(), columns.grundy, columns.remoteness, engine.name(),
                     engine.variant(), find_attribute<std::string>(root, "typed").value_or("{}"),
                     get_attribute<std::string>(root, "game"));
}

// Of a Tabulation or a Listing, as the next is.
std::string description(const auto& work) {
  return description(work.problem(), work.columns(), work.engine());
}

void restore(WorkFiles& files, const auto& work, const Job& job) {
  if (files.restore())
    job.note(fmt::format("continuing after {} positions", format_count(work.resumed_positions())));
}

// A job that fails so can never be finished by this engine.
void discard_if_hopeless(WorkFiles& files, FunctionRef<void()> work) try {
  work();
} catch (const HasCycles&) {
  files.discard();
  throw;
} catch (const LeadsAhead&) {
  files.discard();
  throw;
}

// Chunks that were compressed before a larger value turned up are done again.
void widen_chunks(Spool& spool, const ChunkLayout& layout, Column column, Encoding encoding) {
  const Pool<Scratch> pool;
  std::vector<u64> narrow;
  for (u64 chunk = 0; chunk < layout.chunks(); ++chunk) {
    if (spool.encoding(column, chunk).width != encoding.width) narrow.push_back(chunk);
  }
  parallel_for(narrow.size(), [&](u64 i) {
    const u64 chunk = narrow[i];
    const auto scratch = pool.borrow();
    spool.get(column, chunk, scratch->stored);
    if (!scratch->codec.decode(scratch->stored, layout.capacity(), spool.encoding(column, chunk),
                               scratch->values)) {
      throw std::logic_error("a chunk that was just compressed does not decode");
    }
    spool.put({column, chunk, encoding,
               scratch->codec.encode(scratch->values, layout.capacity(), encoding)});
  });
}

void write_file(const Tabulation& tabulation, Spool& spool, const Summary& summary,
                const std::string& path) {
  const ChunkLayout& layout = tabulation.layout();
  Hdf5Writer file(path);
  file.add_attributes(root_attributes(tabulation.problem(), summary));
  Bytes stored;
  for (const Column column : listed(tabulation.columns())) {
    const Encoding encoding = Encoding::holding(column, summary.columns[column]);
    widen_chunks(spool, layout, column, encoding);
    file.begin_dataset(
        {std::string(name_of(column)), layout, encoding.width, column_attributes(column, summary)});
    for (u64 chunk = 0; chunk < layout.chunks(); ++chunk) {
      spool.get(column, chunk, stored);
      file.write_chunk(chunk, stored);
    }
  }
  const std::span<const u64> starts = tabulation.problem().space->total_starts();
  if (!starts.empty()) file.add_list("total_start", starts);
  if (const auto* reached = tabulation.problem().space->as<Reached>())
    write_lists(reached->lists(), file);
  file.publish();
}

}  // namespace

u64 table_size(const Tabulation& tabulation) {
  const ChunkLayout& layout = tabulation.layout();
  const auto* reached = tabulation.problem().space->as<Reached>();
  u64 bytes = (u64{1} << 15) + (reached != nullptr ? 8 * reached->lists().bytes() : 0);
  for (const Column column : listed(tabulation.columns())) {
    const u64 plain =
        layout.capacity() * width_for(column, tabulation.engine().largest_possible(column)) / 8;
    bytes += layout.chunks() * (plain + plain / 256 + 128);  // deflate's worst case, and the index
  }
  return bytes;
}

u64 table_size(const Listing& listing) {
  const Space& box = *listing.problem().space;
  const u64 plain = saturating_mul(listing.most_listed() / 8 + PList::kChunk / 8,
                                   heaps_in_box(box) * entry_width(box));
  return saturating_add(plain, plain / 128 + (u64{1} << 15));
}

bool would_resume(const Tabulation& tabulation, const Destination& destination,
                  const CheckpointPolicy& policy) {
  return Checkpoint(description(tabulation), check_output_path(destination.path, true), policy,
                    Job())
      .is_waiting();
}

std::unique_ptr<Engine> engine_to_resume(const Problem& problem, const Task& task,
                                         const Destination& destination,
                                         const CheckpointPolicy& policy) {
  Exchange& exchange = *task.exchange;
  const std::string path = exchange.leads() ? check_output_path(destination.path, true) : "";
  // Planning every engine would slow the small jobs of a sweep, which have no file to tell by.
  const bool is_likely = path.empty() ? exchange.ranks() > 1 : file_exists(path + ".checkpoint");
  if (!exchange.broadcast(is_likely)) return nullptr;
  return Choice(problem, task).take({}, [&](const Engine& engine) {
    return exchange.broadcast(
        exchange.leads() &&
        Checkpoint(description(problem, task.columns, engine), path, policy, Job()).is_waiting());
  });
}

Summary write_table(Tabulation& tabulation, const Destination& destination, const Job& job,
                    const CheckpointPolicy* policy) {
  Exchange& exchange = tabulation.exchange();
  check_same_job(exchange, fmt::format("{} {} {}", description(tabulation), destination.path,
                                       tabulation.problem().game->identity()));
  if (!exchange.leads()) return follow(tabulation, !destination.path.empty(), job, policy);

  const std::string path = check_output_path(destination.path, destination.force);
  Job starting = job;
  if (policy != nullptr && exchange.ranks() == 1) starting.should_pause = policy->interrupted;
  tabulation.start(starting);
  CheckpointPolicy joint = policy != nullptr ? *policy : CheckpointPolicy();
  joint.interrupted = [&] { return policy->interrupted() || tabulation.another_is_due(); };
  WorkFiles files(description(tabulation), path, destination.force,
                  policy != nullptr ? &joint : nullptr, job,
                  [&](Archive& archive) { lead_checkpoint(tabulation, archive); });
  restore(files, tabulation, job);
  Spool* spool = files.spool();
  const ChunkCollector collector(exchange, spool);
  release_followers(exchange);

  const ChunkEncoder store(tabulation, spool != nullptr,
                           [&](const StoredChunk& chunk) { spool->put(chunk); });
  Summary summary;
  const auto finish = [&](const Job& guarded) {
    summary = tabulation.finish(
        guarded, store, [&] { return files.is_due(); },
        [&] {
          files.save();
          release_followers(exchange);
        });
  };
  // Several ranks can be saved only between steps.
  discard_if_hopeless(files, [&] { exchange.ranks() == 1 ? files.guard(finish) : finish(job); });
  if (spool != nullptr) write_file(tabulation, *spool, summary, path);
  files.discard();
  return summary;
}

Summary write_table(Listing& listing, const Destination& destination, const Job& job,
                    const CheckpointPolicy* policy) {
  const std::string path = check_output_path(destination.path, destination.force);
  Job starting = job;
  if (policy != nullptr) starting.should_pause = policy->interrupted;
  listing.start(starting);
  WorkFiles files(description(listing), path, destination.force, policy, job,
                  [&](Archive& archive) { listing.checkpoint(archive); });
  restore(files, listing, job);

  // The spool has each heap of each chunk under a number of its own.
  Spool* spool = files.spool();
  const Space& box = *listing.problem().space;
  const u64 heaps = heaps_in_box(box);
  const Pool<ChunkCodec> codecs;
  const auto store = [&, width = entry_width(box)](u64 number, const PositionList& some) {
    for (size_t heap = 0; heap < heaps && spool != nullptr; ++heap) {
      spool->put({.number = number * heaps + heap,
                  .bytes = encode_heap(some, heap, number, width, *codecs.borrow())});
    }
  };
  Summary summary;
  discard_if_hopeless(files, [&] {
    files.guard([&](const Job& guarded) {
      summary = listing.finish(
          guarded, store, [&] { return files.is_due(); }, [&] { files.save(); });
    });
  });
  if (spool != nullptr) {
    Hdf5Writer file(path);
    file.add_attributes(root_attributes(listing.problem(), summary));
    write_positions(file, box, summary.p_positions, listing.survey().firsts(),
                    [&](u64 number, size_t heap, Bytes& bytes) {
                      spool->get(Column::Outcome, number * heaps + heap, bytes);
                    });
    file.publish();
  }
  files.discard();
  return summary;
}

}  // namespace retronim
