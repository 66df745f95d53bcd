// Tests a conjecture, another table or published data on every position of a table.
#pragma once

#include "solver/study/conjecture.hpp"
#include "tools/operations/scope.hpp"

namespace retronim {

struct CheckRequest {
  // A formula that gives a column's values; for outcomes, whether the position is P.
  struct Claim {
    Column column;
    std::string formula;
    std::optional<std::string> up_to;
  };

  // A formula that is true everywhere.
  struct Property {
    std::string formula;
  };

  struct Comparison {
    std::string path;                 // of a table, a b-file or a CSV
    std::optional<Columns> values;    // by default, all that both have
    bool transposed = false;          // a b-file's antidiagonals run the other way
    std::optional<std::string> term;  // a formula, whose values a b-file lists
  };

  std::shared_ptr<const Table> table;
  std::variant<Claim, Property, Comparison> test;
  ScopeRequest scope;
};

struct CheckResult : Findings {
  bool of_p = false;  // the claim was a formula for the P-positions

  // Of a comparison: the values, and the names of the values and columns that were left out.
  std::vector<std::string> compared;
  std::vector<std::string> ignored;

  // With a `term`, the first mismatches are here, and not in `smallest`.
  struct WrongTerm {
    i64 number;
    Position position;
    i64 value;
    std::string published;
  };
  std::vector<WrongTerm> wrong_terms;
};

CheckResult check(const CheckRequest& request, const Job& job);

void to_json(Json& out, const CheckResult& found);

}  // namespace retronim
