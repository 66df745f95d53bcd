#include <unistd.h>

#include "solver/support/errors.hpp"
#include "solver/support/text.hpp"
#include "tools/cli/display.hpp"
#include "tools/cli/options.hpp"
#include "tools/operations/query.hpp"
#include "tools/operations/text/positions.hpp"
#include "tools/operations/text/text_input.hpp"

namespace retronim {
namespace {

// Collects positions, and prints their answers together.
class AnswerPrinter {
 public:
  AnswerPrinter(Query& query, Session& session)
      : query_(query),
        session_(session),
        value_name_(grundy_name(*query.subject().game, query.subject().play)),
        room_(std::min(saturating_sub(session.context.job.memory, kBaseMemory) / 4, u64{1} << 28)) {
  }

  void add(Position position) {
    query_.check(position);
    used_ += query_.memory_for(position);
    positions_.push_back(std::move(position));
  }

  bool full() const { return used_ >= room_; }

  void flush() {
    used_ = 0;
    const std::vector<Answer> answers = query_.answer(std::exchange(positions_, {}));
    if (session_.new_result) {
      for (const Answer& answer : answers) to_json(session_.new_result(), answer);
      return;
    }
    constexpr u64 kPiece = 4096;
    std::vector<std::string> pieces(divide_up(answers.size(), kPiece));
    parallel_ranges(0, answers.size(), kPiece, [&](u64 first, u64 end) {
      std::string& text = pieces[first / kPiece];
      for (u64 i = first; i < end; ++i) {
        session_.json ? append_json_line(text, answers[i])
                      : append_answer_text(text, answers[i], value_name_);
      }
    });
    for (const std::string& text : pieces) session_.print(text);
  }

 private:
  Query& query_;
  Session& session_;
  std::string_view value_name_;
  u64 room_;  // in bytes, roughly
  u64 used_ = 0;
  std::vector<Position> positions_;
};

void answer_lines(int descriptor, const Query& query, AnswerPrinter& batch) {
  LineReader input(descriptor);
  PositionListParser parser(query.subject().coordinates);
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

Exit run_query(const Arguments& arguments, Session& session) {
  const std::span<const std::string> operands = arguments.operands();
  const Job& job = session.context.job;
  Query query(open_file(operands.empty() ? arguments.operand("the table") : operands[0], job), job);
  AnswerPrinter batch(query, session);
  if (operands.size() == 1 && session.input) {
    if (isatty(*session.input) != 0) job.note("type one position a line; Ctrl-D ends");
    answer_lines(*session.input, query, batch);
  }
  const std::vector<Position> positions =
      parse_position_arguments(operands.subspan(1), query.subject().is_one_heap);
  for (const Position& position : positions) query.check(position);
  for (const Position& position : positions) {
    batch.add(position);
    if (batch.full()) batch.flush();
  }
  batch.flush();
  return Exit::Done;
}

}  // namespace

Command query_command() {
  return {.name = "query",
          .operands = "FILE [POSITION..]",
          .summary = "look positions up in a table, a quotient or a proof",
          .details =
              "Prints each position's values and its winning moves. A position is written "
              "3,7,8 or '3 7 8' or '(3, 7, 8)' or 3+7+8. If none is given, they are read "
              "from standard input, one a line.",
          .examples = {"nim.h5 3,7,8", "nim.h5 1,2,3 4,5,6 --json"},
          .run = run_query};
}

}  // namespace retronim
