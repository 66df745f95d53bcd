#include "solver/proof/proof.hpp"

#include "solver/games/full_name.hpp"
#include "solver/proof/checker/arithmetic.hpp"
#include "solver/proof/checker/checker.hpp"
#include "solver/support/errors.hpp"
#include "solver/support/text.hpp"

namespace retronim::proof {

std::string Subject::description() const {
  return fmt::format("{} --heaps {}, {} play", full_name(*game.game), game.size(), name_of(play));
}

std::string Subject::positions() const {
  return grundy ? fmt::format("positions of Grundy value {}", *grundy) : "P-positions";
}

void Subject::require(const Numeration& numeration) const {
  constexpr u64 kLargestValue = 255;
  constexpr u64 kMostColumns = 4096;
  if (value() > kLargestValue) throw UsageError("--grundy: the limit is {}", kLargestValue);
  u64 columns = 1;
  for (size_t i = 0; i < game.size(); ++i) columns = saturating_mul(columns, numeration.digits());
  if (columns <= kMostColumns) return;
  throw UsageError("{} coordinates in {} pass the limit of {} different columns of digits",
                   game.size(), numeration.description(), format_count(kMostColumns));
}

std::vector<std::string> check_proof(const Proof& proof, const Job& job) {
  Budget budget(job);
  try {
    Checker checker(proof.subject.game, proof.subject.play, proof.numeration, budget);
    for (const Automaton& claim : proof.automata) {
      const std::string name = fmt::format("the automaton for value {}", checker.proved().size());
      if (claim.step(0, 0) != 0 || checker.positions(claim, budget) != claim)
        return {name + " is not minimal, or accepts what is no position"};
      if (const auto word = checker.refute(claim, budget)) {
        return {fmt::format("{} fails at {}", name,
                            join(entries_of(*word, proof.numeration, claim.alphabet), ","))};
      }
    }
  } catch (const GaveUp&) {
    throw UsageError("proving it again needs more memory than the limit of {} (see --memory)",
                     format_bytes(job.memory));
  }
  return {};
}

}  // namespace retronim::proof
