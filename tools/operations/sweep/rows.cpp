#include "tools/operations/sweep/rows.hpp"

#include <filesystem>
#include <nlohmann/json.hpp>

#include "solver/support/errors.hpp"
#include "solver/support/text.hpp"
#include "tools/operations/sweep/job_files.hpp"
#include "tools/operations/text/text_input.hpp"

namespace retronim {
namespace {

void visit_cells(const Json& object, const std::string& prefix,
                 FunctionRef<void(const std::string&, const std::string&)> visit) {
  for (const auto& [key, value] : object.items()) {
    if (value.is_object()) {
      visit_cells(value, prefix + key + ".", visit);
    } else {
      visit(prefix + key, value.is_null()     ? ""
                          : value.is_string() ? value.get<std::string>()
                                              : value.dump());
    }
  }
}

// For each file that jobs read, the version whose results count: the one on the disk if a sweep
// has run it, and else the latest that one has.
std::map<std::string, std::string> current_versions(std::span<const SweepPlan> plans,
                                                    const Job& job) {
  std::map<std::string, std::string> versions;
  for (const SweepPlan& plan : plans) versions.insert(plan.files.begin(), plan.files.end());
  for (auto& [path, hash] : versions) {
    std::string on_disk;
    try {
      if (std::error_code ignored; !std::filesystem::is_regular_file(path, ignored)) continue;
      on_disk = version_of({path});
    } catch (const Error&) {
      continue;
    }
    const auto has_run = [&, &file = path](const SweepPlan& plan) {
      return plan.files.contains(file) && plan.files.at(file) == on_disk;
    };
    if (std::ranges::any_of(plans, has_run)) {
      hash = on_disk;
    } else {
      job.note(
          fmt::format("{} has changed since the sweep ran, so these results are of an older "
                      "version; run the sweep again",
                      quote(path)));
    }
  }
  return versions;
}

}  // namespace

std::string SweepRow::json(std::span<const std::string> paths) const {
  if (paths.empty()) return object_.dump();
  Json chosen;
  for (std::string path : paths) {
    std::ranges::replace(path, '.', '/');
    const Json::json_pointer place("/" + path);
    chosen[place] = path == "command"         ? Json(job_.words)
                    : object_.contains(place) ? object_[place]
                                              : Json();
  }
  return chosen.dump();
}

void SweepRow::for_each_cell(
    FunctionRef<void(const std::string&, const std::string&)> visit) const {
  visit_cells(object_, "", visit);
}

SweepRows::SweepRows(const std::string& folder, const Job& job)
    : folder_(folder), journals_(folder) {
  std::vector<SweepPlan> plans = recorded_plans(folder);
  const std::map<std::string, std::string> versions = current_versions(plans, job);
  for (SweepPlan& plan : plans) {
    for (const auto& [path, hash] : versions) {
      if (path != "--where") plan.files[path] = hash;
    }
    families_.push_back(std::make_unique<Family>(std::move(plan), true));
  }
  std::ranges::stable_sort(families_, std::greater(), &Family::combinations);
}

void SweepRows::for_each(FunctionRef<void(const SweepRow&)> visit) const {
  std::vector<JobKey> shown;
  for (const auto& family : families_) {
    const size_t earlier = shown.size();
    family->for_each([&](const SweepJob& job) {
      const JobKey row = JobKey::of(join(job.values, "\n") + "\n" + join(job.words, "\n"));
      if (std::ranges::binary_search(std::span(shown).first(earlier), row)) return;
      if (family != families_.back()) shown.push_back(row);
      visit_job(family->plan(), job, visit);
    });
    std::ranges::sort(shown);
  }
}

void SweepRows::visit_job(const SweepPlan& plan, const SweepJob& job,
                          FunctionRef<void(const SweepRow&)> visit) const {
  Json variables = Json::object();
  for (size_t i = 0; i < job.values.size(); ++i) {
    const auto number = integer_value(job.values[i]);
    variables[plan.variables[i].name] = number ? Json(*number) : Json(job.values[i]);
  }
  JobStatus status = journals_.status(job.key);
  if (status != JobStatus::Done && journals_.is_running(job.key)) status = JobStatus::Running;
  const std::string text = status == JobStatus::Running ? "" : journals_.record(job.key);
  Json record = text.empty() ? Json::object() : Json::parse(text, nullptr, false);
  if (record.is_object() && record["results"].empty()) record["results"] = Json::array({nullptr});
  if (!record.is_object() || !record["results"].is_array())
    throw FileError("the journal's record of job {} is not one that retronim wrote",
                    job.key.text());
  if (record["table"].is_string() &&
      !file_exists(folder_ + "/" + record["table"].get<std::string>()))
    record["table"] = nullptr;
  for (Json& result : record["results"]) {
    for (const char* of_the_run : {"seconds", "resumed_positions", "engine"}) {
      if (result.is_object()) result.erase(of_the_run);
    }
    const Json row = {{"vars", variables},
                      {"status", name_of(status)},
                      {"result", result},
                      {"table", record.value("table", Json())},
                      {"error", record.value("error", Json())}};
    visit(SweepRow(row, job));
  }
}

}  // namespace retronim
