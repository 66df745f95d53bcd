#include <algorithm>

#include "solver/games/rule_file.hpp"
#include "solver/support/text.hpp"
#include "storage/quotient_file.hpp"
#include "tools/command.hpp"
#include "tools/display.hpp"
#include "tools/quotient_display.hpp"
#include "tools/statistics_display.hpp"

namespace retronim {
namespace {

// The attributes that the summary does not show already.
Attributes other_attributes(const Table& table) {
  constexpr std::array<std::string_view, 11> kShown = {
      "stats",  "game",   "play",       "positions",      "p_positions", "draws",
      "digest", "theory", "max_grundy", "max_remoteness", "values"};
  Attributes others = table.attributes();
  std::erase_if(others, [&](const Attribute& attribute) {
    return attribute.name.starts_with("theory_") || std::ranges::count(kShown, attribute.name) > 0;
  });
  if (const RuleFile* file = table.problem().game->rule_file())
    others.push_back({"source", file->source});
  std::vector<std::string> values;
  for (const Column column : listed(table.columns())) values.emplace_back(name_of(column));
  others.push_back({"values", values});
  return others;
}

struct AsText {
  std::string operator()(u64 number) const { return std::to_string(number); }
  std::string operator()(const std::string& text) const {
    std::vector<std::string> lines;
    for (const std::string_view line : split(trim(text), '\n'))
      lines.push_back(one_line(line, line.size()));
    return join(lines, "\n" + std::string(17, ' '));
  }
  std::string operator()(const auto& list) const { return join(list, ","); }
};

Exit info(const Arguments& arguments, Context& context) {
  const std::string& path = arguments.operand("the table");
  if (const auto quotient = read_quotient(path)) {
    if (arguments.has("stats"))
      throw UsageError("--stats goes with a table, and {} is a quotient", quote(path));
    context.print(context.json ? quotient_json(*quotient).line() : quotient_text(*quotient));
    return Exit::Done;
  }
  const Table table(path);
  JsonObject json = summary_json(table.problem(), table.summary());
  std::string text = summary_text(table.problem(), table.summary());
  for (const Attribute& attribute : other_attributes(table)) {
    std::visit([&](const auto& value) { json.add(attribute.name, value); }, attribute.value);
    text += fact(attribute.name, std::visit(AsText(), attribute.value));
  }
  if (arguments.has("stats")) {
    const Statistics found = gather_statistics(table, context.job);
    if (context.json) {
      json.add("stats", statistics_json(table, found));
    } else {
      text += statistics_text(table, found);
    }
  }
  context.print(context.json ? json.line() : text);
  return Exit::Done;
}

}  // namespace

Command info_command() {
  return {.name = "info",
          .operands = "FILE",
          .summary = "describe a table",
          .details =
              "Prints what a table says of itself, without reading its values. `retronim "
              "verify` checks that it is true.",
          .options = {{"stats", "",
                       "also read the values: how often each occurs, the P-positions by total, and "
                       "the longest game"}},
          .examples = {"nim.h5", "sub.h5 --stats"},
          .run = info};
}

}  // namespace retronim
