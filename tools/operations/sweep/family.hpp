// Turns a sweep's plan into its jobs, a batch at a time.
#pragma once

#include <algorithm>

#include "solver/study/formula.hpp"
#include "storage/io/journal.hpp"
#include "tools/operations/sweep/variables.hpp"

namespace retronim {

struct SweepJob {
  std::vector<std::string> values;  // of the variables
  std::vector<std::string> words;   // the command
  JobKey key;

  // Where it keeps its table, within the sweep's folder; empty if it makes none.
  std::string table() const {
    const bool makes_one = (words[0] == "solve" || words[0] == "quotient" || words[0] == "prove") &&
                           std::ranges::count(words, "--dry-run") == 0;
    return makes_one ? "tables/" + key.text() + ".h5" : "";
  }
};

class Family {
 public:
  // A new plan has its files read from the disk as they are met; a recorded one knows them.
  Family(SweepPlan plan, bool recorded);

  const SweepPlan& plan() const { return plan_; }
  u64 combinations() const { return variables_->size(); }

  // The variables that neither the command nor the filter mentions.
  std::vector<std::string> unused_variables() const;

  // Whether two jobs might have the same command.
  bool may_repeat() const;

  // Appends the jobs among the combinations from `next` on, some thousands, and moves `next` on.
  void expand(Index& next, std::vector<SweepJob>& jobs);

  void for_each(FunctionRef<void(const SweepJob&)> visit);

 private:
  // Text, then a variable or a formula unless it ends the word.
  struct Piece {
    std::string text;
    std::optional<size_t> variable;
    std::optional<size_t> formula;
  };

  std::vector<Piece> parse_word(const std::string& word, bool is_formula);
  std::unique_ptr<Formula> compile(FormulaText text, Formula::Kind kind) const;
  void identify(SweepJob& job);

  SweepPlan plan_;
  bool recorded_;
  std::shared_ptr<const Variables> variables_;
  std::unique_ptr<Formula> where_;
  std::vector<std::unique_ptr<Formula>> formulas_;
  std::vector<std::vector<Piece>> words_;
};

}  // namespace retronim
