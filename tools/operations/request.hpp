// What the requests of all operations are made of.
//
// An operation prints nothing, and fails by throwing an Error. It keeps nothing between calls, so
// several threads may call at once, each inside its own with_threads().
#pragma once

#include <variant>

#include "solver/games/game.hpp"
#include "solver/study/formula.hpp"
#include "solver/study/table.hpp"
#include "solver/support/job.hpp"
#include "tools/operations/json.hpp"

namespace retronim {

struct Quotient;
namespace proof {
struct Proof;
}

// What an operation is allowed, and how it reports while it runs.
struct Context {
  Job job;
  CheckpointPolicy checkpoints;
};

struct Output {
  std::string path;     // empty for none
  bool force = false;   // replace a file that is there
  bool extend = false;  // continue the one-heap table that is there
};

using TextSink = FunctionRef<void(std::string_view)>;

// A game of the catalogue, or a rule file with the names and values of its parameters.
using Settings = std::vector<std::pair<std::string, std::string>>;
std::shared_ptr<const Game> load_game(std::string_view typed, const Settings& settings,
                                      const Job& job);

// Those of the settings that the game reads. load_game() refuses any others.
Settings settings_for(std::string_view typed, Settings settings);

// A formula, or @FILE. `subject` starts its messages.
FormulaText load_formula(std::string_view subject, const std::string& typed);

// Throws a FileError that names the right command, if the path is a game or a sweep.
void check_table_path(const std::string& path);

// Whether the path names an HDF5 file.
bool is_stored_file(const std::string& path);

// What a file can hold.
using Solution = std::variant<std::shared_ptr<const Table>, std::shared_ptr<const Quotient>,
                              std::shared_ptr<const proof::Proof>>;
Solution open_file(const std::string& path, const Job& job);
Solution open_table_or_proof(const std::string& path, const Job& job);
std::shared_ptr<const Table> open_table(const std::string& path, const Job& job);

// Remarks if the name promises something other than `content`: "HDF5", "CSV" and so on.
void remark_on_ending(const std::string& path, std::string_view content, const Job& job);

// Where the output leads, for what is quickly made again from `source`. It replaces a file unasked
// if `is_own_kind` knows its first bytes, any other only by force, and `source` never.
std::string derived_output_path(const Output& output, const std::string& source,
                                FunctionRef<bool(std::string_view)> is_own_kind);

}  // namespace retronim
