// A LuaJIT state for code that a user, or a user's colleague, wrote.
//
// Such code sees only the names in prelude.cpp: no files, processes, native code or bytecode. Its
// memory is capped, and a watchdog ends the process if one call runs too long. (LuaJIT cannot be
// interrupted inside compiled code.) A state serves one thread at a time.
#pragma once

#include <atomic>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "solver/support/integers.hpp"
#include "solver/support/parallel.hpp"

struct lua_State;

namespace retronim::lua {

inline constexpr u64 kMemoryLimit = u64{256} << 20;
inline constexpr unsigned kSecondsPerCall = 10;

// What the watchdog calls, with a message, on its own thread. It must end the process.
void on_endless_call(void (*handler)(const std::string& message));

class Sandbox {
 public:
  // `whereabouts` describes the call in progress, for messages: "pass.lua: at position 1,2".
  explicit Sandbox(std::function<std::string()> whereabouts);
  ~Sandbox();

  // Runs our own `driver` code. It gets the prelude's table, then `memory` as a pointer, then the
  // texts. It returns the functions for call(), and last a text, which this returns.
  std::string start(std::string_view driver, void* memory, std::span<const std::string> texts);

  // Calls one of those functions, from 1. A Lua error becomes a UsageError.
  void call(int function);

  // For the watchdog.
  u64 calls() const { return calls_.load(std::memory_order_relaxed); }  // odd during a call
  std::string whereabouts() const { return whereabouts_(); }

 private:
  static void* allocate(void* self, void* block, size_t old_size, size_t size);
  void run(int arguments, int results);

  std::function<std::string()> whereabouts_;
  lua_State* state_;
  void* (*allocator_)(void*, void*, size_t, size_t) = nullptr;
  void* allocator_data_ = nullptr;
  i64 allocated_ = 0;
  std::atomic<u64> calls_ = 0;
};

// The source of what is common to all drivers.
extern const std::string_view kPrelude;

// One T for each thread that asks, made on first use.
template <class T>
class PerThread {
 public:
  template <class... Args>
  T& local(const Args&... args) const {
    std::unique_ptr<T>& slot = slots_[thread_number()];
    if (!slot) slot = std::make_unique<T>(args...);
    return *slot;
  }

 private:
  mutable std::vector<std::unique_ptr<T>> slots_{kMaxThreads};
};

}  // namespace retronim::lua
