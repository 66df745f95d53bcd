#include "solver/support/errors.hpp"
#include "solver/support/text.hpp"
#include "tools/escaping.hpp"
#include "tools/json.hpp"
#include "tools/options.hpp"
#include "tools/sweep/slurm.hpp"
#include "tools/sweep/sweep_file.hpp"

namespace retronim {
namespace {

SweepFile sweep_from(const Arguments& arguments) {
  const std::vector<std::string>& operands = arguments.operands();
  if (operands.empty())
    throw UsageError(
        "the command is missing, as in: sweep -o DIR --for a=1..9 -- period sub:{{a}}");
  SweepFile sweep{{.command = operands}};
  if (operands.size() == 1 && lower_case(operands[0]).ends_with(".toml")) {
    if (arguments.has("for") || arguments.has("where"))
      throw UsageError("--for and --where belong in {}", quote(operands[0]));
    sweep = read_sweep_file(operands[0]);
  }
  for (const std::string& text : arguments.all("for")) {
    const size_t equals = text.find('=');
    if (equals == std::string::npos)
      throw UsageError("--for: {} is not like a=1..30 or b=2,4", quote(text));
    sweep.plan.variables.push_back({text.substr(0, equals), split_items(text.substr(equals + 1))});
  }
  sweep.plan.where = arguments.text("where").value_or(sweep.plan.where);
  if (const auto timeout = arguments.text("timeout"))
    sweep.timeout = parse_seconds(*timeout, "--timeout");
  return sweep;
}

Shard shard_from(const Arguments& arguments) {
  const std::string text = arguments.text("shard").value_or("0/1");
  if (text == "auto") return shard_from_slurm();
  const std::vector<std::string_view> parts = split(text, '/');
  if (parts.size() != 2) throw UsageError("--shard: {} is neither I/N nor auto", quote(text));
  const Shard shard{parse_number(parts[0], "--shard"), parse_number(parts[1], "--shard")};
  if (shard.index >= shard.count)
    throw UsageError("--shard: in I/N, I counts from 0 and is below N, unlike in {}", text);
  return shard;
}

void list_jobs(Family& family, Shard shard, Context& context) {
  std::string text;
  u64 number = 0;
  family.for_each([&](const SweepJob& job) {
    if (!shard.has(number++)) return;
    text +=
        context.json ? JsonObject().add("command", job.words).line() : shell_line(job.words) + "\n";
    if (text.size() > 1U << 16) context.print(std::exchange(text, ""));
  });
  context.print(text);
}

void write_script(const Arguments& arguments, const std::string& folder, Context& context) {
  const u64 shards = arguments.number("slurm").value();
  if (shards == 0) throw UsageError("--slurm: an array has at least 1 task");
  std::vector<std::string> words;
  for (const char* option :
       {"output", "for", "where", "timeout", "checkpoint-every", "threads", "memory"}) {
    for (const std::string& value : arguments.all(option))
      words.push_back(fmt::format("--{}={}", option, value));
  }
  if (arguments.has("retry")) words.emplace_back("--retry");
  words.emplace_back("--");
  words.insert(words.end(), arguments.operands().begin(), arguments.operands().end());
  const std::string path = folder + "/sweep.sbatch";
  write_whole_file(path, sbatch_script(words, folder, shards, arguments.all("sbatch")));
  context.print(context.json ? JsonObject().add("script", path).line()
                             : fmt::format("sbatch {}\n", shell_word(path)));
}

Exit sweep(const Arguments& arguments, Context& context) {
  if (arguments.has("slurm") ? arguments.has("shard") : arguments.has("sbatch")) {
    throw UsageError("--sbatch goes only with --slurm, and --shard only without it");
  }
  const SweepFile given = sweep_from(arguments);
  const SweepSettings settings{arguments.text("output").value_or(""), shard_from(arguments),
                               given.timeout, arguments.has("retry")};
  if (settings.folder.empty() && !arguments.has("dry-run"))
    throw UsageError("a sweep needs a folder: -o DIR");
  Family family(given.plan, false);

  // A first pass finds mistakes before any job runs.
  u64 number = 0;
  u64 jobs = 0;
  std::string checked;
  family.for_each([&](const SweepJob& job) {
    if (number == 0 || job.words[0] != checked) check_job_command(job.words);
    checked = job.words[0];
    if (settings.shard.has(number++)) ++jobs;
  });
  if (arguments.has("dry-run")) {
    list_jobs(family, settings.shard, context);
    return Exit::Done;
  }
  record_plan(settings.folder, family.plan());
  if (arguments.has("slurm")) {
    write_script(arguments, settings.folder, context);
    return Exit::Done;
  }

  prepare_checkpoints(arguments, context);
  const SweepTally tally = run_sweep(family, jobs, settings, context);
  context.print(context.json
                    ? JsonObject()
                          .add("jobs", tally.jobs)
                          .add("done", tally.done)
                          .add("skipped", tally.skipped)
                          .add("failed", tally.failed)
                          .line()
                    : fmt::format("{} jobs: {} done, {} done before, {} failed\n",
                                  format_count(tally.jobs), format_count(tally.done),
                                  format_count(tally.skipped), format_count(tally.failed)));
  if (tally.done + tally.skipped + tally.failed < tally.jobs)
    throw Saved("stopped; the same command continues the sweep");
  if (tally.failed == 0) return Exit::Done;
  context.note(fmt::format("`retronim report {}` says why jobs failed, and --retry runs them again",
                           one_line(settings.folder)));
  return Exit::CheckFailed;
}

}  // namespace

Command sweep_command() {
  return {
      .name = "sweep",
      .operands = "-o DIR --for NAME=VALUES.. -- COMMAND.., or FILE.toml -o DIR",
      .summary = "run a family of jobs, here or on a Slurm cluster",
      .details =
          "Runs the command for every combination of the variables, and keeps the results in DIR. "
          "Braces "
          "that mention a variable hold a formula. Running it again skips what is done.",
      .options = {{"output", "DIR", "the sweep's folder", 'o'},
                  {"for", "NAME=VALUES",
                   "a variable: 1..30, 1..30..2, or a list of numbers, ranges and words", 0, true},
                  {"where", "FORMULA", "only the combinations for which this is true"},
                  {"shard", "I/N",
                   "only every Nth job, from number I on; auto takes both from Slurm"},
                  {"timeout", "SECONDS", "the longest that one job may take"},
                  {"retry", "", "run again the jobs that failed or timed out"},
                  kCheckpointOption,
                  {"dry-run", "", "only list the jobs"},
                  {"slurm", "N", "only write DIR/sweep.sbatch, for an array of N shards"},
                  {"sbatch", "OPTION", "an option for that script, as in --sbatch=--time=8:00:00",
                   0, true}},
      .examples =
          {"-o pairs --for a=1..9 --for b=1..9 --where 'a < b' -- period 'sub:{a},{b},{a+b}'",
           "-o codes --for d=01..07 --slurm 4 -- solve '0.{d}' --total 20 --misere"},
      .run = sweep};
}

}  // namespace retronim
