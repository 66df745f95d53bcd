// Runs a program as a child process.
#pragma once

#include <string>
#include <vector>

namespace retronim {

struct ChildResult {
  int status = 0;  // the exit code, or minus the signal that ended it
  std::string output;
  std::string errors;
};

inline constexpr int kCannotRun = 127;  // the status if there is no such program

// `words` start with the program, which is looked for on the PATH.
ChildResult run_child(std::vector<std::string> words, std::string_view input);

// gnuplot and Graphviz pass over a write that fails. This throws a FileError unless the bytes end
// as a png, svg, pdf or tex does.
std::string whole_picture(std::string bytes, std::string_view format);

}  // namespace retronim
