#include "solver/lua/sandbox.hpp"

#include <chrono>
#include <cstdlib>
#include <map>
#include <thread>

#include <lua.hpp>

#include "solver/support/errors.hpp"
#include "solver/support/text.hpp"

namespace retronim::lua {
namespace {

// It counts its own ticks, not the clock's, so a process that was suspended is not taken for stuck.
class Watchdog {
 public:
  static Watchdog& instance() {
    static auto* const watchdog = new Watchdog();  // its thread runs until the process ends
    return *watchdog;
  }

  std::atomic<void (*)(const std::string&)> handler = +[](const std::string&) { std::abort(); };

  void watch(const Sandbox* sandbox) {
    const std::scoped_lock lock(mutex_);
    watched_[sandbox] = {};
    if (!std::exchange(started_, true)) std::thread([this] { run(); }).detach();
  }

  void forget(const Sandbox* sandbox) {
    const std::scoped_lock lock(mutex_);
    watched_.erase(sandbox);
  }

 private:
  static constexpr unsigned kTicksPerSecond = 4;

  struct Seen {
    u64 calls = 0;
    unsigned ticks = 0;
  };

  [[noreturn]] void run() {
    for (;;) {
      std::this_thread::sleep_for(std::chrono::milliseconds(1000 / kTicksPerSecond));
      const std::scoped_lock lock(mutex_);
      for (auto& [sandbox, seen] : watched_) {
        const u64 calls = sandbox->calls();
        seen = {calls, calls == seen.calls && calls % 2 == 1 ? seen.ticks + 1 : 0};
        if (seen.ticks < kSecondsPerCall * kTicksPerSecond) continue;
        handler.load()(
            fmt::format("{}: no answer in {} s, which is the limit; is there an endless loop?",
                        sandbox->whereabouts(), kSecondsPerCall));
      }
    }
  }

  std::mutex mutex_;
  std::map<const Sandbox*, Seen> watched_;
  bool started_ = false;
};

}  // namespace

void on_endless_call(void (*handler)(const std::string& message)) {
  Watchdog::instance().handler = handler;
}

Sandbox::Sandbox(std::function<std::string()> whereabouts)
    : whereabouts_(std::move(whereabouts)), state_(luaL_newstate()) {
  if (state_ == nullptr) throw std::bad_alloc();
  luaL_openlibs(state_);
  allocator_ = lua_getallocf(state_, &allocator_data_);
  lua_setallocf(state_, allocate, this);
  Watchdog::instance().watch(this);
}

Sandbox::~Sandbox() {
  Watchdog::instance().forget(this);
  lua_setallocf(state_, allocator_, allocator_data_);
  lua_close(state_);
}

void* Sandbox::allocate(void* self, void* block, size_t old_size, size_t size) {
  auto& sandbox = *static_cast<Sandbox*>(self);
  const i64 growth = static_cast<i64>(size) - static_cast<i64>(old_size);
  if (growth > 0 && sandbox.allocated_ + growth > static_cast<i64>(kMemoryLimit)) return nullptr;
  sandbox.allocated_ += growth;
  return sandbox.allocator_(sandbox.allocator_data_, block, old_size, size);
}

void Sandbox::run(int arguments, int results) {
  calls_.store(calls() + 1, std::memory_order_relaxed);
  const int status = lua_pcall(state_, arguments, results, 0);
  calls_.store(calls() + 1, std::memory_order_relaxed);
  if (status == 0) return;
  const bool is_text = lua_type(state_, -1) == LUA_TSTRING;
  std::string message = is_text ? lua_tostring(state_, -1) : "an error without a message";
  lua_pop(state_, 1);
  if (status == LUA_ERRMEM)
    message =
        fmt::format("it needs over {} of memory, which is the limit", format_bytes(kMemoryLimit));
  // Lua names the user's code "line", so that its messages read "line:3: ..".
  if (message.starts_with("line:")) message[4] = ' ';
  throw UsageError("{}: {}", whereabouts_(), one_line(message, 400));
}

std::string Sandbox::start(std::string_view driver, void* memory,
                           std::span<const std::string> texts) {
  for (const std::string_view source : {driver, kPrelude}) {
    if (luaL_loadbuffer(state_, source.data(), source.size(), "=retronim") != 0) {
      throw std::logic_error(lua_tostring(state_, -1));
    }
  }
  run(0, 1);
  lua_pushlightuserdata(state_, memory);
  lua_checkstack(state_, static_cast<int>(texts.size()));
  for (const std::string& text : texts) lua_pushlstring(state_, text.data(), text.size());
  run(2 + static_cast<int>(texts.size()), LUA_MULTRET);
  std::string result = lua_tostring(state_, -1);
  lua_pop(state_, 1);
  return result;
}

void Sandbox::call(int function) {
  lua_pushvalue(state_, function);
  run(0, 0);
}

}  // namespace retronim::lua
