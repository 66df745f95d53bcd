#include "storage/tabulation.hpp"

#include "solver/games/heap_game.hpp"
#include "storage/hdf5_file.hpp"
#include "storage/spool.hpp"
#include "storage/table_format.hpp"

namespace retronim {
namespace {

// Without its Grundy values, a splitting game's one-heap table could give no winning moves.
Columns columns_to_store(const Problem& problem, Columns columns) {
  columns.grundy |= HeapGame::is_sequence(*problem.game, *problem.space);
  return columns;
}

// Chunks that were compressed before a larger value turned up are done again.
void widen_chunks(Spool& spool, const ChunkLayout& layout, Column column, Encoding encoding) {
  struct Scratch {
    Bytes stored;
    Values values;
    ChunkCodec codec;
  };
  std::vector<u64> narrow;
  for (u64 chunk = 0; chunk < layout.chunks(); ++chunk) {
    if (spool.encoding(column, chunk).width != encoding.width) narrow.push_back(chunk);
  }
  Pool<Scratch> pool;
  parallel_for(narrow.size(), [&](u64 i) {
    const u64 chunk = narrow[i];
    const auto scratch = pool.borrow();
    spool.get(column, chunk, scratch->stored);
    if (!scratch->codec.decode(scratch->stored, layout.capacity(), spool.encoding(column, chunk),
                               scratch->values)) {
      throw std::logic_error("a chunk that was just compressed does not decode");
    }
    spool.put(column, chunk, encoding,
              scratch->codec.encode(scratch->values, layout.capacity(), encoding));
  });
}

}  // namespace

Tabulation::Tabulation(Problem problem, const Columns& columns, std::unique_ptr<Engine> engine)
    : problem_(std::move(problem)),
      columns_(columns_to_store(problem_, columns)),
      layout_(ChunkLayout::choose(problem_.space->shape(), columns_)),
      theorem_(problem_.game->theorem(*problem_.space, problem_.play)),
      survey_(*problem_.space, columns_, layout_, theorem_.get()),
      engine_(std::move(engine)) {}

Tabulation::Tabulation(Problem problem, const Columns& columns, u64 memory_limit)
    : Tabulation(std::move(problem), columns, std::unique_ptr<Engine>()) {
  survey_.limit_memory(memory_limit / 8);
  const u64 memory = saturating_sub(memory_limit, memory_beside_engine());
  engine_ = choose_engine(*problem_.game, *problem_.space,
                          {problem_.play, columns_, memory, survey_.overlap()});
}

u64 Tabulation::memory_beside_engine() const {
  return saturating_add(kBaseMemory + survey_.memory() + Spool::memory(layout_.chunks()),
                        theorem_ ? theorem_->memory() : 0);
}

u64 Tabulation::memory() const { return saturating_add(memory_beside_engine(), engine_->memory()); }

u64 Tabulation::table_size() const {
  u64 bytes = u64{1} << 15;
  for (const Column column : listed(columns_)) {
    const u64 plain = layout_.capacity() *
                      Encoding::holding(column, engine_->largest_possible(column), false).width / 8;
    bytes += layout_.chunks() * (plain + plain / 256 + 128);  // deflate's worst case, and the index
  }
  return bytes;
}

void Tabulation::start(const Job& job) {
  job.reserve(memory(), "the job");
  if (theorem_) theorem_->prepare();
  engine_->start();
  resumed_ = engine_->positions_done();
}

Summary Tabulation::stream(const Job& job, Survey::ChunkSink sink,
                           FunctionRef<void(FunctionRef<void()>)> pause) {
  const u64 size = problem_.space->size();
  Solved ready;
  while (ready.end < size) {
    Solved next;
    parallel_invoke([&] { next = engine_->advance(job); },
                    [&] { survey_.add(ready.end, ready.read, job, sink); });
    ready = std::move(next);
    job.progress(engine_->positions_done(), size);
    if (ready.end < size) pause([&] { survey_.add(ready.end, ready.read, job, sink); });
  }
  survey_.add(ready.end, ready.read, job, sink);
  engine_.reset();
  return survey_.summary();
}

Summary Tabulation::run(const Job& job, Survey::ChunkSink sink) {
  start(job);
  return stream(job, sink, [](FunctionRef<void()>) {});
}

Summary Tabulation::run(const Job& job) {
  return run(job, [](u64, const Block&, const PerColumn<Encoding>&, ChunkCodec&) {});
}

// The memory limit can change which engine is chosen, so that is part of it.
std::string Tabulation::description() const {
  const Attributes root = root_attributes(problem_, {});
  const Engine& engine = *engine_;
  return fmt::format("solve {} {} {} {} {} {} {}", problem_.space->request().options(),
                     name_of(problem_.play), columns_.grundy, columns_.remoteness,
                     typeid(engine).name(), get_attribute<std::string>(root, "params"),
                     get_attribute<std::string>(root, "game"));
}

bool Tabulation::would_resume(const Destination& destination,
                              const CheckpointPolicy& policy) const {
  return Checkpoint(description(), check_output_path(destination.path, true), policy).is_waiting();
}

Summary Tabulation::run(const Job& job, const Destination& destination,
                        const CheckpointPolicy* policy) {
  const std::string path = check_output_path(destination.path, destination.force);
  start(job);
  std::optional<Spool> spool;
  if (!path.empty()) spool.emplace(path);
  check_output_path(path, destination.force);  // the last holder of the lock may have finished it

  std::optional<Checkpoint> checkpoint;
  if (policy != nullptr) checkpoint.emplace(description(), path, *policy);
  const auto state = [&](Archive& archive) {
    if (spool) spool->checkpoint(archive);
    if (spool) spool->keep(true);
    survey_.checkpoint(archive);
    engine_->checkpoint(archive);
  };
  if (checkpoint && checkpoint->restore(state)) {
    resumed_ = engine_->positions_done();
  } else if (spool) {
    spool->reset(layout_.chunks());
  }

  const std::vector<Column> stored = spool ? listed(columns_) : std::vector<Column>();
  const auto store = [&](u64 chunk, const Block& block, const PerColumn<Encoding>& encodings,
                         ChunkCodec& codec) {
    for (const Column column : stored) {
      spool->put(column, chunk, encodings[column],
                 codec.encode(block.values[column], layout_.capacity(), encodings[column]));
    }
  };
  Summary summary = stream(job, store, [&](FunctionRef<void()> settle) {
    if (!checkpoint || !checkpoint->is_due()) return;
    settle();
    checkpoint->save(state);
  });
  if (spool) write_table(*spool, summary, path);
  if (checkpoint) checkpoint->discard();
  if (spool) spool->keep(false);
  return summary;
}

void Tabulation::write_table(Spool& spool, const Summary& summary, const std::string& path) const {
  Hdf5Writer file(path);
  file.add_attributes(root_attributes(problem_, summary));
  Bytes stored;
  for (const Column column : listed(columns_)) {
    const Encoding encoding = summary.encoding(column);
    widen_chunks(spool, layout_, column, encoding);
    file.begin_dataset({std::string(name_of(column)), layout_, encoding.width,
                        column_attributes(column, summary)});
    for (u64 chunk = 0; chunk < layout_.chunks(); ++chunk) {
      spool.get(column, chunk, stored);
      file.write_chunk(chunk, stored);
    }
  }
  const std::span<const u64> starts = problem_.space->total_starts();
  if (!starts.empty()) file.add_list("total_start", starts);
  file.publish();
}

}  // namespace retronim
