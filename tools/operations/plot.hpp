// Draws a table, a sweep or a proof.
#pragma once

#include "tools/operations/plot/page.hpp"
#include "tools/operations/scope.hpp"

namespace retronim {

struct PlotRequest {
  std::string source;                 // a file, or the folder of a sweep
  Output output;                      // its ending gives the format
  std::optional<Column> values;       // of a table
  std::optional<std::string> result;  // of a sweep
  ScopeRequest scope;                 // of a table; `where` gives the positions to mark
  View view;
  Style style;
};

void plot(const PlotRequest& request, const Job& job);

}  // namespace retronim
