#include "storage/io/claim.hpp"

#include <unistd.h>

#include <array>
#include <csignal>
#include <filesystem>

#include "solver/support/errors.hpp"
#include "solver/support/text.hpp"

namespace retronim {
namespace {

std::string this_host() {
  std::array<char, 256> name{};
  gethostname(name.data(), name.size() - 1);
  return name.data() + std::string(":");
}

}  // namespace

std::string this_process() { return this_host() + std::to_string(getpid()); }

bool has_ended(const std::string& process) {
  const std::string host = this_host();
  const auto number =
      process.starts_with(host) ? try_parse_number(process.substr(host.size())) : std::nullopt;
  return number > 0 && kill(static_cast<pid_t>(*number), 0) != 0 && errno == ESRCH;
}

std::optional<Reservation> Reservation::make(const std::string& path) {
  for (;;) {
    std::error_code error;
    std::filesystem::create_symlink(this_process(), path, error);
    if (!error) return Reservation(path);
    if (error != std::errc::file_exists)
      throw FileError("cannot lock {}: {}", quote(path), error.message());
    const std::string owner = std::filesystem::read_symlink(path, error);
    if (error == std::errc::no_such_file_or_directory) continue;
    if (!has_ended(owner)) return std::nullopt;

    // Only one may remove it, or the second would remove the new claim of the first.
    const auto turn = make(path + ".stale");
    if (!turn) return std::nullopt;
    if (std::filesystem::read_symlink(path, error) == owner && unlink(path.c_str()) != 0)
      return std::nullopt;
  }
}

Reservation::~Reservation() {
  if (!path_.empty()) unlink(path_.c_str());
}

}  // namespace retronim
