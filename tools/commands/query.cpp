#include <unistd.h>

#include "solver/support/text.hpp"
#include "storage/quotient_file.hpp"
#include "storage/table_query.hpp"
#include "tools/command.hpp"
#include "tools/display.hpp"
#include "tools/positions.hpp"
#include "tools/text_input.hpp"

namespace retronim {
namespace {

// What answers the positions: a table or a quotient.
struct Oracle {
  std::vector<std::string> coordinates = {"position"};
  bool one_heap = false;
  std::string_view value_name;
  std::function<std::string(PositionView)> objection;
  std::function<std::vector<Answer>(std::vector<Position>)> answer;
};

Oracle open_oracle(const std::string& path, u64 memory) {
  if (auto found = read_quotient(path)) {
    const auto quotient = std::make_shared<const Quotient>(*std::move(found));
    return {.objection = [quotient](PositionView sum) { return quotient->objection(sum); },
            .answer =
                [quotient](const std::vector<Position>& sums) {
                  std::vector<Answer> answers(sums.size());
                  parallel_for(sums.size(), [&](u64 i) { answers[i] = quotient->answer(sums[i]); });
                  return answers;
                }};
  }
  const auto table = std::make_shared<const Table>(path);
  const auto objection = [table](PositionView position) -> std::string {
    std::string cause = table->space().objection(position);
    if (!cause.empty() || table->problem().game->includes(position)) return cause;
    return "the rule file's `valid` rejects it";
  };
  return {table->space().coordinates(), heaps_in_box(table->space()) == 1,
          grundy_name(*table->problem().game, table->problem().play), objection,
          std::bind_front(&TableQuery::answer, std::make_shared<TableQuery>(*table, memory))};
}

// Collects positions, since many are answered far faster together than one by one.
class Batch {
 public:
  Batch(const Oracle& oracle, Context& context)
      : oracle_(oracle), context_(context), room_(std::min(context.job.memory / 4, u64{1} << 28)) {}

  void add(Position position) {
    const std::string objection = oracle_.objection(position);
    if (!objection.empty()) {
      throw UsageError("position {} is not in the table: {}", quote(format_position(position)),
                       objection);
    }
    used_ += 400 + 48 * position.size();
    positions_.push_back(std::move(position));
  }

  bool full() const { return used_ >= room_; }

  void flush() {
    used_ = 0;
    const std::vector<Answer> answers = oracle_.answer(std::exchange(positions_, {}));
    constexpr u64 kPiece = 4096;
    std::vector<std::string> pieces(divide_up(answers.size(), kPiece));
    parallel_ranges(0, answers.size(), kPiece, [&](u64 first, u64 end) {
      std::string& text = pieces[first / kPiece];
      for (u64 i = first; i < end; ++i) {
        context_.json ? append_answer_json(text, answers[i])
                      : append_answer_text(text, answers[i], oracle_.value_name);
      }
    });
    for (const std::string& text : pieces) context_.print(text);
  }

 private:
  const Oracle& oracle_;
  Context& context_;
  u64 room_;  // in bytes, roughly
  u64 used_ = 0;
  std::vector<Position> positions_;
};

void answer_lines(const Oracle& oracle, Batch& batch) {
  LineReader input(STDIN_FILENO);
  PositionListParser parser(oracle.coordinates);
  while (const auto line = input.next()) {
    try {
      if (auto position = parser.parse(*line)) batch.add(*std::move(position));
    } catch (const UsageError& error) {
      batch.flush();
      throw UsageError("line {}: {}", input.line_number(), error.what());
    }
    if (batch.full() || input.would_wait()) batch.flush();
  }
  parser.finish();
}

Exit query(const Arguments& arguments, Context& context) {
  const std::span<const std::string> operands = arguments.operands();
  const Oracle oracle = open_oracle(operands.empty() ? arguments.operand("the table") : operands[0],
                                    context.job.memory);
  Batch batch(oracle, context);
  if (operands.size() == 1) {
    if (isatty(STDIN_FILENO) != 0) context.note("type one position a line; Ctrl-D ends");
    answer_lines(oracle, batch);
  }
  for (Position& position : parse_position_arguments(operands.subspan(1), oracle.one_heap)) {
    batch.add(std::move(position));
  }
  batch.flush();
  return Exit::Done;
}

}  // namespace

Command query_command() {
  return {.name = "query",
          .operands = "FILE [POSITION..]",
          .summary = "look positions up in a table",
          .details =
              "Prints each position's values and its winning moves. A position is written "
              "3,7,8 or '3 7 8' or '(3, 7, 8)' or 3+7+8. If none is given, they are read "
              "from standard input, one a line.",
          .examples = {"nim.h5 3,7,8", "nim.h5 1,2,3 4,5,6 --json"},
          .run = query};
}

}  // namespace retronim
