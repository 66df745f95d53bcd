#include "tools/display.hpp"

#include "solver/support/format.hpp"
#include "solver/support/text.hpp"

namespace retronim {

std::string fact(std::string_view label, std::string_view text) {
  return fmt::format("  {:<14} {}\n", label, text);
}

std::string headline(const Problem& problem) {
  return fmt::format("{} {}, {} play\n", problem.game->name(), problem.space->request().options(),
                     name_of(problem.play));
}

std::string summary_text(const Problem& problem, const Summary& summary) {
  std::string text = headline(problem) + fact("positions", format_count(summary.positions)) +
                     fact("P-positions", format_count(summary.p_positions));
  if (summary.draws > 0) text += fact("draws", format_count(summary.draws));
  if (summary.stored().grundy) {
    text += fact("Grundy values", "up to " + format_count(summary.columns.grundy.largest));
  }
  if (summary.stored().remoteness) {
    text += fact("remoteness", "up to " + format_count(summary.columns.remoteness.largest));
  }
  return text + fact("theory", verdict_text(summary.theory)) + fact("digest", summary.digest);
}

JsonObject summary_json(const Problem& problem, const Summary& summary) {
  return JsonObject()
      .add("game", problem.game->name())
      .add("play", name_of(problem.play))
      .add("positions", summary.positions)
      .add("p_positions", summary.p_positions)
      .add("draws", summary.draws)
      .add_if(summary.stored().grundy, "max_grundy", summary.columns.grundy.largest)
      .add_if(summary.stored().remoteness, "max_remoteness", summary.columns.remoteness.largest)
      .add("digest", summary.digest)
      .add("theory", verdict_json(summary.theory));
}

std::string verdict_text(const Verdict& verdict) {
  if (verdict.name.empty()) return "none: no theorem was checked";
  if (verdict.mismatches == 0) {
    return fmt::format("verified: all {} positions agree with {}", format_count(verdict.checked),
                       verdict.name);
  }
  return fmt::format("FAILED: {} of {} positions disagree with {}, first {}",
                     format_count(verdict.mismatches), format_count(verdict.checked), verdict.name,
                     verdict.first_mismatch);
}

JsonObject verdict_json(const Verdict& verdict) {
  return JsonObject()
      .add_if(!verdict.name.empty(), "name", verdict.name)
      .add("status", verdict.status())
      .add("checked", verdict.checked)
      .add("mismatches", verdict.mismatches)
      .add_if(verdict.mismatches > 0, "first_mismatch", verdict.first_mismatch);
}

std::string_view grundy_name(const Game& game, Play play) {
  if (play == Play::Misere) return "misere Grundy value";
  return game.name() == "nim" ? "nim-sum" : "Grundy value";
}

void append_answer_text(std::string& out, const Answer& answer, std::string_view value_name) {
  constexpr std::array kMeanings = {"the mover wins", "the mover loses", "a draw"};
  out += fmt::format("{}: {} ({})", format_position(answer.position), name_of(answer.outcome),
                     kMeanings.at(static_cast<size_t>(answer.outcome)));
  if (answer.grundy) out += fmt::format(", {} {}", value_name, *answer.grundy);
  if (answer.remoteness) out += fmt::format(", remoteness {}", *answer.remoteness);
  const std::vector<Position>& moves = answer.winning_moves;
  for (size_t i = 0; i < moves.size(); ++i) {
    out += i > 0 ? " or " : moves.size() == 1 ? ", winning move to " : ", winning moves to ";
    out += format_position(moves[i]);
  }
  if (answer.more_winning_moves) out += ", and perhaps many more";
  if (answer.outcome == Outcome::N && moves.empty()) out += ", with no move left";
  out += '\n';
}

void append_answer_json(std::string& out, const Answer& answer) {
  out += R"({"position":)";
  append_json(out, answer.position);
  out += R"(,"outcome":")";
  out += name_of(answer.outcome);
  out += R"(","grundy":)";
  append_json(out, answer.grundy);
  out += R"(,"remoteness":)";
  append_json(out, answer.remoteness);
  out += R"(,"winning_moves":)";
  append_json(out, answer.winning_moves);
  out += answer.more_winning_moves ? ",\"more_winning_moves\":true}\n" : "}\n";
}

}  // namespace retronim
