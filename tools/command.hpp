// What a command is. Each has one file under commands/, and a line in command.cpp.
#pragma once

#include <functional>

#include "storage/checkpoint.hpp"
#include "tools/arguments.hpp"

namespace retronim {

enum class Exit : u8 { Done = 0, CheckFailed = 1, Usage = 2, File = 3, Saved = 75 };

// A command's surroundings. It touches no global state, so several can run in one process.
struct Context {
  Job job;
  CheckpointPolicy checkpoints;
  bool json = false;
  std::function<void(std::string_view text)> print;  // results
  std::function<void(std::string_view line)> note;   // remarks, which --quiet drops
  std::function<void(std::string_view text)> label = [](std::string_view) {
  };  // beside the progress

  // From this call on, a signal makes checkpoints.interrupted() true and does not end the process.
  std::function<void()> catch_signals = [] {};
};

struct Command {
  std::string_view name;
  std::string_view operands;  // as in the usage line: "FILE [POSITION..]"
  std::string_view summary;
  std::string_view details;
  std::vector<Option> options;
  std::vector<std::string_view> examples;  // the words after the command's name
  Exit (*run)(const Arguments& arguments, Context& context);
  bool computes = true;  // takes --threads, --memory and --quiet

  // Its own options and the common ones.
  std::vector<Option> all_options() const;
};

std::span<const Command> commands();

// Throws a UsageError that names the nearest command.
const Command& find_command(std::string_view name);

}  // namespace retronim
