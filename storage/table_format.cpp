#include "storage/table_format.hpp"

#include <nlohmann/json.hpp>

#include "solver/games/catalogue.hpp"
#include "solver/games/rule_file.hpp"
#include "solver/support/text.hpp"
#include "storage/digest.hpp"

namespace retronim {
namespace {

void add_space(const SpaceRequest& request, Attributes& root) {
  const auto add = [&](const char* name, const std::optional<u64>& value) {
    if (value) root.push_back({name, *value});
  };
  add("heaps", request.heaps);
  add("total", request.total);
  add("squares", request.squares);
  add("coins", request.coins);
  if (request.sorted) add("sorted", 1);
  if (request.max.empty()) return;
  std::vector<u64> bounds = request.max;
  bounds.resize(request.heaps.value_or(bounds.size()), bounds[0]);
  root.push_back({"max", bounds});
}

SpaceRequest request_from(const Attributes& root) {
  return {.heaps = find_attribute<u64>(root, "heaps"),
          .max = find_attribute<std::vector<u64>>(root, "max").value_or(std::vector<u64>()),
          .total = find_attribute<u64>(root, "total"),
          .squares = find_attribute<u64>(root, "squares"),
          .coins = find_attribute<u64>(root, "coins"),
          .sorted = find_attribute<u64>(root, "sorted").value_or(0) != 0};
}

std::string params_text(const RuleFile* file) {
  auto params = nlohmann::json::object();
  for (const auto& [name, text] : file != nullptr ? file->params : RuleFile().params) {
    const auto value = nlohmann::json::parse(text, nullptr, false);
    params[name] = (value.is_number() || value.is_boolean()) && value.dump() == text
                       ? value
                       : nlohmann::json(text);
  }
  return params.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

std::unique_ptr<Game> game_from(const Attributes& root) {
  const auto game = get_attribute<std::string>(root, "game");
  const auto name = find_attribute<std::string>(root, "rule_file");
  if (!name) return parse_game(game);
  RuleFile file{*name, game};
  const auto params =
      nlohmann::json::parse(get_attribute<std::string>(root, "params"), nullptr, false);
  if (!params.is_object()) throw Malformed("its params are not a JSON object");
  for (const auto& [key, value] : params.items()) {
    if (value.is_structured()) throw Malformed("its parameter {} is not a plain value", quote(key));
    file.params[key] = value.is_string() ? value.get<std::string>() : value.dump();
  }
  return make_rule_game(std::move(file));
}

void expect_text(const Attributes& root, std::string_view name, std::string_view expected) {
  const auto found = get_attribute<std::string>(root, name);
  if (found != expected) {
    throw Malformed("its {} is {}, where this version expects '{}'", name, quote(found), expected);
  }
}

}  // namespace

std::string_view program_version() { return RETRONIM_VERSION; }

Attributes root_attributes(const Problem& problem, const Summary& summary) {
  const Space& space = *problem.space;
  const RuleFile* file = problem.game->rule_file();
  Attributes root = {{"format_version", kFormatVersion},
                     {"version", std::string(program_version())},
                     {"game", file != nullptr ? file->source : problem.game->name()},
                     {"params", params_text(file)},
                     {"play", std::string(name_of(problem.play))},
                     {"space", std::string(space.name())},
                     {"order", std::string(space.order())},
                     {"coordinates", space.coordinates()},
                     {"positions", summary.positions},
                     {"p_positions", summary.p_positions},
                     {"draws", summary.draws},
                     {"digest", summary.digest},
                     {"theory_status", std::string(summary.theory.status())},
                     {"theory_checked", summary.theory.checked},
                     {"theory_mismatches", summary.theory.mismatches}};
  add_space(space.request(), root);
  if (file != nullptr) root.push_back({"rule_file", file->name});
  if (!summary.theory.name.empty()) root.push_back({"theory_name", summary.theory.name});
  if (summary.theory.mismatches > 0) {
    root.push_back({"theory_first_mismatch", summary.theory.first_mismatch});
  }
  return root;
}

Attributes column_attributes(Column column, const Summary& summary) {
  const ColumnSummary& facts = summary.columns[column];
  Attributes attributes = {{"digest", facts.digest}, {"largest", facts.largest}};
  if (facts.has_missing) attributes.push_back({"missing", u64{summary.encoding(column).missing()}});
  return attributes;
}

void check_format_version(const Attributes& root) {
  const auto version = find_attribute<u64>(root, "format_version");
  if (!version) throw Malformed("it is an HDF5 file that retronim did not write");
  if (*version != kFormatVersion) {
    throw Malformed("it has format {}, and retronim {} reads format {}", *version,
                    program_version(), kFormatVersion);
  }
}

bool is_quotient(const Attributes& root) {
  return find_attribute<std::string>(root, "space") == "quotient";
}

Problem problem_from(const Attributes& root) {
  Problem problem;
  const auto play = get_attribute<std::string>(root, "play");
  if (play == name_of(Play::Misere)) {
    problem.play = Play::Misere;
  } else if (play != name_of(Play::Normal)) {
    throw Malformed("its play {} is unknown", quote(play));
  }
  try {
    problem.game = game_from(root);
    problem.space = problem.game->space(request_from(root));
  } catch (const UsageError& error) {
    throw Malformed("{}", error.what());
  }
  expect_text(root, "space", problem.space->name());
  expect_text(root, "order", problem.space->order());
  return problem;
}

Summary summary_from(const Attributes& root, const PerColumn<std::optional<Attributes>>& columns) {
  Summary summary{get_attribute<u64>(root, "positions"), get_attribute<u64>(root, "p_positions"),
                  get_attribute<u64>(root, "draws")};
  PerColumn<std::string> digests;
  for (const Column column : kColumns) {
    const std::optional<Attributes>& found = columns[column];
    if (!found) continue;
    digests[column] = get_attribute<std::string>(*found, "digest");
    summary.columns[column] = {get_attribute<u64>(*found, "largest"),
                               find_attribute<u64>(*found, "missing").has_value(), digests[column]};
  }
  summary.digest = get_attribute<std::string>(root, "digest");
  if (summary.digest != table_digest(digests)) {
    throw Malformed("its digest disagrees with those of its datasets");
  }
  Verdict& theory = summary.theory;
  theory.name = find_attribute<std::string>(root, "theory_name").value_or("");
  theory.checked = get_attribute<u64>(root, "theory_checked");
  theory.mismatches = get_attribute<u64>(root, "theory_mismatches");
  theory.first_mismatch = find_attribute<std::string>(root, "theory_first_mismatch").value_or("");
  expect_text(root, "theory_status", theory.status());
  return summary;
}

}  // namespace retronim
