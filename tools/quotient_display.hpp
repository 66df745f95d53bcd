// A misère quotient, for people and as JSON.
#pragma once

#include "solver/misere/quotient.hpp"
#include "tools/json.hpp"

namespace retronim {

// "kayles --max 200, misere quotient"
std::string headline(const Quotient& quotient);

std::string quotient_text(const Quotient& quotient);
JsonObject quotient_json(const Quotient& quotient);

}  // namespace retronim
