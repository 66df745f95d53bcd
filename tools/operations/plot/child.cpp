#include "tools/operations/plot/child.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <system_error>

#include "solver/support/errors.hpp"
#include "solver/support/format.hpp"
#include "solver/support/text.hpp"
#include "storage/io/file.hpp"

namespace retronim {
namespace {

// Unlike a pipe it never fills, so nobody has to read while the child writes.
struct MemoryFile {
  int descriptor = memfd_create("stream", MFD_CLOEXEC);

  MemoryFile() {
    if (descriptor < 0) throw std::system_error(errno, std::generic_category(), "memfd");
  }
  MemoryFile(const MemoryFile&) = delete;
  ~MemoryFile() { close(descriptor); }

  std::string path() const { return fmt::format("/proc/self/fd/{}", descriptor); }
  std::string text() const { return read_whole_file(path()); }
};

}  // namespace

ChildResult run_child(std::vector<std::string> words, std::string_view input) {
  const std::array<MemoryFile, 3> streams;
  File(streams[0].path(), O_WRONLY, "the input of " + words[0]).write_at(0, bytes_of(input));
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  for (size_t i = 0; i < streams.size(); ++i)
    posix_spawn_file_actions_adddup2(&actions, streams[i].descriptor, static_cast<int>(i));
  std::vector<char*> argv;
  for (std::string& word : words) argv.push_back(word.data());
  argv.push_back(nullptr);
  pid_t child = 0;
  const int failure = posix_spawnp(&child, argv[0], &actions, nullptr, argv.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  if (failure != 0) return {kCannotRun};
  int status = 0;
  while (waitpid(child, &status, 0) < 0 && errno == EINTR) {
  }
  return {WIFEXITED(status) ? WEXITSTATUS(status) : -WTERMSIG(status), streams[1].text(),
          streams[2].text()};
}

std::string whole_picture(std::string bytes, std::string_view format) {
  const std::string_view ending = format == "png"   ? "IEND\xAE\x42\x60\x82"
                                  : format == "svg" ? "</svg>"
                                  : format == "pdf" ? "%%EOF"
                                                    : "\\endgroup";
  if (!trim(bytes).ends_with(ending))
    throw FileError("the picture was cut short, as by a full disk or a limit on the size of files");
  return bytes;
}

}  // namespace retronim
