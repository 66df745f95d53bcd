// Keeps signals and progress alive during work that has no steps.
#pragma once

#include "solver/games/game.hpp"
#include "solver/support/job.hpp"

namespace retronim {

// Runs work that should be short, but whose length nobody can promise. If it drags on, `report` is
// called now and then. If a pause is wanted, and the work neither ends soon nor pauses itself, it
// is given up. Its state is then not fit to save, so the last checkpoint stands.
void supervise(const Job& job, FunctionRef<void()> report, FunctionRef<void(const Job&)> work);

// Runs Structure::check_space so.
void check_claims(const Problem& problem, const Job& job);

}  // namespace retronim
