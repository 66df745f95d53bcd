// Runs this program again as a child process. A sweep does so for jobs that run Lua, since an
// endless loop there can be ended only with its process.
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

// `signal_to_send` is asked several times a second, and gives 0 for none. Each is sent once.
ChildResult run_child(const std::vector<std::string>& words, FunctionRef<int()> signal_to_send);

std::string program_path();

}  // namespace retronim
