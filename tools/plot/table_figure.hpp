// Pictures of tables. One that has more positions than a picture has room for is cut into cells,
// and every position counts toward its cell: nothing is sampled.
#pragma once

#include "solver/support/job.hpp"
#include "storage/table.hpp"
#include "tools/plot/figure.hpp"

namespace retronim {

// Only boxes show a column other than the outcomes.
Figure table_figure(const Table& table, Column column, const View& view, const Job& job);

}  // namespace retronim
