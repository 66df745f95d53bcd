#include "tools/sweep/runner.hpp"

#include <set>

#include "solver/support/errors.hpp"

namespace retronim {
namespace {

constexpr size_t kMostPutOff = 1024;

class Runner {
 public:
  Runner(Family& family, u64 jobs, const SweepSettings& settings, Context& context)
      : family_(family),
        settings_(settings),
        context_(context),
        journal_(settings.folder, settings.shard.index, settings.shard.count),
        earlier_(settings.folder),
        may_repeat_(family.may_repeat()),
        tally_{.jobs = jobs} {}

  SweepTally run() {
    if (earlier_.damaged() > 0)
      context_.note(fmt::format("{} damaged records are passed over", earlier_.damaged()));
    const auto sharers = static_cast<unsigned>(std::clamp<u64>(tally_.jobs, 1, thread_count()));
    for (bool more = true; more && !stopping();) {
      parallel_for(sharers, [&](u64) { work(sharers); });
      more = !put_off_.empty();
      for (const SweepJob& job : std::exchange(put_off_, {})) {
        if (!stopping()) run_job(job, 1);
      }
    }
    journal_.sync();
    return tally_;
  }

 private:
  bool stopping() const { return broken_ || context_.checkpoints.interrupted(); }

  void work(unsigned sharers) {
    try {
      while (const auto job = next_job()) run_job(*job, sharers);
    } catch (...) {
      broken_ = true;
      throw;
    }
  }

  std::optional<SweepJob> next_job() {
    const std::scoped_lock lock(mutex_);
    while (!stopping() && put_off_.size() < kMostPutOff) {
      if (taken_ == batch_.size()) {
        if (next_combination_ == family_.combinations()) break;
        batch_.clear();
        taken_ = 0;
        family_.expand(next_combination_, batch_);
        continue;
      }
      SweepJob& job = batch_[taken_++];
      const bool repeats = may_repeat_ && !seen_.insert(job.key).second;
      if (!settings_.shard.has(number_++)) continue;
      const JobStatus before = repeats ? JobStatus::Done : earlier_.status(job.key);
      if (before == JobStatus::Missing || (before != JobStatus::Done && settings_.retry))
        return std::move(job);
      ++(before == JobStatus::Done ? tally_.skipped : tally_.failed);
    }
    return std::nullopt;
  }

  void run_job(const SweepJob& job, unsigned sharers) {
    u64 held = 0;
    Context share{{.memory = context_.job.memory}, context_.checkpoints};
    share.job.admit = [&](u64 bytes) {
      const std::scoped_lock lock(memory_mutex_);
      if (bytes <= held) return;
      if (memory_in_use_ - held + bytes > context_.job.memory) throw MustRunAlone();
      memory_in_use_ += bytes - std::exchange(held, bytes);
    };
    try {
      const JobRecord record = attempt(job, share, {settings_.folder, settings_.timeout, sharers});
      journal_.append(job.key, record.status, record.json);
      const std::scoped_lock lock(mutex_);
      ++(record.status == JobStatus::Done ? tally_.done : tally_.failed);
      context_.label(fmt::format("{} done, {} failed", tally_.done, tally_.failed));
      context_.job.progress(tally_.done + tally_.failed, tally_.jobs - tally_.skipped);
    } catch (const MustRunAlone&) {
      const std::scoped_lock lock(mutex_);
      put_off_.push_back(job);
    } catch (const Saved&) {
      // It has no record, so the next run takes it up.
    }
    const std::scoped_lock lock(memory_mutex_);
    memory_in_use_ -= held;
  }

  Family& family_;
  const SweepSettings& settings_;
  Context& context_;
  JournalWriter journal_;
  Journals earlier_;
  bool may_repeat_;
  std::atomic<bool> broken_ = false;

  std::mutex memory_mutex_;
  u64 memory_in_use_ = 0;

  std::mutex mutex_;  // guards all below
  SweepTally tally_;
  Index next_combination_ = 0;
  std::vector<SweepJob> batch_;
  size_t taken_ = 0;
  u64 number_ = 0;
  std::set<JobKey> seen_;
  std::vector<SweepJob> put_off_;
};

}  // namespace

SweepTally run_sweep(Family& family, u64 jobs, const SweepSettings& settings, Context& context) {
  return Runner(family, jobs, settings, context).run();
}

}  // namespace retronim
