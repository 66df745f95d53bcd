#include "solver/study/table_query.hpp"

#include "solver/analysis/list_answer.hpp"
#include "solver/values/definition.hpp"
#include "solver/values/kernels.hpp"

namespace retronim {
namespace {

// The loaded bits lie in pages with a cache line between them. Otherwise the options along one
// axis, which are often a power of two apart, would all fall in the same cache set.
constexpr unsigned kPageBits = 20;
constexpr u64 kPage = u64{1} << kPageBits;
constexpr u64 kPageGap = 512;

constexpr u64 kFewPositions = 8;

constexpr u64 bit_of(Index index) { return index + (index >> kPageBits) * kPageGap; }

}  // namespace

TableQuery::TableQuery(const Table& table, Job job) : table_(table), job_(std::move(job)) {
  if (table.sparse() != nullptr) sparse_.emplace(table, job_);
  if (!sparse_) finder_.emplace(table.problem());
}

// Many positions share one copy of the table, if it fits.
std::vector<Answer> TableQuery::answer_lists(const std::vector<Position>& positions) {
  answered_ += positions.size();
  if (!copy_ && answered_ > kFewPositions && MemoryTable::memory(table_) < job_.memory / 4)
    copy_.emplace(table_.problem(), table_.summary(), table_.reader());
  const auto look_up = [&](std::span<const Index> indices) {
    if (!copy_) return table_.look_up(indices);
    std::vector<Value> values;
    for (const Index index : indices) values.push_back(copy_->at(index));
    return values;
  };
  std::vector<Answer> answers(positions.size());
  parallel_for(positions.size(), [&](u64 i) {
    job_.throw_if_stopped();
    answers[i] = answer_list(table_.problem(), table_.columns(), positions[i], look_up);
  });
  return answers;
}

std::vector<Answer> TableQuery::answer(std::vector<Position> positions) {
  if (table_.problem().game->list_rules() != nullptr) return answer_lists(positions);
  std::vector<Answer> answers(positions.size());
  if (sparse_) {
    parallel_for(answers.size(),
                 [&](u64 i) { answers[i] = sparse_->answer(std::move(positions[i])); });
    return answers;
  }
  std::vector<Index> indices(positions.size());
  for (size_t i = 0; i < positions.size(); ++i) {
    indices[i] = table_.space().rank(positions[i]);
    table_.space().tidy(answers[i].position = std::move(positions[i]));
  }
  const Columns columns = table_.columns();
  for (auto answer = answers.begin(); const Value& value : table_.look_up(indices)) {
    if (value.outcome == Outcome::NotAPosition)
      reject_position(*table_.problem().game, answer->position, "`valid` rejects it");
    *answer = answer_with(std::move(answer->position), value, {}, columns);
    if (answer->loopy && !loopy_) loopy_.emplace(table_, job_);
    if (answer->loopy) answer->loopy = loopy_->of(answer->position);
    ++answer;
  }
  answered_ += answers.size();
  if (table_.problem().has_parts()) {
    find_moves_by_nim_sum(answers, indices);
  } else if (p_positions_.size() > 0 || (answered_ > kFewPositions && load_p_positions())) {
    find_moves_in_memory(answers, indices);
  } else {
    for (Answer& answer : answers) find_moves_in_file(answer);
  }
  if (table_.columns().remoteness) put_quickest_first(answers);
  return answers;
}

bool TableQuery::load_p_positions() {
  const u64 size = table_.space().size();
  if (bit_of(size) / 8 > job_.memory / 2) return false;
  p_positions_ = Buffer<u64>(words_for(bit_of(size)));
  Pool<std::array<Values, 2>> pool;
  parallel_ranges(0, size, 4 * kPage, [&](Index first, Index end) {
    const auto scratch = pool.borrow();
    auto& [outcomes, packed] = *scratch;
    table_.read(Column::Outcome, first, end - first, outcomes);
    if (outcomes.width() == 8) pack_matches<u8>(outcomes.as<u8>(), end - first, 3, 1, packed);
    const u64* bits = outcomes.width() == 1 ? outcomes.bits() : packed.bits();
    for (Index at = first; at < end; at += kPage) {
      append_bits(p_positions_.data(), bit_of(at), bits, at - first, std::min(kPage, end - at));
    }
  });
  return true;
}

template <class IsP>
void TableQuery::find_moves(Answer& answer, const IsP& is_p) const {
  if (answer.outcome != Outcome::N) return;
  std::vector<Position>& moves = answer.winning_moves;
  answer.more_winning_moves = !finder_->find_p_options(answer.position, is_p, moves, job_);
  for (Position& move : moves) table_.space().tidy(move);
  sort_moves(moves);
}

void TableQuery::find_moves_in_memory(std::span<Answer> answers,
                                      std::span<const Index> indices) const {
  const u64 plane = table_.space().size() / table_.space().shape()[0];
  std::vector<std::pair<u64, size_t>> order(answers.size());
  for (size_t i = 0; i < order.size(); ++i) order[i] = {indices[i] % plane, i};
  std::ranges::sort(order);
  const u64* bits = p_positions_.data();
  parallel_ranges(0, order.size(), 256, [&](u64 first, u64 end) {
    for (u64 i = first; i < end; ++i) {
      find_moves(answers[order[i].second],
                 [bits](const auto& parts) { return test_bit(bits, bit_of(parts[0])); });
    }
  });
}

// A first pass only gathers the options, so that each chunk is read once for many of them.
void TableQuery::find_moves_in_file(Answer& answer) const {
  constexpr size_t kBatch = size_t{1} << 18;
  std::vector<Index> options;
  std::vector<Index> p_options;
  const auto sift = [&] {
    const std::vector<u32> outcomes = table_.look_up(Column::Outcome, options);
    for (size_t i = 0; i < options.size(); ++i) {
      if (static_cast<Outcome>(outcomes[i]) == Outcome::P) p_options.push_back(options[i]);
    }
    options.clear();
  };
  find_moves(answer, [&](const auto& parts) {
    options.push_back(parts[0]);
    if (options.size() == kBatch) sift();
    return false;
  });
  sift();
  std::ranges::sort(p_options);
  find_moves(answer,
             [&](const auto& parts) { return std::ranges::binary_search(p_options, parts[0]); });
}

// A sum is P when the values of its parts cancel. They come before the position that fell apart.
void TableQuery::find_moves_by_nim_sum(std::span<Answer> answers, std::span<const Index> indices) {
  const u64 size = indices.empty() ? 0 : std::ranges::max(indices) + 1;
  job_.reserve(kBaseMemory + size * table_.width(Column::Grundy) / 8, "the values up to that heap");
  if (size > grundy_.size()) table_.read(Column::Grundy, 0, size, grundy_);
  const auto value_at = [&](Index part) { return Value{.grundy = grundy_[part]}; };
  parallel_for(answers.size(), [&](u64 i) {
    find_moves(answers[i],
               [&](const auto& parts) { return value_of_option(parts, {}, value_at).grundy == 0; });
  });
}

void TableQuery::put_quickest_first(std::span<Answer> answers) const {
  std::vector<Index> indices;
  for (const Answer& answer : answers) {
    if (answer.winning_moves.size() < 2) continue;
    for (const Position& move : answer.winning_moves) indices.push_back(table_.space().rank(move));
  }
  const std::vector<u32> remoteness = table_.look_up(Column::Remoteness, indices);
  auto next = remoteness.begin();
  std::vector<std::pair<u32, Position>> timed;
  for (Answer& answer : answers) {
    if (answer.winning_moves.size() < 2) continue;
    timed.clear();
    for (Position& move : answer.winning_moves) timed.emplace_back(*next++, std::move(move));
    std::ranges::sort(timed);
    for (size_t i = 0; i < timed.size(); ++i) answer.winning_moves[i] = std::move(timed[i].second);
  }
}

}  // namespace retronim
