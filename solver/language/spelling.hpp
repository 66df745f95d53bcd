// Numbers terms, so that two get the same number only if they are the same but for the order of
// operands where that does not matter: xor(a, b) + c and c + xor(b, a).
#pragma once

#include <map>

#include "solver/language/program.hpp"

namespace retronim::language {

class Spellings {
 public:
  // Of the program's results, with variable i renamed to places[i] where there is one.
  std::vector<u32> of(const Program& program, std::span<const size_t> places);

 private:
  std::map<std::vector<i64>, u32> numbers_;
};

}  // namespace retronim::language
