#include "tools/cli/sweep_jobs.hpp"

#include <atomic>

#include "solver/support/errors.hpp"
#include "solver/support/text.hpp"
#include "tools/cli/command.hpp"

namespace retronim {

void check_job(const std::vector<std::string>& words) {
  const Command& command = find_command(words[0]);
  if (!command.computes || command.name == "sweep" || command.name == "plot" ||
      command.name == "report")
    throw UsageError("{} cannot be the command of a sweep", command.name);
  const Arguments arguments({words.begin() + 1, words.end()}, command.all_options());
  for (const char* option : {"output", "threads", "memory", "checkpoint-every", "extend", "help"}) {
    if (arguments.has(option))
      throw UsageError("--{} does not go in a sweep's command, since the sweep sees to that",
                       option);
  }
}

bool run_job(const std::vector<std::string>& words, const std::string& table,
             const Context& context, FunctionRef<Json&()> new_result) {
  const Command& command = find_command(words[0]);
  std::vector<std::string> rest(words.begin() + 1, words.end());
  if (!table.empty()) rest.insert(rest.end(), {"--output=" + table, "--force"});
  if (command.name == "export") rest.emplace_back("--json");

  // A signal stops a job at once, unless it has said that it can save.
  std::atomic<bool> saves = false;
  Session session;
  session.context = context;
  session.context.job.should_stop = [&] {
    return context.job.should_stop() || (!saves && context.checkpoints.interrupted());
  };
  session.catch_signals = [&] { saves = true; };
  session.new_result = new_result;
  session.write = [&](std::string_view lines) {  // the product of `export` is text
    for (const std::string_view line : split(trim(lines), '\n')) parse_json(line, new_result());
  };
  return command(Arguments(rest, command.all_options()), session) == Exit::Done;
}

}  // namespace retronim
