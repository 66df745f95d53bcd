#include "tools/operations/sweep/family.hpp"

#include <set>

#include "solver/study/scan.hpp"
#include "solver/support/errors.hpp"
#include "solver/support/text.hpp"
#include "storage/formats/hdf5_file.hpp"
#include "storage/io/file.hpp"
#include "tools/operations/sweep/job_files.hpp"
#include "tools/operations/text/text_input.hpp"

namespace retronim {
namespace {

constexpr u64 kBatch = 4096;

bool mentions(std::string_view text, std::string_view name) {
  const auto in_name = [&](size_t at) {
    return at < text.size() && (std::isalnum(static_cast<u8>(text[at])) != 0 || text[at] == '_');
  };
  for (size_t at = text.find(name); at != std::string_view::npos; at = text.find(name, at + 1)) {
    if (!in_name(at - 1) && !in_name(at + name.size())) return true;
  }
  return false;
}

// The first name between braces that has no meaning there, or "". A formula may list its own names.
std::string_view stray_name(std::string_view inside, bool in_formula) {
  inside = trim(inside);
  for (size_t at = 0, end = 0; at < inside.size(); at = end + 1) {
    for (end = at; end < inside.size() &&
                   (std::isalnum(static_cast<u8>(inside[end])) != 0 || inside[end] == '_');)
      ++end;
    const std::string_view name = inside.substr(at, end - at);
    if (name.empty() || std::isdigit(static_cast<u8>(name[0])) != 0) continue;
    if (in_formula ? name == inside && name != "true" && name != "false"
                   : !Amounts::is_family(name))
      return name;
  }
  return "";
}

}  // namespace

Family::Family(SweepPlan plan, bool recorded)
    : plan_(std::move(plan)),
      recorded_(recorded),
      variables_(std::make_shared<Variables>(plan_.variables)) {
  if (plan_.where.starts_with('@')) {
    if (!recorded) plan_.files["--where"] = read_text_file(plan_.where.substr(1));
    where_ = compile({one_line(plan_.where.substr(1)), plan_.files["--where"], true},
                     Formula::Kind::Truth);
  } else if (!plan_.where.empty()) {
    where_ = compile({"--where", plan_.where}, Formula::Kind::Truth);
  }
  const auto takes_formula = [](std::string_view word) {
    return std::ranges::count(
               std::array{"--p", "--grundy", "--remoteness", "--holds", "--where", "--term"},
               word.substr(0, word.find('='))) > 0;
  };
  for (size_t i = 0; i < plan_.command.size(); ++i) {
    const std::string& word = plan_.command[i];
    words_.push_back(
        parse_word(word, takes_formula(word) || (i > 0 && takes_formula(plan_.command[i - 1]))));
  }
}

std::unique_ptr<Formula> Family::compile(FormulaText text, Formula::Kind kind) const {
  text.preamble = variables_->preamble();
  return std::make_unique<Formula>(std::move(text), kind, Problem{nullptr, variables_}, Columns(),
                                   Job());
}

// Innermost braces that mention a variable hold a formula. Others belong to a code or a list.
std::vector<Family::Piece> Family::parse_word(const std::string& word, bool is_formula) {
  const std::vector<std::string> names = variables_->coordinates();
  std::vector<Piece> pieces(1);
  for (const char c : word) {
    std::string& text = pieces.back().text += c;
    const size_t open = text.rfind('{');
    if (c != '}' || open == std::string::npos || text.find('}', open) + 1 != text.size()) continue;
    const std::string inside = text.substr(open + 1, text.size() - open - 2);
    if (std::ranges::none_of(names,
                             [&](const std::string& name) { return mentions(inside, name); })) {
      const std::string_view stray = stray_name(inside, is_formula);
      if (recorded_ || stray.empty() || file_exists(word)) continue;
      throw UsageError("{}: {} is no variable of this sweep; add --for {}=..{}", quote(word),
                       quote(stray), stray, suggestion(stray, names));
    }
    text.erase(open);
    if (const auto name = std::ranges::find(names, trim(inside)); name != names.end()) {
      pieces.back().variable = name - names.begin();
    } else {
      pieces.back().formula = formulas_.size();
      formulas_.push_back(compile({"{" + one_line(inside) + "}", inside}, Formula::Kind::Number));
    }
    pieces.emplace_back();
  }
  return pieces;
}

std::vector<std::string> Family::unused_variables() const {
  std::string uses = plan_.files.contains("--where") ? plan_.files.at("--where") : plan_.where;
  for (const std::string& word : plan_.command) {
    for (size_t open = word.find('{'); open != std::string::npos; open = word.find('{', open + 1))
      uses += word.substr(open, word.find('}', open) - open) + " ";
  }
  std::vector<std::string> names = variables_->coordinates();
  std::erase_if(names, [&](const std::string& name) { return mentions(uses, name); });
  return names;
}

bool Family::may_repeat() const {
  std::set<size_t> shown;
  for (const std::vector<Piece>& pieces : words_) {
    for (size_t i = 0; i < pieces.size(); ++i) {
      if (!pieces[i].variable) continue;
      if (i > 0 && pieces[i].text.find_first_not_of("0123456789") == std::string::npos) return true;
      shown.insert(*pieces[i].variable);
    }
  }
  return shown.size() < plan_.variables.size() || variables_->may_repeat();
}

void Family::identify(SweepJob& job) {
  std::string description;
  std::string_view before;
  const auto is_table = [&](const std::string& path) {
    return plan_.files.contains(path) || (!recorded_ && is_hdf5_file(path));
  };
  for (const std::string& word : job.words) {
    description.append(word).push_back('\0');
    for (const NamedFile& file : files_named(word, std::exchange(before, word), is_table)) {
      if (!recorded_ && !plan_.files.contains(file.path)) plan_.files[file.path] = version_of(file);
      description += plan_.files[file.path];
    }
  }
  job.key = JobKey::of(description);
}

void Family::expand(Index& next, std::vector<SweepJob>& jobs) {
  const Block block{next, std::min(kBatch, combinations() - next)};
  next += block.size;
  std::vector<u32> chosen;
  choose_positions(block, where_.get(), chosen);
  std::vector<std::vector<double>> results;
  for (const auto& formula : formulas_) results.push_back(formula->evaluate(block, chosen));

  for (u64 i = 0; i < chosen.size(); ++i) {
    SweepJob& job = jobs.emplace_back(SweepJob{variables_->texts(block.first + chosen[i])});
    for (const std::vector<Piece>& pieces : words_) {
      std::string& word = job.words.emplace_back();
      for (const Piece& piece : pieces) {
        word += piece.text;
        if (piece.variable) word += job.values[*piece.variable];
        if (!piece.formula) continue;
        const double result = results[*piece.formula][i];
        word += result == Formula::kNone ? "nil" : std::to_string(static_cast<i64>(result));
      }
    }
    identify(job);
  }
}

void Family::for_each(FunctionRef<void(const SweepJob&)> visit) {
  std::vector<SweepJob> jobs;
  for (Index next = 0; next < combinations(); jobs.clear()) {
    expand(next, jobs);
    for (const SweepJob& job : jobs) visit(job);
  }
}

}  // namespace retronim
