// The misère genus of single heaps, and of sums.
#pragma once

#include "tools/operations/request.hpp"

namespace retronim {

struct GenusRequest {
  std::shared_ptr<const Game> game;
  u64 max = 0;
};

struct HeapGenus {
  u64 heap = 0;
  u64 grundy = 0;
  std::vector<u64> exponents;
};

// `found` gets the heaps 0..max in turn.
void find_genus(const GenusRequest& request, const Context& context,
                FunctionRef<void(const HeapGenus&)> found);

struct SumGenus {
  Position position;
  u64 grundy = 0;
  std::vector<u64> exponents;
};

// `found` gets the sums in turn.
void find_genus(const std::shared_ptr<const Game>& game, std::span<const Position> sums,
                const Job& job, FunctionRef<void(const SumGenus&)> found);

void to_json(Json& out, const SumGenus& genus);
void to_json(Json& out, const HeapGenus& genus);

// By hand, since the JSON library takes as long as a heap does.
std::string json_line(const HeapGenus& genus);

}  // namespace retronim
