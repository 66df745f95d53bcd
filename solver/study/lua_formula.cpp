#include "solver/study/lua_formula.hpp"

#include "solver/lua/guards.lua.hpp"
#include "solver/study/formula.lua.hpp"
#include "solver/support/errors.hpp"
#include "solver/support/stopwatch.hpp"
#include "solver/support/text.hpp"

namespace retronim {

// The Lua gets the guards, the formula, "truth" or "number", its arguments, the other names that it
// mentions, and the look-ups, each as "NAME ENTRIES COLUMN+COLUMN;". A space after an argument
// tells a built-in one from a coordinate of the same name.
LuaFormula::LuaFormula(const LuaFormulaPlan* plan)
    : plan_(*plan),
      shared_{.one_heap = plan->one_heap.data(),
              .one_heap_size = static_cast<double>(plan->one_heap.size()),
              .find = &find_for,
              .owner = this,
              .entries = entries_.data()},
      sandbox_([this] { return whereabouts(); }, plan->should_stop) {
  std::vector<std::string> arguments = plan->coordinates;
  for (const std::string& name : plan->others) arguments.push_back(name + " ");
  std::string lookups;
  for (const Lookup& lookup : plan->lookups) {
    finders_.push_back(lookup.new_finder());
    lookups += fmt::format("{} {} ", lookup.name, lookup.entries.value_or(0));
    for (const Column column : listed(lookup.columns))
      lookups += fmt::format("{}+", name_of(column));
    lookups += ';';
  }
  sandbox_.start(
      kFormulaLua, &shared_,
      std::array<std::string, 6>{std::string(kGuardsLua), plan->source,
                                 plan->kind == Formula::Kind::Truth ? "truth" : "number",
                                 join(arguments, ","), join(plan->free_names, ","), lookups});
}

// The limit on the time of a call is meant for one position, so slow ones go alone.
std::vector<double> LuaFormula::evaluate(const Block& block, std::span<const u32> offsets,
                                         const language::Arrangement& order) {
  std::vector<double> results(offsets.size());
  for (size_t done = 0; done < offsets.size(); done += static_cast<size_t>(shared_.rows)) {
    write_inputs(block, offsets.subspan(done, std::min(rows_at_once_, offsets.size() - done)),
                 order);
    shared_.results = &results[done];
    const Stopwatch stopwatch;
    run();
    rows_at_once_ = stopwatch.seconds() < 0.05 ? std::min(2 * rows_at_once_, kMostRows) : 1;
  }
  return results;
}

void LuaFormula::write_inputs(const Block& block, std::span<const u32> offsets,
                              const language::Arrangement& order) {
  const bool wants_total = plan_.has("total");
  const bool wants_list = plan_.has("pos");
  std::vector<const Values*> columns;
  for (const Column column : kColumns) {
    if (plan_.has(name_of(column))) columns.push_back(&block.values[column]);
  }
  size_t used = 0;
  shared_.rows = shared_.row = shared_.next = 0;
  plan_.space->for_each(block.first, offsets, [&](Index index, PositionView position) {
    const size_t most = used + plan_.coordinates.size() + 8 + position.size();
    if (inputs_.size() < most) inputs_.resize(2 * most);
    const auto put = [&](u64 number) {
      inputs_[used++] = static_cast<double>(static_cast<i64>(number));
    };
    const auto entry = [&](size_t i) { return position[i < order.size() ? order[i] : i]; };
    for (size_t i = 0; i < plan_.coordinates.size(); ++i) put(i < position.size() ? entry(i) : 0);
    if (wants_total) put(total_of(position));
    for (const Values* column : columns)
      inputs_[used++] = static_cast<std::int32_t>((*column)[index - block.first]);
    if (wants_list) put(position.size());
    for (size_t i = 0; wants_list && i < position.size(); ++i) put(entry(i));
    indices_[static_cast<size_t>(shared_.rows++)] = index;
  });
  shared_.inputs = inputs_.data();
}

void LuaFormula::run() {
  try {
    sandbox_.call(1);
  } catch (const UsageError& error) {
    if (failure_) std::rethrow_exception(std::exchange(failure_, nullptr));
    if (std::string_view(error.what()).find("nil") == std::string_view::npos) throw;
    if (plan_.has("remoteness"))
      throw UsageError("{}; a draw has no remoteness, so first test outcome ~= 'D'", error.what());
    if (!plan_.has("grundy")) throw;
    throw UsageError("{}; an infinite Grundy value is nil, so first test grundy ~= nil",
                     error.what());
  }
}

std::int32_t LuaFormula::find_for(void* owner, std::int32_t lookup, std::int32_t length) {
  const lua::Shield shield;
  auto& self = *static_cast<LuaFormula*>(owner);
  try {
    return self.find(static_cast<size_t>(lookup), static_cast<size_t>(length)) ? 1 : 0;
  } catch (...) {
    self.failure_ = std::current_exception();
    return -1;
  }
}

bool LuaFormula::find(size_t lookup, size_t length) {
  sought_.resize(length);
  for (size_t i = 0; i < length; ++i) {
    if (entries_[i] < 0) return false;
    sought_[i] = static_cast<u64>(static_cast<i64>(entries_[i]));
  }
  const std::optional<Value> value = finders_[lookup](sought_);
  if (!value) return false;
  for (size_t i = 0; i < kColumns.size(); ++i)
    entries_[i] = static_cast<std::int32_t>((*value)[kColumns[i]]);
  return true;
}

std::string LuaFormula::whereabouts() const {
  if (shared_.rows == 0) return plan_.subject;
  Position position;
  plan_.space->unrank(indices_[static_cast<size_t>(shared_.row)], position);
  return fmt::format("{}: at position {}", plan_.subject, format_position(position));
}

}  // namespace retronim
