// Solves every position of a space, checks the theory, and writes the table.
#pragma once

#include "solver/engines/choose.hpp"
#include "tools/operations/request.hpp"

namespace retronim {

struct SolveRequest {
  std::shared_ptr<const Game> game;
  SpaceRequest space;
  Play play = Play::Normal;
  std::optional<u64> blocks;      // as in Ending
  std::optional<Columns> values;  // by default Grundy values, or remoteness if there are cycles
  Output output;
  std::string engine;  // empty for the quickest

  // If set, all its ranks make the same call, with the same memory and threads. Only the result of
  // rank 0 is whole.
  Exchange* ranks = nullptr;
};

// What it would take. Sizes are in bytes.
struct SolvePlan {
  Problem problem;
  std::string engine;
  u64 memory = 0;
  std::string memory_caveat;     // empty if that is an upper bound
  u64 disk = 0;                  // if nothing compresses
  std::optional<u64> free_disk;  // where the table would go
  std::optional<u64> ranks;      // each of which needs that memory
  std::vector<Forecast> offers;  // each with the memory of the whole job
  std::optional<bool> fits;      // unknown if that depends on how well it compresses
};

struct SolveResult {
  Problem problem;
  Summary summary;
  std::string engine;
  double seconds = 0;
  u64 resumed_positions = 0;
  std::optional<u64> ranks;
  u64 bytes_sent = 0;  // by all of them
};

// For a game on lists, that takes finding all that play reaches.
SolvePlan plan(const SolveRequest& request, const Job& job);
SolveResult solve(const SolveRequest& request, const Context& context);

void to_json(Json& out, const SolvePlan& plan);
void to_json(Json& out, const SolveResult& result);

}  // namespace retronim
