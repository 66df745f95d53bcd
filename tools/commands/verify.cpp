#include "solver/misere/quotient_check.hpp"
#include "solver/support/text.hpp"
#include "storage/quotient_file.hpp"
#include "storage/verification.hpp"
#include "tools/command.hpp"
#include "tools/display.hpp"
#include "tools/quotient_display.hpp"

namespace retronim {
namespace {

constexpr u64 kManyMoves = u64{1} << 30;

// Everything that is wrong, apart from the theory.
std::vector<std::string> faults_of(const Table& table, const Verification& result) {
  std::vector<std::string> faults = result.faults;
  if (result.options.mismatches > 0) {
    Position position;
    table.space().unrank(result.options.first_mismatch, position);
    faults.push_back(fmt::format("positions that disagree with their options: {}, first {}",
                                 format_count(result.options.mismatches),
                                 format_position(position)));
  }
  return faults;
}

std::string verification_json(bool ok, const Verdict& theory, std::string_view method,
                              const std::vector<std::string>& faults) {
  return JsonObject()
      .add("ok", ok)
      .add("theory", verdict_json(theory))
      .add("method", method)
      .add("faults", faults)
      .line();
}

Exit verify_quotient(const Quotient& quotient, Context& context) {
  const std::vector<std::string> faults = check_quotient(quotient, context.job);
  std::string text = headline(quotient);
  for (const std::string& fault : faults) text += fact("FAULT", fault);
  if (faults.empty()) {
    text += fact("outcomes", quotient.pattern ? "right for all sums"
                                              : fmt::format("right for all sums of heaps up to {}",
                                                            quotient.last_heap())) +
            fact("elements",
                 fmt::format("all {} can be told apart", format_count(quotient.monoid.order())));
  }
  context.print(context.json ? verification_json(faults.empty(), {}, "plain", faults)
                             : text + (faults.empty() ? "ok\n" : "NOT ok\n"));
  return faults.empty() ? Exit::Done : Exit::CheckFailed;
}

Exit verify(const Arguments& arguments, Context& context) {
  const std::string& path = arguments.operand("the table");
  if (const auto quotient = read_quotient(path)) return verify_quotient(*quotient, context);
  const Table table(path);
  const VerifyPlan plan = plan_verification(table, context.job, arguments.has("plain"));
  const bool plain = plan.method == VerifyMethod::Plain;
  if (plain && plan.moves > kManyMoves) {
    context.note(fmt::format("this will be long: the plain method visits about {:.1e} moves",
                             static_cast<double>(plan.moves)));
  }
  const Verification result = verify_table(table, plan.method, context.job);
  const std::vector<std::string> faults = faults_of(table, result);
  if (context.json) {
    context.print(verification_json(result.ok(), result.found.theory,
                                    plain ? "plain" : "solved-again", faults));
  } else {
    std::string text = headline(table.problem());
    for (const std::string& fault : faults) text += fact("FAULT", fault);
    if (result.faults.empty()) text += fact("digest", result.found.digest + " matches");
    if (result.options.mismatches == 0) {
      text +=
          fact("options", plain ? "every value follows from its options, move by move"
                                : "every value equals a fresh solution (--plain visits each move)");
    }
    text += fact("theory", verdict_text(result.found.theory));
    context.print(text + (result.ok() ? "ok\n" : "NOT ok\n"));
  }
  if (!result.faults.empty()) return Exit::File;
  return result.ok() ? Exit::Done : Exit::CheckFailed;
}

}  // namespace

Command verify_command() {
  return {.name = "verify",
          .operands = "FILE",
          .summary = "reread every value of a table and check it",
          .details =
              "Checks the digest, that every value follows from its options, and the theory. "
              "Up to about a billion moves, each one is visited. A larger table is solved "
              "again and compared.",
          .options = {{"plain", "", "visit every move, however long that takes"}},
          .examples = {"nim.h5", "sub.h5 --plain --json"},
          .run = verify};
}

}  // namespace retronim
