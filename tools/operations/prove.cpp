#include "tools/operations/prove.hpp"

#include "solver/study/formula.hpp"
#include "solver/support/errors.hpp"
#include "solver/support/stopwatch.hpp"
#include "solver/support/text.hpp"
#include "storage/formats/hdf5_file.hpp"
#include "storage/formats/proof_file.hpp"
#include "storage/io/file.hpp"
#include "tools/operations/json_values.hpp"
#include "tools/operations/proof/walnut.hpp"
#include "tools/operations/text/text_input.hpp"

namespace retronim {
namespace {

proof::SearchTask task_for(const ProveRequest& request, const Job& job) {
  if (request.condition && request.guess) throw UsageError("give --p or --guess, not both");
  if (request.up_to && !request.condition) throw UsageError("--up-to goes only with --p");
  if (request.max_states == 0U) throw UsageError("--max-states: give at least 1");
  proof::SearchTask task{.subject = {{request.game, request.heaps}, request.play, request.grundy},
                         .on_guess = request.on_guess};
  task.seconds = request.seconds.value_or(task.seconds);
  // The user's own claim may have any size.
  task.most_states =
      request.max_states.value_or(request.condition || request.guess ? kHuge : task.most_states);
  if (request.numeration) task.numeration = proof::Numeration::parse(*request.numeration);
  if (request.condition) {
    const FormulaText text = load_formula("--p", *request.condition);
    task.claim =
        task.subject.game.condition({text.subject, text.source, text.is_file}, request.up_to);
  }
  if (!request.guess) return task;
  if (is_hdf5_file(*request.guess)) {
    throw UsageError(
        "--guess: {} is no text; `retronim export --format walnut` makes that of a proof",
        quote(*request.guess));
  }
  auto [numeration, automaton] =
      proof::parse_walnut(read_text_file(*request.guess), *request.guess, task.subject, job);
  if (task.numeration && task.numeration->name != numeration.name) {
    throw UsageError("--numeration: {} is written in {}", quote(*request.guess),
                     numeration.description());
  }
  task.numeration = numeration;
  task.claim = std::move(automaton);
  return task;
}

// A guess has its tracks in the order of the coordinates, or in Walnut's. It is refuted only if it
// is wrong in both.
ProveResult search_in_both_orders(proof::SearchTask task, const Job& job) {
  const Stopwatch stopwatch;
  ProveResult result{proof::search_proof(task, job)};
  auto* guess = std::get_if<proof::Automaton>(&task.claim);
  if (guess == nullptr) return result;
  std::vector<std::string> names = task.subject.game.coordinates;
  result.tracks = {names};
  if (result.status != proof::Status::Refuted || std::ranges::is_sorted(names)) return result;

  *guess = proof::from_alphabetical_tracks(*guess, names);
  task.seconds -= stopwatch.seconds();
  std::ranges::sort(names);
  ProveResult second{proof::search_proof(task, job), std::nullopt, {names}};
  if (second.status != proof::Status::Refuted) return second;
  result.tracks.push_back(names);
  return result;
}

}  // namespace

ProveResult prove(const ProveRequest& request, const Job& job) {
  proof::SearchTask task = task_for(request, job);
  const std::string path = check_output_path(request.output.path, request.output.force);
  if (!path.empty()) NewFile can_be_written(path);
  remark_on_ending(request.output.path, "HDF5", job);

  ProveResult result = search_in_both_orders(std::move(task), job);
  if (result.status != proof::Status::Proved) return result;
  if (!path.empty()) write_proof(result.proof, check_output_path(path, request.output.force));
  result.digest = proof_digest(result.proof);
  return result;
}

ProveResult describe_proof(proof::Proof stored) {
  const u64 states = stored.automata.back().states();
  const std::string digest = proof_digest(stored);
  return {{proof::Status::Proved, std::move(stored), states}, digest};
}

void to_json(Json& out, const ProveResult& result) {
  constexpr std::array kStatuses = {"proved", "undecided", "refuted"};
  constexpr std::array kLimits = {"states", "time", "memory"};
  const proof::Subject& subject = result.proof.subject;
  Json counterexample;
  for (const std::string& entry : result.counterexample) {
    const auto number = try_parse_number(entry);
    counterexample.push_back(number ? Json(*number) : Json(entry));
  }
  Json growth = Json::array();
  for (const auto& [numeration, value, box, states] : result.growth) {
    growth.push_back(
        object({{"numeration", numeration}, {"grundy", value}, {"box", box}, {"states", states}}));
  }
  out = object(
      {{"game", subject.game.game->name()},
       {"heaps", subject.game.size()},
       {"play", name_of(subject.play)},
       {"grundy", or_null(subject.grundy)},
       {"status", kStatuses.at(static_cast<size_t>(result.status))},
       {"limit", result.limit ? Json(kLimits.at(static_cast<size_t>(*result.limit))) : Json()},
       {"numeration", result.proof.numeration.name},
       {"states", or_null(result.states)},
       {"box", or_null(result.proof.box)},
       {"counterexample", counterexample},
       {"digest", or_null(result.digest)},
       {"growth", growth}});
  if (!result.tracks.empty()) out["tracks"] = result.tracks[0];
}

}  // namespace retronim
