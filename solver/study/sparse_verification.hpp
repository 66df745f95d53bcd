// The parts of `verify` that are a sparse table's own. Each costs what the P-positions do.
#pragma once

#include "solver/study/verification.hpp"

namespace retronim {

// What the list really adds up to.
Summary survey_list(const Table& table, const Job& job);

// Solves it again, and where no theorem applies holds a sample against the definition.
void check_list_by_solving(const Table& table, const Job& job, Verification& result);

}  // namespace retronim
