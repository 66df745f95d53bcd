#include "tools/sweep/attempt.hpp"

#include <algorithm>
#include <csignal>

#include "solver/support/errors.hpp"
#include "solver/support/text.hpp"
#include "tools/child.hpp"
#include "tools/json.hpp"
#include "tools/progress.hpp"

namespace retronim {
namespace {

struct Ending {
  JobStatus status = JobStatus::Done;
  std::string output;
  std::string error;
};

constexpr std::string_view kCheckFailed = "a theorem or a conjecture failed";

Ending run_here(const std::vector<std::string>& words, const Context& sweep, const Job& job,
                const std::string& folder) {
  Ending ending;
  Context context{job, sweep.checkpoints, true,
                  [&](std::string_view text) { ending.output += text; }, [](std::string_view) {}};
  context.checkpoints.folder = folder;
  try {
    const Command& command = find_command(words[0]);
    const Arguments arguments({words.begin() + 1, words.end()}, command.all_options());
    Exit status = Exit::Done;
    isolated([&] { status = command.run(arguments, context); });
    if (status != Exit::Done) return {JobStatus::Failed, ending.output, std::string(kCheckFailed)};
  } catch (const Saved&) {
    throw;
  } catch (const Stopped&) {
    return {JobStatus::Timeout};
  } catch (const std::exception& error) {
    return {JobStatus::Failed, ending.output, error.what()};
  }
  return ending;
}

// In a child process, since an endless loop in Lua can be ended only with its process.
Ending run_apart(std::vector<std::string> words, const Context& sweep, const Job& job,
                 unsigned sharers) {
  const u64 memory = job.memory / sharers;
  job.admit(memory);
  words.insert(words.begin() + 1,
               {"--json", "--quiet", fmt::format("--memory={}", memory),
                fmt::format("--threads={}", std::max(1U, thread_count() / sharers))});
  if (words[0] == "solve")
    words.push_back(fmt::format("--checkpoint-every={}", sweep.checkpoints.every_seconds));
  words.insert(words.begin(), "/proc/self/exe");
  const ChildResult child = run_child(words, "", [&] {
    return job.should_stop() ? SIGKILL : sweep.checkpoints.interrupted() ? SIGTERM : 0;
  });
  if (child.status == 0) return {JobStatus::Done, child.output};
  if (child.status == -SIGKILL && job.should_stop()) return {JobStatus::Timeout};
  if (child.status == static_cast<int>(Exit::Saved) ||
      (child.status < 0 && sweep.checkpoints.interrupted()))
    throw Saved("stopped");
  if (sharers > 1 && child.errors.find("(see --memory)") != std::string::npos) throw MustRunAlone();
  std::string_view error = trim(child.errors);
  if (error.starts_with("retronim: ")) error.remove_prefix(10);
  return {JobStatus::Failed, child.output,
          child.status < 0 ? fmt::format("ended by signal {}", -child.status)
                           : std::string(error.empty() ? kCheckFailed : error)};
}

}  // namespace

void check_job_command(const std::vector<std::string>& words) {
  const Command& command = find_command(words[0]);
  if (!command.computes || command.name == "sweep" || command.name == "plot")
    throw UsageError("{} cannot be the command of a sweep", command.name);
  const Arguments arguments({words.begin() + 1, words.end()}, command.all_options());
  for (const char* option : {"output", "threads", "memory", "checkpoint-every", "extend", "help"}) {
    if (arguments.has(option))
      throw UsageError("--{} does not go in a sweep's command, since the sweep sees to that",
                       option);
  }
}

JobRecord attempt(const SweepJob& job, const Context& sweep, const AttemptLimits& limits) {
  std::vector<std::string> words = job.words;
  const bool has_table = words[0] == "solve" || words[0] == "quotient";
  const std::string table = has_table ? "tables/" + job.key.text() + ".h5" : "";
  if (!table.empty()) {
    make_folder(limits.folder + "/tables");
    words.insert(words.end(), {"--output=" + limits.folder + "/" + table, "--force"});
  }
  const Stopwatch stopwatch;
  Job own{.memory = sweep.job.memory, .admit = sweep.job.admit};
  if (limits.timeout) own.should_stop = [&] { return stopwatch.seconds() > *limits.timeout; };

  // A command that opens a table may find Lua in it.
  const bool apart = job.runs_lua || find_command(words[0]).operands.starts_with("FILE");
  Ending ending = apart ? run_apart(words, sweep, own, limits.sharers)
                        : run_here(words, sweep, own, limits.folder);
  if (ending.status == JobStatus::Timeout)
    ending.error = fmt::format("not done after {} s", *limits.timeout);
  if (!table.empty() && ending.status == JobStatus::Timeout &&
      !file_exists(limits.folder + "/" + table + ".checkpoint")) {
    discard_file(limits.folder + "/" + table + ".work");
  }

  std::string results(trim(ending.output));
  std::ranges::replace(results, '\n', ',');
  const std::string rest = JsonObject()
                               .add_if(!table.empty() && !results.empty(), "table", table)
                               .add_if(!ending.error.empty(), "error", ending.error)
                               .text();
  return {ending.status, "{\"results\":[" + results + "]," + rest.substr(1)};
}

}  // namespace retronim
