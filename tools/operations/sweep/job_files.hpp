// The files that a sweep's job reads. Their versions belong to its key.
#pragma once

#include <string>
#include <vector>

#include "solver/support/function_ref.hpp"

namespace retronim {

// The files that a word of a command names: rules, amounts, a formula, an automaton, published data
// or a table. `before` is the word before it.
struct NamedFile {
  std::string path;
  bool is_needed = true;  // if not, only the job fails without it, and not the whole sweep
};
std::vector<NamedFile> files_named(std::string_view word, std::string_view before,
                                   FunctionRef<bool(const std::string&)> is_table);

// A hash of the content. An HDF5 file stands for itself by its size and its attributes, which have
// the game and the digest, so its values are not read. It is "" for a missing file that is not
// needed.
std::string version_of(const NamedFile& file);

}  // namespace retronim
