#include "tools/options.hpp"

#include "solver/support/errors.hpp"
#include "solver/support/text.hpp"

namespace retronim {

Column parse_column(std::string_view word, std::string_view option) {
  const std::string typed = lower_case(trim(word));
  std::vector<std::string> names;
  for (const Column column : kColumns) {
    if (name_of(column) == typed) return column;
    names.emplace_back(name_of(column));
  }
  throw UsageError("{}: {} is not one of {}{}", option, quote(word), join(names, ", "),
                   suggestion(typed, names));
}

Columns parse_columns(std::string_view list) {
  Columns columns{.outcome = true};
  for (const std::string_view word : split(list, ','))
    columns[parse_column(word, "--values")] = true;
  return columns;
}

}  // namespace retronim
