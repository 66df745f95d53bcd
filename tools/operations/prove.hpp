// A theorem for all sizes: finds an automaton for the P-positions, or takes the user's, and proves
// it.
#pragma once

#include "solver/proof/search.hpp"
#include "tools/operations/request.hpp"

namespace retronim {

struct ProveRequest {
  std::shared_ptr<const Game> game;
  std::optional<u64> heaps;
  Play play = Play::Normal;
  std::optional<u64> grundy;
  std::optional<std::string> numeration;
  std::optional<std::string> condition;  // or @FILE
  std::optional<std::string> up_to;
  std::optional<std::string> guess;  // the path of an automaton in Walnut's format
  std::optional<u64> max_states;
  std::optional<double> seconds;
  Output output;
  std::function<void(const proof::Growth&)> on_guess = [](const proof::Growth&) {};
};

struct ProveResult : proof::SearchResult {
  std::optional<std::string> digest;  // if it is proved

  // Of a guess: the coordinates that its tracks were taken for, in each order that was tried.
  std::vector<std::vector<std::string>> tracks;
};

ProveResult prove(const ProveRequest& request, const Job& job);

// What a stored proof says of itself.
ProveResult describe_proof(proof::Proof stored);

void to_json(Json& out, const ProveResult& result);

}  // namespace retronim
