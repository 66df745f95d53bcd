#pragma once

#include "solver/language/program.hpp"

namespace retronim::language {

// One step for `rows` positions, a multiple of 64, on columns of signed numbers of that many bytes.
void compute_column(Op op, size_t bytes, size_t rows, const std::array<const void*, 3>& operands,
                    void* out);

}  // namespace retronim::language
