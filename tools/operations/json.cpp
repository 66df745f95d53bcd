#include "tools/operations/json.hpp"

#include "solver/support/format.hpp"
#include "tools/operations/json_values.hpp"

namespace retronim {

std::string json_line(FunctionRef<void(Json&)> fill) {
  Json json;
  fill(json);
  return json.dump(-1, ' ', false, Json::error_handler_t::replace) + "\n";
}

Json object(std::initializer_list<Member> members) {
  Json::object_t all;
  all.reserve(members.size());
  for (const Member& member : members) all.emplace_back(member.key, std::move(member.value));
  return all;
}

void parse_json(std::string_view text, Json& out) { out = Json::parse(text); }

Json count_json(u128 count) {
  return count <= kHuge ? Json(static_cast<u64>(count)) : Json(fmt::format("{}", count));
}

void to_json(Json& out, const Verdict& verdict) {
  out = object({{"name", only_if(!verdict.name.empty(), verdict.name)},
                {"status", verdict.status()},
                {"checked", count_json(verdict.checked)},
                {"mismatches", verdict.mismatches},
                {"first_mismatch", only_if(verdict.mismatches > 0, verdict.first_mismatch)}});
}

Json summary_json(const Problem& problem, const Summary& summary) {
  return {
      {"game", problem.game->name()},
      {"play", problem.convention()},
      {"positions", count_json(summary.positions)},
      {"p_positions", summary.p_positions},
      {"draws", summary.draws},
      {"max_grundy", only_if(summary.stored().grundy, summary.columns.grundy.largest)},
      {"max_remoteness", only_if(summary.stored().remoteness, summary.columns.remoteness.largest)},
      {"digest", summary.digest},
      {"theory", summary.theory}};
}

}  // namespace retronim
