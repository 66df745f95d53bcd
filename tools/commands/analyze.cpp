#include "solver/analysis/analysis.hpp"
#include "solver/support/errors.hpp"
#include "solver/support/text.hpp"
#include "tools/command.hpp"
#include "tools/display.hpp"
#include "tools/options.hpp"
#include "tools/positions.hpp"

namespace retronim {
namespace {

Exit analyze_positions(const Arguments& arguments, Context& context) {
  const std::span<const std::string> operands = arguments.operands();
  if (operands.size() < 2)
    throw UsageError("a game and a position are needed, as in: analyze nim 3,7,8");
  const std::shared_ptr<const Game> game = game_from(operands[0], arguments);
  const Play play = play_from(arguments);
  std::vector<u64> max;
  if (const auto bounds = arguments.text("max")) max = parse_numbers(*bounds, "--max");
  if (!max.empty() && game->rule_file() == nullptr)
    throw UsageError("--max goes only with a rule file");
  std::optional<Columns> columns;
  if (const auto values = arguments.text("values")) columns = parse_columns(*values);

  for (Position& position : parse_position_arguments(operands.subspan(1), false)) {
    const Explained result = analyze(
        game, {std::move(position), play, arguments.number("squares"), max}, columns, context.job);
    std::string text;
    if (!context.json) {
      append_answer_text(text, result.answer, grundy_name(*game, play));
      if (arguments.has("explain")) text += "\n" + result.explanation + "\n";
    } else {
      append_answer_json(text, result.answer);
      if (arguments.has("explain")) {
        const std::string extra = JsonObject().add("explanation", result.explanation).text();
        text.replace(text.size() - 2, 1, "," + extra.substr(1));
      }
    }
    context.print(text);
  }
  return Exit::Done;
}

}  // namespace

Command analyze_command() {
  return {
      .name = "analyze",
      .operands = "GAME POSITION..",
      .summary = "answer positions with no table",
      .details =
          "Answers by theorem where one applies, for heaps up to 2^63. Otherwise it solves "
          "what can follow from the position, or says at once what that would need.",
      .options = {kMisereOption,
                  kSetOption,
                  {"max", "N[,N..]", "the box of a rule file whose moves can raise a coordinate"},
                  {"explain", "", "show why"},
                  {"squares", "N", "the length of a lane in Northcott's game"},
                  {"values", "V[,V..]",
                   "insist on these of grundy and remoteness, solving if no theorem gives them"}},
      .examples = {"nim 3,7,8 --explain", "wythoff 1e18,1618033988749894848", "kayles 5,5 --misere",
                   "northcott 1,2,0,0,3,1 --squares 8 --explain"},
      .run = analyze_positions};
}

}  // namespace retronim
