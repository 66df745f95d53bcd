// Which engine solves a job. Every engine makes its offer, and the quickest that fits the memory
// wins.
#pragma once

#include "solver/engines/offer.hpp"

namespace retronim {

// All that there are.
std::vector<std::string> engine_names();

struct Forecast {
  std::string engine;
  double seconds = 0;  // of one core
  u64 memory = 0;
};

class Choice {
 public:
  // Throws a UsageError if the task has no meaning, or if no engine offers. The problem and the
  // task must outlive the choice, and the problem's game and space any engine.
  Choice(const Problem& problem, const Task& task);
  Choice(const Choice&) = delete;

  using Filter = FunctionRef<bool(const Engine&)>;
  static constexpr auto kAny = [](const Engine&) { return true; };

  // The quickest engine that fits the memory, or if none does, the one that needs the least.
  // With a `name`, only that engine counts. It is null if the filter lets none pass. Throws a
  // UsageError with the reason if none can do the job.
  std::unique_ptr<Engine> take(std::string_view name = {}, Filter is_wanted = kAny) const {
    return best(name, is_wanted).engine;
  }

  // One for each engine that can do the job, the quickest first.
  std::vector<Forecast> forecasts() const;

  const Shape& shape() const { return shape_; }

 private:
  struct NamedOffer : Offer {
    std::string_view engine;
  };
  struct Taken {
    std::unique_ptr<Engine> engine;
    double seconds = 0;
  };

  Taken best(std::string_view name, Filter is_wanted) const;
  [[noreturn]] void refuse(std::string_view name) const;
  std::vector<std::string> offering() const;

  const Problem& problem_;
  const Task& task_;
  Shape shape_;
  std::vector<NamedOffer> offers_;  // the quickest first
};

// The quickest of the others, for a job in which the rows engine has thrown LeadsAhead.
std::unique_ptr<Engine> engine_after_rows(const Problem& problem, const Task& task);

}  // namespace retronim
