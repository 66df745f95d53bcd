// Runs a program on many positions side by side.
//
// Each step is one loop over a column, which the compiler turns into vectors. The columns have the
// narrowest type that no step can overflow, so a small table goes 32 or 64 positions at a time.
//
//   a    | 3 3 3 3 4 4 .. |
//   b    | 0 1 2 3 0 1 .. |
//   a-b  | 3 2 1 0 4 3 .. |
#pragma once

#include "solver/language/arrangements.hpp"
#include "solver/language/program.hpp"

namespace retronim::language {

inline constexpr size_t kBatchSize = 1024;

struct alignas(64) BatchColumn : std::array<i64, kBatchSize> {};

// Serves one thread at a time.
struct Batch {
  // The program has one result, and must outlive it.
  Batch(const Program& steps_to_run, size_t variables);

  // Gives the first rows their results. With several arrangements, it is whether the condition
  // holds for one of them. All are in doubt if a step might pass 2^53, where Lua stops.
  void run(size_t rows, std::span<const Arrangement> arrangements);

  // How far from 0 any step can get, if the inputs have so many bits.
  double largest_step(unsigned bits);

  std::vector<BatchColumn> inputs;  // for the caller to fill, with numbers from -1 up
  BatchColumn results;
  BatchColumn doubts;  // 0 or 1

  const Program& program;
  std::vector<u32> columns;         // of each step; one is used again once its step is not needed
  std::vector<BatchColumn> memory;  // for the variables, the results, the doubts and those columns
  std::array<double, 65> largest_steps{};
};

}  // namespace retronim::language
