// The folder of a sweep: its command, the ranges that it has been run on, journals and tables.
// Files appear in one step, so shards can share the folder without locks.
#pragma once

#include <map>
#include <string>
#include <vector>

namespace retronim {

// A family of jobs, as the user gave it.
struct SweepPlan {
  struct Variable {
    std::string name;
    std::vector<std::string> items;  // words, numbers and ranges
  };

  std::vector<std::string> command;
  std::vector<Variable> variables;
  std::string where;

  // The version of each file that a job reads, and the text of `where` if that is a file.
  std::map<std::string, std::string> files;
};

// Makes the folder if need be, and records the plan. Throws a UsageError if the folder was made for
// another command.
void record_plan(const std::string& folder, const SweepPlan& plan);

// All that have been recorded, the latest first. Throws a FileError if it is no sweep's folder.
std::vector<SweepPlan> recorded_plans(const std::string& folder);

}  // namespace retronim
