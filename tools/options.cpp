#include "tools/options.hpp"

#include "solver/games/catalogue.hpp"
#include "solver/games/rule_file.hpp"
#include "solver/support/errors.hpp"
#include "solver/support/text.hpp"
#include "tools/text_input.hpp"

namespace retronim {

void prepare_checkpoints(const Arguments& arguments, Context& context) {
  if (const auto seconds = arguments.text(kCheckpointOption.name)) {
    context.checkpoints.every_seconds = parse_seconds(*seconds, "--checkpoint-every");
  }
  context.catch_signals();
}

std::shared_ptr<const Game> game_from(std::string_view typed, const Arguments& arguments) {
  if (!lower_case(typed).ends_with(".lua")) {
    if (arguments.has("set")) throw UsageError("--set goes only with a rule file");
    return parse_game(typed);
  }
  RuleFile file{std::string(typed.substr(typed.rfind('/') + 1))};
  for (const std::string& setting : arguments.all("set")) {
    const size_t equals = setting.find('=');
    if (equals == 0 || equals == std::string::npos)
      throw UsageError("--set: {} is not NAME=VALUE", quote(setting));
    const std::string value = setting.substr(equals + 1);
    const auto number = try_parse_number(value);
    if (number && *number >> 53 != 0)
      throw UsageError("--set: {} is too large to be exact in Lua", value);
    if (!file.params.emplace(setting.substr(0, equals), number ? std::to_string(*number) : value)
             .second) {
      throw UsageError("--set: {} is given twice", quote(setting.substr(0, equals)));
    }
  }
  file.source = read_text_file(std::string(typed));
  return make_rule_game(std::move(file));
}

FormulaText formula_from(const Arguments& arguments, std::string_view option) {
  const std::string text = arguments.text(option).value();
  if (text.find('@') != 0) return {fmt::format("--{}", option), text};
  return {one_line(text.substr(1)), read_text_file(text.substr(1)), true};
}

u64 last_heap_from(const Arguments& arguments, u64 limit) {
  const auto max = arguments.number("max");
  if (!max) throw UsageError("the largest heap is missing, as in --max 30");
  if (*max > limit) throw UsageError("--max: the limit is {}", format_count(limit));
  return *max;
}

Column parse_column(std::string_view word, std::string_view option) {
  const std::string typed = lower_case(trim(word));
  std::vector<std::string> names;
  for (const Column column : kColumns) {
    if (name_of(column) == typed) return column;
    names.emplace_back(name_of(column));
  }
  throw UsageError("{}: {} is not one of {}{}", option, quote(word), join(names, ", "),
                   suggestion(typed, names));
}

Columns parse_columns(std::string_view list) {
  Columns columns{.outcome = true};
  for (const std::string_view word : split(list, ','))
    columns[parse_column(word, "--values")] = true;
  return columns;
}

}  // namespace retronim
