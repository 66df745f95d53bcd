// A formula in Lua, for the positions at which its program is in doubt.
#pragma once

#include "solver/language/arrangements.hpp"
#include "solver/lua/sandbox.hpp"
#include "solver/study/formula.hpp"

namespace retronim {

// What all threads share.
struct LuaFormulaPlan {
  std::string subject;
  std::string source;  // statements that return the value
  Formula::Kind kind;
  std::shared_ptr<const Space> space;
  std::vector<std::string> coordinates;  // the names of the leading entries that it needs
  std::vector<std::string> others;       // of total, outcome, grundy, remoteness and pos
  std::vector<std::string> free_names;   // which the sandbox must know
  std::vector<u32> one_heap;
  std::vector<Lookup> lookups;  // those that it mentions
  std::function<bool()> should_stop;

  bool has(std::string_view other) const { return std::ranges::count(others, other) > 0; }
};

// Serves one thread at a time.
class LuaFormula {
 public:
  explicit LuaFormula(const LuaFormulaPlan* plan);

  // As Formula::evaluate, with the coordinates in that order.
  std::vector<double> evaluate(const Block& block, std::span<const u32> offsets,
                               const language::Arrangement& order);

 private:
  static constexpr size_t kMostRows = 1024;
  static constexpr size_t kLongestLookup = 4096;

  // formula.lua declares the same. A row of `inputs` holds the formula's arguments; the last, if it
  // is `pos`, as its length and then its entries.
  struct Shared {
    const double* inputs = nullptr;
    double* results = nullptr;
    const u32* one_heap = nullptr;
    double one_heap_size = 0;

    // Looks up the position in `entries`, and leaves its three values there. Returns 1, or 0 if it
    // is outside, or -1 after a failure.
    std::int32_t (*find)(void* owner, std::int32_t lookup, std::int32_t length) = nullptr;
    void* owner = nullptr;
    double* entries = nullptr;

    std::int32_t rows = 0;
    std::int32_t row = 0;      // being evaluated
    std::int32_t next = 0;     // where the inputs of the row after it start
    std::int32_t outside = 0;  // how many of its look-ups have been
  };

  static std::int32_t find_for(void* owner, std::int32_t lookup, std::int32_t length);
  bool find(size_t lookup, size_t length);
  void write_inputs(const Block& block, std::span<const u32> offsets,
                    const language::Arrangement& order);
  void run();
  std::string whereabouts() const;

  const LuaFormulaPlan& plan_;
  std::vector<double> inputs_;
  std::array<Index, kMostRows> indices_{};
  size_t rows_at_once_ = 1;
  std::vector<Lookup::Finder> finders_;
  std::array<double, kLongestLookup> entries_{};
  Position sought_;
  std::exception_ptr failure_;  // of a look-up, since none may pass through Lua
  Shared shared_;
  lua::Sandbox sandbox_;
};

}  // namespace retronim
