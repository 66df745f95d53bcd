// Pictures of tables. One that has more positions than a picture has room for is cut into cells,
// and every position counts toward its cell: nothing is sampled.
#pragma once

#include "solver/study/formula.hpp"
#include "solver/study/table.hpp"
#include "tools/operations/plot/figure.hpp"

namespace retronim {

// Only boxes show a column other than the outcomes. Unless `where` is null, the positions that it
// keeps are drawn as the P-positions would be.
Figure table_figure(const Table& given, std::optional<Column> values, const Formula* where,
                    const View& view, const Job& job);

}  // namespace retronim
