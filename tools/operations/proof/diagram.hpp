// Draws an automaton with Graphviz.
#pragma once

#include "solver/proof/proof.hpp"
#include "solver/support/job.hpp"
#include "tools/operations/plot/page.hpp"

namespace retronim::proof {

// The bytes of a picture. The format is "png", "svg" or "pdf".
std::string draw_automaton(const Proof& proof, const Style& style, const std::string& format,
                           const Job& job);

}  // namespace retronim::proof
