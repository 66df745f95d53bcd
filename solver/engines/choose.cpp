// Which engine solves what. The choice rests on the kind of moves and space, never on a name.
#include "solver/engines/cycles.hpp"
#include "solver/engines/faces.hpp"
#include "solver/engines/lines/lines.hpp"
#include "solver/engines/sequence/engine.hpp"
#include "solver/engines/sorted_view.hpp"
#include "solver/engines/sums/sums.hpp"
#include "solver/engines/tiers.hpp"
#include "solver/engines/unordered.hpp"
#include "solver/games/heap_game.hpp"
#include "solver/support/errors.hpp"

namespace retronim {
namespace {

std::unique_ptr<Engine> whole_box_if_quicker(const Game& game, const SortedBox& space,
                                             const Task& task) {
  u64 whole = 1;
  for (u64 i = 0; i < space.heaps(); ++i) whole = saturating_mul(whole, space.max() + 1);
  if (whole > kMaxPositions) return nullptr;
  const Box box(std::vector<u64>(space.heaps(), space.max()));
  const auto moves = game.line_moves(box);
  const auto faces = game.face_moves(box.heaps());
  if (!moves && !faces) return nullptr;
  if (moves) {
    // The lines engine spends on a position about what the tier engine spends on a move.
    u64 options = 0;
    for (const LineMove& move : *moves) options += move.count_from(box.max());
    if (whole / space.size() > options / 2 + 8) return nullptr;
  }
  auto engine = make_sorted_view(space, task, [&](const Box& all, const Task& inner) {
    return moves ? make_lines_engine(all, *moves, inner) : make_face_engine(all, *faces, inner);
  });
  return engine->memory() <= task.memory ? std::move(engine) : nullptr;
}

// The lines engine streams, so it keeps the subtraction games that have few moves, or one ray.
std::unique_ptr<Engine> sequence_if_suited(const Game& game, const Box& box, const Task& task) {
  const auto* rules = dynamic_cast<const HeapGame*>(&game);
  if (rules == nullptr || box.heaps() != 1) return nullptr;
  if (rules->can_split()) return make_sequence_engine(*rules, box.size(), task);
  if (task.columns.remoteness) return nullptr;
  if (const auto runs = rules->subtractions(box.max()[0])) {
    u64 single_moves = 0;
    for (const Progression& run : *runs) {
      if (run.first + run.count * run.step < box.size() || run.count == 1)
        single_moves += run.count;
    }
    if (single_moves < 24) return nullptr;
  }
  auto engine = make_sequence_engine(*rules, box.size(), task);
  return engine->memory() <= task.memory ? std::move(engine) : nullptr;
}

}  // namespace

std::unique_ptr<Engine> choose_engine(const Game& game, const Space& space, const Task& task) {
  if (game.has_cycles()) {
    if (task.columns.grundy) {
      throw UsageError(
          "{} has cycles, so it has no Grundy values; --values can be outcome or remoteness",
          game.name());
    }
    return make_cycle_engine(space, game.graph(space), task);
  }
  if (const auto* box = dynamic_cast<const Box*>(&space)) {
    if (auto engine = sequence_if_suited(game, *box, task)) return engine;
    if (const auto moves = game.line_moves(*box)) return make_lines_engine(*box, *moves, task);
    if (const auto faces = game.face_moves(box->heaps()))
      return make_face_engine(*box, *faces, task);
    if (game.rule_file() != nullptr) return make_unordered_engine(game, *box, task);
  }
  if (const auto* sorted = dynamic_cast<const SortedBox*>(&space)) {
    if (auto engine = whole_box_if_quicker(game, *sorted, task)) return engine;
  }
  if (const auto* sums = dynamic_cast<const Sums*>(&space)) {
    return make_sums_engine(*sums, dynamic_cast<const HeapGame&>(game).rules(), task);
  }
  return make_tier_engine(space, game.graph(space), task);
}

}  // namespace retronim
