// Rereads every value of a table, and trusts nothing that the table says of itself.
#pragma once

#include "solver/support/job.hpp"
#include "storage/table.hpp"

namespace retronim {

// How the values are held against their options.
enum class VerifyMethod : u8 {
  Plain,    // by the definitions, visiting every move; shares nothing with the engines
  Resolve,  // by solving again and comparing, which implies the same by induction
};

struct VerifyPlan {
  VerifyMethod method;
  u64 moves;  // about how many the plain method visits
};

// The plain method if `insist_on_plain`, or if it is quick and the table fits in memory.
VerifyPlan plan_verification(const Table& table, const Job& job, bool insist_on_plain);

struct Verification {
  Summary found;                    // what the values really add up to
  std::vector<std::string> faults;  // where the table's attributes say otherwise
  Tally options;                    // values that disagree with their options

  bool ok() const {
    return faults.empty() && options.mismatches == 0 && found.theory.mismatches == 0;
  }
};

Verification verify_table(const Table& table, VerifyMethod method, const Job& job);

}  // namespace retronim
