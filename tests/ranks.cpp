#include "ranks.hpp"

#include <list>
#include <thread>

#include "solver/ranks/subdomains.hpp"
#include "solver/support/parallel.hpp"

namespace retronim {
namespace {

class ThreadExchange : public Exchange {
 public:
  ThreadExchange(u64 rank, u64 ranks, std::deque<ThreadExchange>& all)
      : Exchange(rank, ranks), all_(all) {}

 private:
  void transmit(u64 to, Words words) override { all_[to].deliver(rank(), std::move(words)); }

  std::deque<ThreadExchange>& all_;
};

// Of the values that this rank can read.
void check_step(const Engine& engine, const Solved& step, Index from, const Task& task,
                const std::vector<Value>& expected) {
  if (from >= step.end) return;
  const Subdomains* subdomains = engine.subdomains();
  const Share own =
      subdomains != nullptr ? subdomains->share(task.exchange->rank()) : Share{1, 0, 1};
  own.for_each_run(saturating_sub(from, task.overlap), step.end, [&](Index first, u64 count) {
    const std::string difference = compare_values(step.read, first, count, task.columns, expected);
    if (!difference.empty()) throw Error("{}", difference);
  });
}

}  // namespace

std::string on_ranks(u64 ranks, unsigned threads, FunctionRef<void(Exchange&)> work) {
  std::deque<ThreadExchange> exchanges;
  for (u64 rank = 0; rank < ranks; ++rank) exchanges.emplace_back(rank, ranks, exchanges);
  std::string complaint;
  std::list<std::jthread> running;
  for (ThreadExchange& exchange : exchanges) {
    running.emplace_back([&] {
      Parting own;
      try {
        with_threads(threads, [&] { work(exchange); });
      } catch (const Stopped&) {
        own.status = 1;
      } catch (const std::exception& error) {
        own = {1, error.what()};
      }
      const Parting all = exchange.part(own);
      if (exchange.leads()) complaint = all.complaint;
    });
  }
  running.clear();
  return complaint;
}

std::string first_difference_on_ranks(DividedEngineMaker make, const Task& task,
                                      const std::vector<Value>& expected, Random& random) {
  std::optional<Message> saved;
  std::string history = "on";
  for (Index checked = 0; checked < expected.size();) {
    const auto ranks = random.pick<u64>({1, 2, 2, 3, 4, 7});
    const auto steps = random.pick<u64>({1, 3, 20, kHuge});
    history += fmt::format(" {} ranks from {},", ranks, checked);
    Message saving;
    Index reached = 0;
    const std::string difference =
        on_ranks(ranks, random.pick({1U, 1U, 3U}), [&](Exchange& exchange) {
          Task own = task;
          own.exchange = &exchange;
          const auto engine = make(own);
          engine->start();
          if (Message empty{Words()}; saved) engine->checkpoint(exchange.leads() ? *saved : empty);

          // A step must stay readable while the next is taken.
          Index from = checked;
          Solved step = engine->advance(Job());
          for (u64 i = 1; i < steps && step.end < expected.size(); ++i) {
            Solved next = engine->advance(Job());
            check_step(*engine, step, from, own, expected);
            from = std::max(from, step.end);
            step = std::move(next);
          }
          check_step(*engine, step, from, own, expected);
          if (Message unused; step.end < expected.size())
            engine->checkpoint(exchange.leads() ? saving : unused);
          if (exchange.leads()) reached = std::max(from, step.end);
        });
    if (!difference.empty()) return history + " " + difference;
    checked = reached;
    saved = std::move(saving).turned();
  }
  return "";
}

}  // namespace retronim
