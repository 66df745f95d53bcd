// Results as several commands show them, for people and as JSON.
#pragma once

#include "solver/games/game.hpp"
#include "solver/values/answer.hpp"
#include "storage/summary.hpp"
#include "tools/json.hpp"

namespace retronim {

// One line of a list of facts: "positions    288".
std::string fact(std::string_view label, std::string_view text);

// "nim --heaps 3 --max 255, normal play"
std::string headline(const Problem& problem);

std::string summary_text(const Problem& problem, const Summary& summary);
JsonObject summary_json(const Problem& problem, const Summary& summary);

std::string verdict_text(const Verdict& verdict);
JsonObject verdict_json(const Verdict& verdict);

// What players of the game call a Grundy value.
std::string_view grundy_name(const Game& game, Play play);

// Each appends one line. `value_name` is from grundy_name().
void append_answer_text(std::string& out, const Answer& answer, std::string_view value_name);
void append_answer_json(std::string& out, const Answer& answer);

}  // namespace retronim
