// A user's formula over positions, evaluated for many at once. docs/conjectures.md gives the
// language.
#pragma once

#include "solver/games/game.hpp"
#include "solver/support/job.hpp"
#include "solver/support/parallel.hpp"
#include "solver/values/definition.hpp"

namespace retronim {

struct FormulaText {
  std::string subject;  // starts each message: "--p"
  std::string source;
  bool is_chunk = false;  // statements that return the value, and not one expression
  std::string preamble;   // statements of our own that run before it
};

// A table whose positions a formula can look up, as in at(b, a).grundy.
struct Lookup {
  // Gives nothing for a position outside. Each thread has its own.
  using Finder = std::function<std::optional<Value>(PositionView)>;

  std::string name;
  Columns columns;
  std::optional<u64> entries;  // of a position, unless that varies
  std::function<Finder()> new_finder;
};

class Formula {
 public:
  enum class Kind : u8 { Truth, Number };

  static constexpr double kNone = -1;       // for nil
  static constexpr double kSkipped = -0.5;  // a look-up fell outside

  // `visible` are the columns that it may mention. Throws a UsageError if it is wrong.
  Formula(FormulaText text, Kind kind, const Problem& problem, const Columns& visible,
          const Job& job, std::vector<Lookup> lookups = {});
  ~Formula();

  // Gives 0 or 1 for a truth, else the number, for each of the block's positions with these
  // ascending offsets. May be called from several threads at once.
  std::vector<double> evaluate(const Block& block, std::span<const u32> offsets) const;

  // Whether it is true only at P-positions, as is plain from its form.
  bool keeps_only_p() const { return keeps_only_p_; }

  bool mentions(std::string_view name) const { return std::ranges::count(mentioned_, name) > 0; }

  // How often it has given kSkipped.
  u64 skipped() const { return skipped_; }

 private:
  class Evaluator;

  void choose_inputs(const Columns& visible);
  void compute_one_heap(const Job& job);

  FormulaText text_;
  Kind kind_;
  Problem problem_;
  std::string guarded_;
  std::vector<std::string> mentioned_;
  bool declares_ = false;
  bool keeps_only_p_ = false;
  std::vector<std::string> coordinates_;  // the names of the leading entries that it needs
  std::vector<std::string> others_;       // of total, outcome, grundy, remoteness and pos
  std::vector<u32> one_heap_;
  std::vector<Lookup> lookups_;  // those that it mentions
  mutable std::atomic<u64> skipped_ = 0;
  std::function<bool()> should_stop_;
  Pool<Evaluator> evaluators_;
};

}  // namespace retronim
