#include <unistd.h>

#include "solver/support/text.hpp"
#include "storage/table_query.hpp"
#include "tools/command.hpp"
#include "tools/display.hpp"
#include "tools/positions.hpp"
#include "tools/text_input.hpp"

namespace retronim {
namespace {

// Collects positions, since many are answered far faster together than one by one.
class Batch {
 public:
  Batch(const Table& table, Context& context)
      : table_(table),
        context_(context),
        query_(table, context.job.memory),
        room_(std::min(context.job.memory / 4, u64{1} << 28)) {}

  void add(Position position) {
    std::string objection = table_.space().objection(position);
    if (objection.empty() && !table_.problem().game->includes(position))
      objection = "the rule file's `valid` rejects it";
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
    const std::vector<Answer> answers = query_.answer(std::exchange(positions_, {}));
    const std::string_view value_name = grundy_name(*table_.problem().game, table_.problem().play);
    constexpr u64 kPiece = 4096;
    std::vector<std::string> pieces(divide_up(answers.size(), kPiece));
    parallel_ranges(0, answers.size(), kPiece, [&](u64 first, u64 end) {
      std::string& text = pieces[first / kPiece];
      for (u64 i = first; i < end; ++i) {
        context_.json ? append_answer_json(text, answers[i])
                      : append_answer_text(text, answers[i], value_name);
      }
    });
    for (const std::string& text : pieces) context_.print(text);
  }

 private:
  const Table& table_;
  Context& context_;
  TableQuery query_;
  u64 room_;  // in bytes, roughly
  u64 used_ = 0;
  std::vector<Position> positions_;
};

void answer_lines(const Space& space, Batch& batch) {
  LineReader input(STDIN_FILENO);
  PositionListParser parser(space.coordinates());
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
  const Table table(operands.empty() ? arguments.operand("the table") : operands[0]);
  Batch batch(table, context);
  if (operands.size() == 1) {
    if (isatty(STDIN_FILENO) != 0) context.note("type one position a line; Ctrl-D ends");
    answer_lines(table.space(), batch);
  }
  const bool one_heap = heaps_in_box(table.space()) == 1;
  for (Position& position : parse_position_arguments(operands.subspan(1), one_heap)) {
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
