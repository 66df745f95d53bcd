#include "solver/games/catalogue.hpp"
#include "solver/support/errors.hpp"
#include "solver/support/text.hpp"
#include "tools/command.hpp"
#include "tools/help.hpp"
#include "tools/json.hpp"

namespace retronim {
namespace {

Exit games(const Arguments& arguments, Context& context) {
  if (!arguments.operands().empty()) {
    throw UsageError("unexpected argument {}", quote(arguments.operands()[0]));
  }
  constexpr size_t kIndent = 19;
  std::string text;
  for (const CatalogueEntry& entry : catalogue()) {
    const std::string example = fmt::format("retronim solve {}", entry.example);
    if (context.json) {
      text += JsonObject()
                  .add("game", entry.notation)
                  .add("move", entry.move)
                  .add("example", example)
                  .line();
    } else {
      const auto* code = std::get_if<std::string_view>(&entry.rules);
      const std::string lead = code == nullptr || code->empty() ? "" : fmt::format("{}: ", *code);
      text += labelled_paragraph(entry.notation, kIndent, lead + std::string(entry.move));
      text += fmt::format("{:{}}{}\n", "", kIndent + 2, example);
    }
  }
  if (!context.json)
    text += labelled_paragraph("FILE.lua", kIndent, "your own rules; see docs/rules.md");
  context.print(text);
  return Exit::Done;
}

}  // namespace

Command games_command() {
  return {.name = "games",
          .summary = "list the games, with an example of each",
          .details =
              "Lists the games and their moves. The player who cannot move loses, or wins "
              "with --misere.",
          .examples = {"", "--json"},
          .run = games,
          .computes = false};
}

}  // namespace retronim
