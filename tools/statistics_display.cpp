#include "tools/statistics_display.hpp"

#include "solver/support/format.hpp"
#include "solver/support/text.hpp"
#include "tools/display.hpp"

namespace retronim {
namespace {

std::vector<std::vector<u64>> as_pairs(const Counts& counts) {
  std::vector<std::vector<u64>> pairs;
  for (const auto& [number, count] : counts.entries()) pairs.push_back({number, count});
  return pairs;
}

// As many columns of "number: count" as fit a terminal.
std::string counts_text(std::string_view title, const Counts& counts) {
  constexpr size_t kMostShown = 512;
  const std::vector<Counts::Entry> entries = counts.entries();
  const auto shown = std::span(entries).first(std::min(entries.size(), kMostShown));
  size_t left = 0;
  size_t right = 0;
  for (const auto& [number, count] : shown) {
    left = std::to_string(number).size() + 2;
    right = std::max(right, format_count(count).size());
  }
  std::string text = fmt::format("\n{}:{}", title, shown.empty() ? " none" : "");
  for (size_t i = 0; i < shown.size(); ++i) {
    text += fmt::format("{}{:>{}}: {:>{}}", i % (80 / (left + right + 3)) == 0 ? "\n" : " ",
                        shown[i].number, left, format_count(shown[i].count), right);
  }
  if (shown.size() < entries.size())
    text += fmt::format("\n  and {} more, which --json lists",
                        format_count(entries.size() - shown.size()));
  return text + "\n";
}

}  // namespace

std::string statistics_text(const Table& table, const Statistics& found) {
  std::string text =
      fact("longest game",
           found.longest ? fmt::format("{} moves, from {}",
                                       format_count(table.summary().columns.remoteness.largest),
                                       format_position(*found.longest))
                         : "not known; solve with --values remoteness");
  if (table.columns().grundy) text += counts_text("Positions by Grundy value", found.values.grundy);
  if (table.columns().remoteness)
    text += counts_text("Positions by remoteness", found.values.remoteness);
  return text + counts_text("P-positions by total", found.p_by_total);
}

JsonObject statistics_json(const Table& table, const Statistics& found) {
  std::array<u64, 4> outcomes{};
  for (const auto& [outcome, count] : found.values.outcome.entries())
    outcomes[outcome & 3] += count;
  const JsonObject longest = JsonObject()
                                 .add("remoteness", table.summary().columns.remoteness.largest)
                                 .add("position", found.longest);
  return JsonObject()
      .add("outcome",
           JsonObject().add("N", outcomes[0]).add("P", outcomes[1]).add("D", outcomes[2]))
      .add_if(table.columns().grundy, "grundy", as_pairs(found.values.grundy))
      .add_if(table.columns().remoteness, "remoteness", as_pairs(found.values.remoteness))
      .add("p_by_total", as_pairs(found.p_by_total))
      .add_if(found.longest.has_value(), "longest", longest);
}

}  // namespace retronim
