#include "solver/lua/sandbox.hpp"

#include <lua.hpp>

#include "solver/lua/prelude.lua.hpp"
#include "solver/support/errors.hpp"
#include "solver/support/text.hpp"

namespace retronim::lua {

Sandbox::Sandbox(std::function<std::string()> whereabouts, std::function<bool()> should_stop)
    : whereabouts_(std::move(whereabouts)),
      state_(luaL_newstate()),
      watched_(std::move(should_stop)) {
  if (state_ == nullptr) throw std::bad_alloc();
  luaL_openlibs(state_);
  allocator_ = lua_getallocf(state_, &allocator_data_);
  lua_setallocf(state_, allocate, this);
}

Sandbox::~Sandbox() {
  if (cut_off_) return;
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
  int status = 0;
  if (!watched_.run([&] { status = lua_pcall(state_, arguments, results, 0); })) {
    cut_off_ = watched_.should_stop()
                   ? std::make_exception_ptr(Stopped("stopped before the work was done"))
                   : std::make_exception_ptr(UsageError(
                         "{}: no answer in {} s, which is the limit; is there an endless loop?",
                         whereabouts_(), kSecondsPerCall));
    std::rethrow_exception(cut_off_);
  }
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
  for (const std::string_view source : {driver, kPreludeLua}) {
    if (luaL_loadbuffer(state_, source.data(), source.size(), "=retronim") != 0) {
      throw std::logic_error(lua_tostring(state_, -1));
    }
  }
  run(0, 1);
  lua_pushlightuserdata(state_, memory);
  lua_checkstack(state_, static_cast<int>(texts.size()));
  for (const std::string& text : texts) lua_pushlstring(state_, text.data(), text.size());
  run(2 + static_cast<int>(texts.size()), LUA_MULTRET);
  size_t length = 0;
  const char* text = lua_tolstring(state_, -1, &length);
  std::string result(text, length);
  lua_pop(state_, 1);
  return result;
}

void Sandbox::call(int function) {
  if (cut_off_) std::rethrow_exception(cut_off_);
  lua_pushvalue(state_, function);
  run(0, 0);
}

}  // namespace retronim::lua
