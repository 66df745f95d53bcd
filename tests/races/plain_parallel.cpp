// The functions of solver/support/parallel.hpp on std::thread, since ThreadSanitizer cannot see the
// synchronisation inside a packaged oneTBB. Neighbouring tasks always go to different threads, and
// nothing orders them but what the contracts promise. So a race shows even on one core.
#include <exception>
#include <thread>
#include <utility>

#include "solver/support/parallel.hpp"

namespace retronim {
namespace {

// In one loop. Threads are slow to start under the sanitizer, and a race needs only two.
constexpr u64 kMostStarted = 3;

thread_local unsigned own_count = 2;
thread_local unsigned own_number = 0;

}  // namespace

unsigned available_threads() { return 2; }
unsigned thread_count() { return own_count; }
unsigned thread_number() { return own_number; }
void isolated(FunctionRef<void()> work) { work(); }

void with_threads(unsigned threads, FunctionRef<void()> work) {
  struct Restore {
    unsigned outer;
    ~Restore() { own_count = outer; }
  } const restore{std::exchange(own_count, threads)};
  work();
}

// Each thread takes its tasks in order.
void parallel_for(u64 count, FunctionRef<void(u64)> work) {
  const u64 shares = std::clamp<u64>(count, 1, std::min<u64>(own_count, kMostStarted));
  std::vector<std::exception_ptr> failures(shares);
  const auto take = [&](u64 share) {
    try {
      for (u64 i = share; i < count; i += shares) work(i);
    } catch (...) {
      failures[share] = std::current_exception();
    }
  };
  std::vector<std::jthread> others;
  others.reserve(shares - 1);
  for (unsigned share = 1; share < shares; ++share) {
    others.emplace_back([&take, share, threads = own_count, first = own_number] {
      own_count = threads;
      own_number = (first + share) % threads;
      take(share);
    });
  }
  take(0);
  others.clear();
  for (const std::exception_ptr& failure : failures) {
    if (failure) std::rethrow_exception(failure);
  }
}

void wavefront(std::span<const u64> grid, FunctionRef<void(u64)> work) {
  u64 cells = 1;
  for (const u64 extent : grid) cells *= extent;
  std::vector<std::atomic<bool>> done(cells);
  std::atomic<bool> failed = false;
  parallel_for(cells, [&](u64 cell) {
    u64 stride = cells;
    for (const u64 extent : grid) {
      stride /= extent;
      while (cell / stride % extent > 0 && !done[cell - stride]) {
        if (failed) return;
        std::this_thread::yield();
      }
    }
    try {
      work(cell);
    } catch (...) {
      failed = true;
      throw;
    }
    done[cell] = true;
  });
}

void pipeline(u64 slots, FunctionRef<bool(u64)> begin, FunctionRef<void(u64)> work,
              FunctionRef<void(u64)> end) {
  for (u64 begun = slots; begun == slots;) {
    for (begun = 0; begun < slots && begin(begun);) ++begun;
    parallel_for(begun, work);
    for (u64 slot = 0; slot < begun; ++slot) end(slot);
  }
}

}  // namespace retronim
