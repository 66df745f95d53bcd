// A LuaJIT state for code that a user, or a user's colleague, wrote.
//
// Such code sees only the names in prelude.lua: no files, processes, native code or bytecode. Its
// memory is capped, and a watchdog cuts off a call that runs too long. A state serves one thread at
// a time.
#pragma once

#include <exception>
#include <functional>
#include <span>
#include <string>

#include "solver/lua/watchdog.hpp"

struct lua_State;

namespace retronim::lua {

inline constexpr u64 kMemoryLimit = u64{256} << 20;

class Sandbox {
 public:
  // `whereabouts` describes the call in progress, for messages: "pass.lua: at position 1,2".
  // Once `should_stop` says yes, a call that takes long ends by throwing Stopped.
  Sandbox(std::function<std::string()> whereabouts, std::function<bool()> should_stop);
  ~Sandbox();

  // Runs our own `driver` code. It gets the prelude's table, then `memory` as a pointer, then the
  // texts. It returns the functions for call(), and last a text, which this returns.
  std::string start(std::string_view driver, void* memory, std::span<const std::string> texts);

  // Calls one of those functions, from 1. A Lua error becomes a UsageError.
  void call(int function);

 private:
  static void* allocate(void* self, void* block, size_t old_size, size_t size);
  void run(int arguments, int results);

  std::function<std::string()> whereabouts_;
  lua_State* state_;
  void* (*allocator_)(void*, void*, size_t, size_t) = nullptr;
  void* allocator_data_ = nullptr;
  i64 allocated_ = 0;
  Watched watched_;
  std::exception_ptr cut_off_;  // once a call has been, the state is beyond use
};

}  // namespace retronim::lua
