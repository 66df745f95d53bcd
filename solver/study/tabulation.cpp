#include "solver/study/tabulation.hpp"

#include <utility>

#include "solver/study/supervision.hpp"
#include "solver/theory/theory.hpp"

namespace retronim {

Tabulation::Tabulation(Problem problem, Columns columns, u64 memory_limit, EngineMaker make_engine,
                       Exchange& exchange)
    : exchange_(exchange),
      problem_(std::move(problem)),
      columns_(columns_to_keep(problem_, columns)),
      layout_(ChunkLayout::choose(problem_.space->shape(), columns_)),
      theorem_(theorem_for(problem_)),
      survey_(*problem_.space, columns_, layout_, theorem_.get()) {
  survey_.divide(exchange, nullptr);
  survey_.limit_memory(memory_limit / 8);
  const u64 memory = saturating_sub(memory_limit, memory_beside_engine());
  engine_ = make_engine(problem_, {.ending = problem_.ending(),
                                   .columns = columns_,
                                   .memory = memory,
                                   .overlap = survey_.overlap(),
                                   .exchange = &exchange});
  survey_.divide(exchange, engine_->subdomains());
}

Columns Tabulation::columns_to_keep(const Problem& problem, Columns columns) {
  columns.grundy |= problem.has_parts();
  return columns;
}

u64 Tabulation::memory_beside_engine() const {
  const u64 transport = exchange_.ranks() > 1 ? kBaseMemory + 2 * Exchange::kQueuedBytes : 0;
  return saturating_add(
      kBaseMemory + transport + survey_.memory() + kChunkRecord * layout_.chunks(),
      theorem_ ? theorem_->memory() : 0);
}

u64 Tabulation::memory() const { return saturating_add(memory_beside_engine(), engine_->memory()); }

void Tabulation::start(const Job& job) {
  job.reserve(memory(), "the job");
  check_claims(problem_, job);
  if (theorem_) theorem_->prepare();
  engine_->start();
  resumed_ = engine_->positions_done();
}

void Tabulation::checkpoint(Archive& archive) {
  survey_.checkpoint(archive);
  engine_->checkpoint(archive);
  if (archive.loading()) resumed_ = engine_->positions_done();
}

// After each step a token goes from rank to rank, with rank 0's decision. It comes back with the
// others' wishes, and with the range of their values, so that all compress at the same width. Rank
// 0 takes it only when a full pipeline would have returned it.
bool Tabulation::agree_to_pause(bool is_due) {
  const u64 ranks = exchange_.ranks();
  if (ranks == 1) return is_due;
  struct Token {
    bool pause = false;
    bool another_is_due = false;
    Survey::Ranges ranges;
  } token;
  if (++steps_ > ranks + Exchange::kAhead || !exchange_.leads())
    token = exchange_.receive((exchange_.rank() + ranks - 1) % ranks, Topic::Turn).take<Token>();
  if (exchange_.leads()) {
    another_is_due_ |= std::exchange(token.another_is_due, false);
    token.pause = is_due || another_is_due_;
  } else {
    token.another_is_due |= is_due;
  }
  survey_.compare_notes(token.ranges);
  exchange_.send((exchange_.rank() + 1) % ranks, Topic::Turn, Message::of(token));
  return token.pause;
}

Summary Tabulation::finish(const Job& whole_job, Survey::ChunkSink sink, FunctionRef<bool()> is_due,
                           FunctionRef<void()> pause) {
  const u64 size = problem_.space->size();
  Job job = whole_job;
  if (exchange_.ranks() > 1)
    job.should_stop = [&] { return whole_job.should_stop() || exchange_.another_has_failed(); };
  Solved ready;
  const auto survey = [&](bool settles) { survey_.add(ready.end, ready.read, job, sink, settles); };
  while (ready.end < size) {
    Solved next;
    const auto report = [&, done = engine_->positions_done()] { job.progress(done, size); };
    const auto advance = [&](const Job& stepping) { next = engine_->advance(stepping); };
    parallel_invoke([&] { supervise(job, report, advance); }, [&] { survey(false); });
    assert(ready.end <= next.end && next.end <= size);
    ready = std::move(next);
    job.progress(engine_->positions_done(), size);
    if (ready.end == size || !agree_to_pause(is_due())) continue;
    survey(true);
    pause();
  }
  survey(true);
  engine_.reset();
  return survey_.summary();
}

Summary Tabulation::run(const Job& job, Survey::ChunkSink sink) {
  start(job);
  return finish(
      job, sink, [] { return false; }, [] {});
}

}  // namespace retronim
