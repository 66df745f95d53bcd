// Checks a quotient against the rules of its game, by means that share nothing with the solver.
#pragma once

#include "solver/misere/quotient.hpp"

namespace retronim {

// What is wrong with it. Nothing is, just if it gives the outcome of every sum that it claims to,
// no two of its elements play alike, and its growth and period are as it says.
std::vector<std::string> check_quotient(const Quotient& quotient, const Job& job);

}  // namespace retronim
