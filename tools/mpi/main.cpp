// The retronim-mpi program: `retronim solve`, on the ranks of an MPI job.
#include "solver/support/errors.hpp"
#include "solver/support/parallel.hpp"
#include "solver/support/text.hpp"
#include "tools/cli/help.hpp"
#include "tools/cli/program.hpp"
#include "tools/mpi/launcher.hpp"
#include "tools/mpi/mpi_exchange.hpp"

namespace retronim {
namespace {

constexpr std::string_view kHelp =
    "Solves one table on several machines, and writes the same file as `retronim solve`.\n\n"
    "Usage: mpirun -n RANKS retronim-mpi solve GAME [OPTION..]\n"
    "       srun --mpi=pmix retronim-mpi solve GAME [OPTION..]\n\n"
    "It takes the options of `retronim solve --help`. --threads and --memory are for\n"
    "each rank. Whole boxes of two heaps or more, and sums, are divided.\n\n"
    "Example:\n"
    "  mpirun -n 4 retronim-mpi solve nim --heaps 3 --max 2047 -o nim.h5\n";

Exit run(const std::vector<std::string>& words, const Launch& launch) {
  if (words.empty() || words[0] != "solve") {
    throw UsageError("{}, and retronim-mpi has only solve; see `retronim-mpi --help`",
                     words.empty() ? "a command is missing" : "the command is " + quote(words[0]));
  }
  return run_command(find_command("solve"), {words.begin() + 1, words.end()}, launch);
}

// Whichever rank fails, one line is printed, and all end with the same code.
Parting run_as_rank(const std::vector<std::string>& words, const Launcher& launcher) {
  std::optional<MpiExchange> world;
  if (!launcher.is_unknown_to_mpi()) world.emplace();
  Exchange& exchange = world ? *world : Exchange::alone();
  Parting parting = exchange.part(attempt([&] {
    if (world) world->check_threads();
    launcher.check(exchange.ranks());
    Exit status = Exit::Done;
    with_threads(world ? world->share_of_cores() : available_threads(), [&] {
      status = run(words, {&exchange, world ? world->ranks_on_this_machine() : 1});
    });
    return status;
  }));
  const bool is_first = exchange.ranks() > 1 ? exchange.leads() : launcher.task == 0;
  if (is_first && !parting.complaint.empty())
    remark((parting.rank > 0 ? fmt::format("rank {}: ", parting.rank) : "") + parting.complaint);
  return parting;
}

}  // namespace
}  // namespace retronim

int main(int argc, char** argv) {
  using namespace retronim;
  const std::vector<std::string> words(argv + 1, argv + argc);
  const Launcher launcher = Launcher::from_environment();
  if (words.empty() || (words[0] != "--version" && !asks_for_help(words[0])))
    exit_with(run_as_rank(words, launcher));
  exit_with(attempt([&] {
    if (launcher.task == 0) print(asks_for_help(words[0]) ? kHelp : version_line("retronim-mpi"));
    return Exit::Done;
  }));
}
