#include "tools/operations/query.hpp"

#include <charconv>

#include "solver/analysis/analysis.hpp"
#include "solver/analysis/heap_sum.hpp"
#include "solver/misere/quotient.hpp"
#include "solver/proof/answers.hpp"
#include "solver/study/table_cursor.hpp"
#include "solver/study/table_query.hpp"
#include "solver/support/errors.hpp"
#include "solver/support/overloaded.hpp"
#include "solver/support/text.hpp"
#include "tools/operations/extension.hpp"

namespace retronim {
namespace {

void append(std::string& out, std::optional<u64> number) {
  std::array<char, 20> digits;
  out += number ? std::string_view(digits.data(),
                                   std::to_chars(digits.begin(), digits.end(), *number).ptr)
                : "null";
}

template <class T>
void append(std::string& out, const std::vector<T>& items) {
  out += '[';
  for (size_t i = 0; i < items.size(); ++i) {
    if (i > 0) out += ',';
    append(out, items[i]);
  }
  out += ']';
}

}  // namespace

Query::Query(const Solution& solution, Job job) : job_(std::move(job)) {
  const auto of_quotient = [&](const std::shared_ptr<const Quotient>& quotient) {
    quotient_ = quotient;
    return Subject{quotient->source.get(), Play::Misere, {"position"}, false};
  };
  const auto of_proof = [&](const std::shared_ptr<const proof::Proof>& proof) {
    proof_ = proof;
    proved_ = std::make_shared<proof::Answers>(*proof, job_);
    const auto& game = proof->subject.game;
    return Subject{game.game.get(), proof->subject.play, game.coordinates, game.size() == 1};
  };
  const auto of_table = [&](const std::shared_ptr<const Table>& table) {
    table_ = table;
    lookups_ = std::make_shared<TableQuery>(*table, job_);
    return Subject{table->problem().game.get(), table->problem().play, table->space().coordinates(),
                   heaps_in_box(table->space()) == 1};
  };
  subject_ = std::visit(Overloaded{of_quotient, of_proof, of_table}, solution);
}

// Why the table can answer the position neither as its own nor as a sum of its heaps, or "".
std::string Query::table_objection(PositionView position) {
  const Problem& problem = table_->problem();
  if (index_in(problem, position)) {
    if (problem.game->includes(position)) return "";
    const u64 total = table_->space().request().total.value_or(kHuge);
    return total_of(position) > total ? fmt::format("its sum is above --total {}", total)
                                      : "the rule file's `valid` rejects it";
  }
  std::string objection = table_->space().objection(position);
  const HeapRules* rules = problem.game->heap_rules();
  if (rules == nullptr || problem.blocks || !subject_.is_one_heap) return objection;
  if (!table_->columns().grundy || !heaps_add(*rules, problem.play))
    return objection +
           "; its values do not add up to those of others, but `retronim analyze` may answer it";
  if (!heaps_) {
    const Sequence values = read_sequence(*table_, table_->space().size(), job_);
    // Ferguson: the misère values of a subtraction game are the normal ones with 0 and 1 swapped.
    values.visit([&]<class T>(T* all) {
      for (u64 heap = 0; heap < values.size() && problem.play == Play::Misere; ++heap)
        all[heap] ^= T{all[heap] < 2};
    });
    heaps_ = std::make_shared<HeapValues>(*rules, values);
  }
  const u64 largest = position.empty() ? 0 : std::ranges::max(position);
  if (largest > kLargestHeap) return "an entry is above 2^63";
  if (heaps_->covers(largest)) return "";
  return fmt::format("{} is above the bound {}, and its values prove no period", largest,
                     heaps_->computed() - 1);
}

void Query::check(PositionView position) {
  if (proof_) return reject_position(*subject_.game, position, proved_->objection(position));
  const std::string cause = table_ ? table_objection(position) : quotient_->objection(position);
  if (cause.empty()) return;
  throw UsageError("position {} is not in the table: {}", quote(format_position(position)), cause);
}

u64 Query::memory_for(PositionView position) const {
  const HeapRules* rules = subject_.game->heap_rules();
  u64 moves = 0;  // of which one in a few wins
  for (const u64 heap :
       position.first(rules != nullptr && rules->can_split() ? position.size() : 0))
    moves = saturating_add(moves, rules->code() != nullptr && rules->code()->most_heaps() > 2
                                      ? saturating_mul(heap, heap)
                                      : heap);
  return 400 + 48 * position.size() + 32 * std::min(moves, u64{1} << 32);
}

std::vector<Answer> Query::answer(std::vector<Position> positions) {
  if (table_ && !heaps_) return lookups_->answer(std::move(positions));
  std::vector<Answer> answers(positions.size());
  const auto is_held = [&](const Position& position) {
    return table_ && table_->space().objection(position).empty();
  };
  parallel_for(positions.size(), [&](u64 i) {
    if (quotient_) answers[i] = quotient_->answer(positions[i], job_);
    if (proof_) answers[i] = proved_->answer(positions[i]);
    if (!table_ || is_held(positions[i])) return;
    const Game& game = *subject_.game;
    Question question{positions[i], subject_.play};
    game.tidy(question.position);
    answers[i] = answer_heap_sum(*game.heap_rules(), *heaps_, question, job_).answer;
    for (Position& move : answers[i].winning_moves) game.tidy(move);
    sort_moves(answers[i].winning_moves);
  });
  if (!table_) return answers;
  std::vector<Position> held;
  std::ranges::copy_if(positions, std::back_inserter(held), is_held);
  std::vector<Answer> found = lookups_->answer(std::move(held));
  for (size_t i = 0, next = 0; i < positions.size(); ++i) {
    if (is_held(positions[i])) answers[i] = std::move(found[next++]);
  }
  return answers;
}

void to_json(Json& out, const Answer& answer) {
  std::string line;
  append_json_line(line, answer);
  parse_json(line, out);
}

void append_json_line(std::string& out, const Answer& answer) {
  append(out += R"({"position":)", answer.position);
  (out += R"(,"outcome":")") += name_of(answer.outcome);
  append(out += R"(","grundy":)", answer.grundy);
  append(out += R"(,"remoteness":)", answer.remoteness);
  out += R"(,"winning_moves":)";
  answer.winning_sums ? append(out, *answer.winning_sums) : append(out, answer.winning_moves);
  out += answer.loopy ? R"(,"loopy":)" : R"(,"loopy":null)";
  if (answer.loopy) append(out, *answer.loopy);
  out += answer.more_winning_moves ? ",\"more_winning_moves\":true}\n" : "}\n";
}

}  // namespace retronim
