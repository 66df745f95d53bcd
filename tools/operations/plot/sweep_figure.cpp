#include "tools/operations/plot/sweep_figure.hpp"

#include <map>
#include <numeric>
#include <set>

#include "solver/support/errors.hpp"
#include "solver/support/text.hpp"
#include "tools/operations/sweep/rows.hpp"

namespace retronim {
namespace {

constexpr u64 kMostSweepCells = 1024;

// Numbers the words in the order in which they come.
class WordNumbers {
 public:
  u32 number_of(const std::string& word) {
    const auto [entry, added] = numbers_.try_emplace(word, list_.size());
    if (added) list_.push_back(word);
    return entry->second;
  }

  const std::vector<std::string>& list() const { return list_; }

 private:
  std::map<std::string, u32> numbers_;
  std::vector<std::string> list_;
};

// The jobs on the slice: the numbers of their free variables' words, and last of their result's.
struct Samples {
  std::string result;
  std::vector<std::string> variables;
  std::array<WordNumbers, 3> words;
  std::vector<std::array<u32, 3>> rows;
};

std::string result_path(const SweepRows& rows, const std::optional<std::string>& typed) {
  std::set<std::string> paths;
  rows.for_each([&](const SweepRow& row) {
    row.for_each_cell([&](const std::string& path, const std::string&) {
      if (path.starts_with("result.")) paths.insert(path.substr(7));
    });
  });
  if (typed && *typed == "status" && !paths.contains("status")) return *typed;
  const std::vector<std::string> usual = {"period", "order", "p_positions", "mismatches", "grundy"};
  for (const std::string& name :
       typed ? std::vector{typed->substr(typed->starts_with("result.") ? 7 : 0)} : usual) {
    if (paths.contains(name)) return "result." + name;
  }
  if (paths.empty()) throw UsageError("no job of the sweep has a result yet");
  throw UsageError("--result: give one of {}", join(std::vector(paths.begin(), paths.end()), ", "));
}

Samples gather(const SweepRows& rows, const std::optional<std::string>& result, const View& view,
               const Job& job) {
  std::vector<std::string> names;
  for (const SweepPlan::Variable& variable : rows.plan().variables) names.push_back(variable.name);
  const auto fixed = view.fixed(names);
  Samples samples;
  for (size_t i = 0; i < names.size(); ++i) {
    if (!fixed[i]) samples.variables.push_back(names[i]);
  }
  if (samples.variables.empty() || samples.variables.size() > 2) {
    throw UsageError("a picture shows one or two variables, not {}; --slice NAME=VALUE fixes one",
                     samples.variables.size());
  }
  samples.result = result_path(rows, result);

  rows.for_each([&](const SweepRow& row) {
    std::map<std::string, std::string> cells;
    row.for_each_cell(
        [&](const std::string& path, const std::string& text) { cells[path] = text; });
    for (const auto& [name, value] : view.slice) {
      const auto number = integer_value(value);
      if (cells["vars." + name] != (number ? std::to_string(*number) : value)) return;
    }
    // These would be the figures of fewer heaps than the job asked for.
    if (cells["result.status"] == "incomplete")
      cells["result.order"] = cells["result.p_portion"] = "";
    std::array<u32, 3>& sample = samples.rows.emplace_back();
    for (size_t i = 0; i < samples.variables.size(); ++i)
      sample[i] = samples.words[i].number_of(cells["vars." + samples.variables[i]]);
    sample[2] = samples.words[2].number_of(cells[samples.result]);
    job.reserve(2 * sizeof sample * samples.rows.size(), "the picture");
  });
  if (samples.rows.empty()) throw UsageError("--slice: no job of the sweep has those values");
  return samples;
}

// An axis for a variable, and the place on it of each of its words. Numbers stand at themselves,
// unless that would leave gaps in a map.
struct Places {
  Axis axis;
  std::vector<u64> of_word;

  Places(const std::string& name, const WordNumbers& words, bool gaps_allowed, const View& view,
         size_t number)
      : axis{name} {
    std::set<u64> numbers;
    for (const std::string& word : words.list()) {
      if (const auto value = integer_value(word)) numbers.insert(of_word.emplace_back(*value));
    }
    const u64 count = words.list().size();
    if (numbers.size() < count) {
      if (number < view.window.size() && view.window[number])
        throw UsageError("--window: {} has words, not numbers", name);
      axis = {name, {0, count - 1}, words.list()};
      of_word.resize(count);
      std::iota(of_word.begin(), of_word.end(), 0);
      return;
    }
    axis.range = view.clip(number, {*numbers.begin(), *numbers.rbegin()});
    const std::vector<u64> shown(numbers.lower_bound(axis.range.low),
                                 numbers.upper_bound(axis.range.high));
    if (gaps_allowed || shown.empty() || shown.size() == axis.range.size()) return;
    axis.range = {0, shown.size() - 1};
    for (const u64 value : shown) axis.names.push_back(std::to_string(value));
    for (u64& place : of_word) {
      const auto found = std::ranges::lower_bound(shown, place);
      place =
          found != shown.end() && *found == place ? static_cast<u64>(found - shown.begin()) : kHuge;
    }
  }

  bool shows(u32 word) const {
    return axis.range.low <= of_word[word] && of_word[word] <= axis.range.high;
  }
};

bool are_numbers(const WordNumbers& results) {
  return std::ranges::all_of(
      results.list(), [](const std::string& word) { return word.empty() || integer_value(word); });
}

void draw_points(Figure& figure, const Samples& samples, const std::string& label,
                 const View& view) {
  if (view.pixels) throw UsageError("--pixels goes only with a map over two variables");
  const Places x(samples.variables[0], samples.words[0], true, view, 0);
  const std::vector<std::string>& results = samples.words[2].list();
  const bool numeric = are_numbers(samples.words[2]);
  u64 largest = 0;
  for (const auto& [across, unused, result] : samples.rows) {
    if (!x.shows(across) || results[result].empty()) continue;
    const u64 y = numeric ? *integer_value(results[result]) : result;
    if (y == 0 && numeric && view.logarithmic) throw UsageError("--log: some {} is 0", label);
    largest = std::max(largest, y);
    figure.points.push_back({static_cast<double>(x.of_word[across]), static_cast<double>(y)});
  }
  figure.x = x.axis;
  figure.y = {label, view.clip(1, {0, largest}), numeric ? std::vector<std::string>() : results,
              numeric && view.logarithmic};
}

void draw_map(Figure& figure, const Samples& samples, const std::string& label, const View& view,
              const Job& job) {
  const Places x(samples.variables[0], samples.words[0], false, view, 0);
  const Places y(samples.variables[1], samples.words[1], false, view, 1);
  figure.x = x.axis;
  figure.y = y.axis;
  const auto [shorter, longer] = std::minmax({x.axis.range.size(), y.axis.range.size()});
  figure.square = longer <= 2 * shorter;
  const Binning columns = view.bins(x.axis.range, kMostSweepCells);
  const Binning rows = view.bins(y.axis.range, kMostSweepCells);
  job.reserve(with_program(40 * columns.cells() * rows.cells() + 24 * samples.rows.size()),
              "the picture");
  const Raster& raster = figure.raster.emplace(Raster{columns, rows});

  struct Cell {
    double sum = 0;
    u32 jobs = 0;
    u32 results = 0;
    u32 word = 0;
  };
  std::vector<Cell> cells(raster.colours.size());
  const std::vector<std::string>& results = samples.words[2].list();
  for (const auto& [across, up, result] : samples.rows) {
    if (!x.shows(across) || !y.shows(up)) continue;
    Cell& cell = cells[raster.y.cell_of(y.of_word[up]) * raster.x.cells() +
                       raster.x.cell_of(x.of_word[across])];
    ++cell.jobs;
    if (results[result].empty()) continue;
    ++cell.results;
    cell.word = std::max(cell.word, result);
    cell.sum += static_cast<double>(integer_value(results[result]).value_or(0));
  }

  if (are_numbers(samples.words[2])) {
    const bool mixed = std::ranges::max(cells, {}, &Cell::results).results > 1;
    figure.shade({figure.palette.values, (mixed ? "mean " : "") + label, view.logarithmic},
                 [&](u64 i) {
                   return cells[i].results > 0 ? std::optional(cells[i].sum / cells[i].results)
                                               : std::nullopt;
                 });
  } else if (results.size() > figure.palette.distinct.size()) {
    throw UsageError("--result: {} is no number, and has over {} different values", label,
                     figure.palette.distinct.size());
  } else {
    for (u32 word = 0; word < results.size(); ++word) {
      figure.tint(figure.palette.distinct[word], results[word],
                  [&](u64 i) { return cells[i].results > 0 && cells[i].word == word; });
    }
  }
  figure.tint(figure.palette.absent, "no result",
              [&](u64 i) { return cells[i].jobs > 0 && cells[i].results == 0; });
}

// The game, if it comes before the options, its settings and its convention.
std::string title_of(std::span<const std::string> command) {
  const bool has_game = command.size() > 1 && !command[1].starts_with('-');
  std::string title = one_line(command[has_game ? 1 : 0], 60);
  for (size_t i = 1; i < command.size(); ++i) {
    if (command[i - 1] == "--set") title += " --set " + command[i];
    if (command[i].starts_with("--set=")) title += " --set " + command[i].substr(6);
  }
  return title + (std::ranges::count(command, "--misere") > 0 ? ", misère play" : "");
}

}  // namespace

Figure sweep_figure(const std::string& folder, const std::optional<std::string>& result,
                    const View& view, const Job& job) {
  const SweepRows rows(folder, job);
  const Samples samples = gather(rows, result, view, job);
  const std::string label = samples.result.substr(samples.result.find('.') + 1);
  Figure figure{Palette::of(view.grey), title_of(rows.plan().command)};
  for (const auto& [name, value] : view.slice)
    figure.title += fmt::format(", {} = {}", name, value);
  samples.variables.size() == 1 ? draw_points(figure, samples, label, view)
                                : draw_map(figure, samples, label, view, job);
  return figure;
}

}  // namespace retronim
