#include "solver/study/formula.hpp"

#include "solver/engines/sequence/method.hpp"
#include "solver/lua/guards.hpp"
#include "solver/lua/sandbox.hpp"
#include "solver/study/formula_driver.hpp"
#include "solver/support/errors.hpp"
#include "solver/support/text.hpp"

namespace retronim {
namespace {

constexpr u64 kLongestFormula = u64{1} << 16;
constexpr u64 kBatch = 1024;

constexpr std::string_view kSyntaxDriver = R"lua(
local prelude, _, source = ...
prelude.compile(source)
return ""
)lua";

bool has_comment(std::string_view source) {
  char open_quote = 0;
  for (size_t i = 0; i < source.size(); ++i) {
    if (open_quote == 0 && source.substr(i).starts_with("--")) return true;
    if (source[i] == '\\') {
      ++i;
    } else if (open_quote == 0 ? source[i] == '"' || source[i] == '\'' : source[i] == open_quote) {
      open_quote = open_quote == 0 ? source[i] : '\0';
    }
  }
  return false;
}

}  // namespace

class Formula::Evaluator {
 public:
  explicit Evaluator(const Formula* formula)
      : formula_(*formula),
        shared_{nullptr,
                results_.data(),
                formula->one_heap_.data(),
                static_cast<double>(formula->one_heap_.size()),
                &find_for,
                this,
                entries_.data()},
        sandbox_([this] { return whereabouts(); }, formula->should_stop_) {
    // The driver tells the built-in arguments from a rule file's own names by a space after them.
    std::vector<std::string> arguments = formula->coordinates_;
    for (const std::string& name : formula->others_) arguments.push_back(name + " ");
    std::vector<std::string> free_names;
    for (const std::string& name : formula->mentioned_) {
      const bool given =
          std::ranges::count(arguments, name) + std::ranges::count(formula->others_, name) > 0;
      if (!given && !formula->declares_) free_names.push_back(name);
    }
    std::string lookups;
    for (const Lookup& lookup : formula->lookups_) {
      finders_.push_back(lookup.new_finder());
      lookups += fmt::format("{} {} ", lookup.name, lookup.entries.value_or(0));
      for (const Column column : listed(lookup.columns))
        lookups += fmt::format("{}+", name_of(column));
      lookups += ';';
    }
    sandbox_.start(lua::kFormulaDriver, &shared_,
                   std::array<std::string, 5>{
                       formula->guarded_, formula->kind_ == Kind::Truth ? "truth" : "number",
                       join(arguments, ","), join(free_names, ","), lookups});
  }

  std::vector<double> evaluate(const Block& block, std::span<const u32> offsets) {
    std::vector<double> results;
    results.reserve(offsets.size());
    const size_t coordinates = formula_.coordinates_.size();
    const auto wants = [&](std::string_view name) {
      return std::ranges::count(formula_.others_, name) > 0;
    };
    const bool wants_total = wants("total");
    const bool wants_list = wants("pos");
    std::vector<const Values*> columns;
    for (const Column column : kColumns) {
      if (wants(name_of(column))) columns.push_back(&block.values[column]);
    }
    shared_.rows = 0;
    used_ = 0;
    const auto flush = [&] {
      shared_.inputs = inputs_.data();
      shared_.row = shared_.next = 0;
      run_batch();
      results.insert(results.end(), results_.begin(), results_.begin() + shared_.rows);
      shared_.rows = 0;
      used_ = 0;
    };
    formula_.problem_.space->for_each(
        block.first, offsets, [&](Index index, PositionView position) {
          if (inputs_.size() < used_ + 32 + position.size())
            inputs_.resize(2 * used_ + 32 + position.size());
          double* out = &inputs_[used_];
          const auto put = [&](u64 number) {
            *out++ = static_cast<double>(static_cast<i64>(number));
          };
          for (size_t i = 0; i < coordinates; ++i) put(i < position.size() ? position[i] : 0);
          if (wants_total) put(total_of(position));
          for (const Values* column : columns)
            put(static_cast<u64>(i64{static_cast<std::int32_t>((*column)[index - block.first])}));
          if (wants_list) {
            put(position.size());
            for (const u64 entry : position) put(entry);
          }
          used_ = static_cast<size_t>(out - inputs_.data());
          indices_[static_cast<size_t>(shared_.rows++)] = index;
          if (shared_.rows == kBatch) flush();
        });
    flush();
    return results;
  }

 private:
  void run_batch() {
    try {
      sandbox_.call(1);
    } catch (const UsageError&) {
      if (failure_) std::rethrow_exception(std::exchange(failure_, nullptr));
      throw;
    }
  }

  static std::int32_t find_for(void* owner, std::int32_t lookup, std::int32_t length) {
    const lua::Shield shield;
    auto& self = *static_cast<Evaluator*>(owner);
    try {
      return self.find(static_cast<size_t>(lookup), static_cast<size_t>(length)) ? 1 : 0;
    } catch (...) {
      self.failure_ = std::current_exception();
      return -1;
    }
  }

  bool find(size_t lookup, size_t length) {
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

  std::string whereabouts() const {
    if (shared_.rows == 0) return formula_.text_.subject;
    Position position;
    formula_.problem_.space->unrank(indices_[static_cast<size_t>(shared_.row)], position);
    return fmt::format("{}: at position {}", formula_.text_.subject, format_position(position));
  }

  const Formula& formula_;
  std::vector<double> inputs_;
  size_t used_ = 0;
  std::array<Index, kBatch> indices_{};
  std::array<double, kBatch> results_{};
  std::vector<Lookup::Finder> finders_;
  std::array<double, lua::FormulaExchange::kLongestLookup> entries_{};
  Position sought_;
  std::exception_ptr failure_;  // of a look-up, since none may pass through Lua
  lua::FormulaExchange shared_;
  lua::Sandbox sandbox_;
};

Formula::Formula(FormulaText text, Kind kind, const Problem& problem, const Columns& visible,
                 const Job& job, std::vector<Lookup> lookups)
    : text_(std::move(text)),
      kind_(kind),
      problem_(problem),
      lookups_(std::move(lookups)),
      should_stop_(job.should_stop) {
  const std::string& subject = text_.subject;
  if (trim(text_.source).empty() || text_.source.size() > kLongestFormula) {
    throw UsageError("{}: a formula has from 1 to {} characters", subject,
                     format_count(kLongestFormula));
  }
  if (!text_.is_chunk && has_comment(text_.source)) {
    throw UsageError("{}: -- starts a comment in Lua; write a - (-b)", subject);
  }
  const std::string chunk = text_.is_chunk ? text_.source : "return (" + text_.source + ")";
  try {
    lua::Sandbox([&] { return subject; }, should_stop_)
        .start(kSyntaxDriver, nullptr, std::array{chunk});
  } catch (const UsageError& error) {
    if (!std::string_view(error.what()).ends_with("near '='")) throw;
    throw UsageError("{}; write == to compare", error.what());
  }
  try {
    lua::Guarded guarded = lua::add_guards(chunk);
    guarded_ = text_.preamble + guarded.source;
    mentioned_.assign(guarded.names.begin(), guarded.names.end());
    declares_ = guarded.declares;
  } catch (const UsageError& error) {
    throw UsageError("{}: {}", subject, error.what());
  }
  std::erase_if(lookups_, [&](const Lookup& lookup) { return !mentions(lookup.name); });
  choose_inputs(visible);
  keeps_only_p_ = !text_.is_chunk && std::ranges::count(others_, "outcome") > 0 &&
                  lua::requires_equal(text_.source, "outcome", "P");
  if (mentions("G")) compute_one_heap(job);
  evaluators_.borrow(this);
}

Formula::~Formula() = default;

void Formula::choose_inputs(const Columns& visible) {
  coordinates_ = problem_.space->coordinates();
  if (problem_.space->varies_in_length()) coordinates_ = letter_names(kMaxHeaps);
  const std::vector<std::string> all = coordinates_;
  while (text_.preamble.empty() && !coordinates_.empty() && !mentions(coordinates_.back()))
    coordinates_.pop_back();
  const auto offer = [&](std::string_view name) {
    if (mentions(name) && std::ranges::count(all, name) == 0) others_.emplace_back(name);
  };
  offer("total");
  for (const Column column : listed(visible)) offer(name_of(column));
  offer("pos");
  for (const Column column : kColumns) {
    const std::string_view name = name_of(column);
    if (visible.outcome && !visible[column] && !declares_ && mentions(name) &&
        std::ranges::count(all, name) == 0)
      throw UsageError("{0}: the table has no {1}; solve it with --values {1}", text_.subject,
                       name);
  }
}

// Somewhat past the largest total, so that G(2 * a + 1) and the like are covered in small tables.
void Formula::compute_one_heap(const Job& job) {
  const HeapRules* game = problem_.game ? problem_.game->heap_rules() : nullptr;
  if (game == nullptr) return;
  Position last;
  problem_.space->unrank(problem_.space->size() - 1, last);
  const u64 size = total_of(last) + std::min(total_of(last), u64{1} << 12) + 16;
  job.reserve(8 * size, "G");
  SequenceSolver solver(*game, {.size = size});
  while (solver.values().size() < size) solver.step(size, job);
  for (u64 heap = 0; heap < size; ++heap) one_heap_.push_back(solver.values()[heap]);
}

std::vector<double> Formula::evaluate(const Block& block, std::span<const u32> offsets) const {
  try {
    std::vector<double> results = evaluators_.borrow(this)->evaluate(block, offsets);
    if (!lookups_.empty()) skipped_ += static_cast<u64>(std::ranges::count(results, kSkipped));
    return results;
  } catch (const UsageError& error) {
    const bool meets_nil = std::string_view(error.what()).find("nil") != std::string_view::npos;
    if (meets_nil && std::ranges::count(others_, "remoteness") == 0 &&
        std::ranges::count(others_, "grundy") > 0)
      throw UsageError("{}; an infinite Grundy value is nil, so first test grundy ~= nil",
                       error.what());
    if (!meets_nil || std::ranges::count(others_, "remoteness") == 0) throw;
    throw UsageError("{}; a draw has no remoteness, so first test outcome ~= 'D'", error.what());
  }
}

}  // namespace retronim
