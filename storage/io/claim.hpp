// Stands in for a lock where the file system has none, as on some Lustre mounts: a symbolic link,
// which only one process can make, whose target names that process.
#pragma once

#include <optional>
#include <string>

namespace retronim {

// "host:1234"
std::string this_process();

// Whether that process is known to have ended, which can be told only on its own host.
bool has_ended(const std::string& process);

class Reservation {
 public:
  // Nothing if a process that may be alive has it. Throws a FileError if it cannot be made.
  static std::optional<Reservation> make(const std::string& path);

  Reservation(Reservation&& other) noexcept : path_(std::move(other.path_)) { other.path_.clear(); }
  ~Reservation();

 private:
  explicit Reservation(std::string path) : path_(std::move(path)) {}

  std::string path_;
};

}  // namespace retronim
