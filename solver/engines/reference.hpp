// The reference solver: slow, plain, and the oracle for every fast engine. It searches depth
// first, and if it meets a cycle it works back from the end.
//
// Contract: Game::options and Space::rank, and nothing else.
#pragma once

#include "solver/engines/offer.hpp"
#include "solver/values/definition.hpp"

namespace retronim {

// It works only when it is named.
inline constexpr std::string_view kReference = "reference";

std::unique_ptr<Engine> make_reference_engine(const Problem& problem, const Task& task);

// The value of every position, in index order. With cycles, it has Grundy values only if they are
// wanted.
std::vector<Value> solve_plainly(const Problem& problem, const std::optional<Columns>& wanted = {});

Offers offer_reference(const Problem& problem, const Shape& shape, const Task& task);

}  // namespace retronim
