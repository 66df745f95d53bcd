// Runs a program as a child process: gnuplot, or this one again.
#pragma once

#include <string>
#include <vector>

#include "solver/support/function_ref.hpp"

namespace retronim {

struct ChildResult {
  int status = 0;  // the exit code, or minus the signal that ended it
  std::string output;
  std::string errors;
};

inline constexpr int kCannotRun = 127;  // the status if there is no such program

// `words` start with the program, which is looked for on the PATH. `signal_to_send` is asked
// several times a second, and gives 0 for none. Each is sent once.
ChildResult run_child(const std::vector<std::string>& words, std::string_view input,
                      FunctionRef<int()> signal_to_send);

std::string program_path();

}  // namespace retronim
