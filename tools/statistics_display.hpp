// The statistics of a table, for people and as JSON.
#pragma once

#include "storage/statistics.hpp"
#include "tools/json.hpp"

namespace retronim {

std::string statistics_text(const Table& table, const Statistics& found);
JsonObject statistics_json(const Table& table, const Statistics& found);

}  // namespace retronim
