#include "tools/quotient_display.hpp"

#include "solver/support/format.hpp"
#include "solver/support/text.hpp"
#include "storage/quotient_file.hpp"
#include "tools/display.hpp"
#include "tools/help.hpp"

namespace retronim {
namespace {

using Names = std::vector<std::string>;

Names generator_names(const Monoid& monoid) {
  Names names;
  for (u64 i = 0; i < monoid.generators(); ++i)
    names.push_back(monoid.name(monoid.times_generator(0, i)));
  return names;
}

Names p_names(const Monoid& monoid) {
  Names names;
  for (Element x = 0; x < monoid.order(); ++x) {
    if (monoid.is_p(x)) names.push_back(monoid.name(x));
  }
  return names;
}

Names heap_names(const Quotient& quotient, u64 count) {
  Names names;
  for (u64 heap = 0; heap < count; ++heap)
    names.push_back(quotient.monoid.name(quotient.heaps[heap]));
  return names;
}

std::string status_text(const Quotient& quotient) {
  if (quotient.pattern) return "proved for all sums of heaps of any size";
  std::string sums = fmt::format("proved for all sums of heaps up to {}", quotient.last_heap());
  if (!quotient.limit) return sums;
  constexpr std::array kCauses = {"the order passes --max-order", "--time-limit is over",
                                  "it needs more than --memory", "it passes the limit on heaps"};
  return fmt::format("incomplete: at heap {} {}. What follows is {}.", quotient.last_heap() + 1,
                     kCauses.at(static_cast<size_t>(*quotient.limit)), sums);
}

}  // namespace

std::string headline(const Quotient& quotient) {
  return fmt::format("{} --max {}, misere quotient\n", quotient.game->name(), quotient.max);
}

std::string quotient_text(const Quotient& quotient) {
  const Monoid& monoid = quotient.monoid;
  const auto folded = [](std::string_view label, const Names& items,
                         std::string_view separator = ", ") {
    return labelled_paragraph(fmt::format("  {}", label), 17,
                              items.empty() ? "none" : join(items, separator));
  };
  Names growth;
  for (const auto& [heap, order] : quotient.growth)
    growth.push_back(fmt::format("{}:{}", heap, order));
  const auto& pattern = quotient.pattern;
  Names heaps =
      heap_names(quotient, pattern ? pattern->preperiod + pattern->period : quotient.heaps.size());
  for (size_t heap = 0; heap < heaps.size(); ++heap)
    heaps[heap] = fmt::format("{}:{}", heap, heaps[heap]);

  std::string text = headline(quotient) + folded("status", {status_text(quotient)}) +
                     fact("order", format_count(monoid.order())) +
                     fact("P-portion", format_count(monoid.p_count()));
  if (pattern)
    text += fact("period", fmt::format("{}, from heap {} on", pattern->period, pattern->preperiod));
  return text + folded("generators", generator_names(monoid)) +
         folded("relations", monoid.relations()) + folded("P", p_names(monoid)) +
         folded("heap:element", heaps, " ") + folded("heap:order", growth, " ") +
         fact("digest", quotient_digest(quotient));
}

JsonObject quotient_json(const Quotient& quotient) {
  const Monoid& monoid = quotient.monoid;
  const Pattern pattern = quotient.pattern.value_or(Pattern());
  std::vector<std::vector<u64>> growth;
  for (const auto& [heap, order] : quotient.growth) growth.push_back({heap, order});
  return JsonObject()
      .add("game", quotient.game->name())
      .add("status", std::string_view(quotient.limit ? "incomplete" : "proved"))
      .add_if(quotient.limit.has_value(), "limit",
              name_of(quotient.limit.value_or(QuotientLimit::Order)))
      .add("max", quotient.max)
      .add("last_heap", quotient.last_heap())
      .add("order", monoid.order())
      .add("p_portion", monoid.p_count())
      .add_if(quotient.pattern.has_value(), "preperiod", pattern.preperiod)
      .add_if(quotient.pattern.has_value(), "period", pattern.period)
      .add("digest", quotient_digest(quotient))
      .add("generators", generator_names(monoid))
      .add("relations", monoid.relations())
      .add("p_elements", p_names(monoid))
      .add("heap_elements", heap_names(quotient, quotient.heaps.size()))
      .add("growth", growth);
}

}  // namespace retronim
