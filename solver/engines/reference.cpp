#include "solver/engines/reference.hpp"

#include <queue>

namespace retronim {
namespace {

// A memoised depth-first search. It keeps its own stack, since a game can be very long.
std::vector<Value> search(const Game& game, const Space& space, Play play) {
  const SpaceRequest request = space.request();
  std::vector<Value> values(space.size());
  std::vector<bool> known(space.size());
  std::vector<Index> stack;
  OptionValues options;
  Position position;
  for (Index root = 0; root < space.size(); ++root) {
    for (stack.push_back(root); !stack.empty();) {
      const Index index = stack.back();
      if (known[index]) {
        stack.pop_back();
        continue;
      }
      space.unrank(index, position);
      if (!game.includes(position)) {
        values[index] = {Outcome::NotAPosition};
        known[index] = true;
        continue;
      }
      game.options(request, position, [&](PositionView option) {
        const Index child = space.rank(option);
        known[child] ? options.add(values[child]) : stack.push_back(child);
      });
      values[index] = options.value(play);
      known[index] = stack.back() == index;
    }
  }
  return values;
}

// The textbook's retrograde pass, over a stored list of each position's parents.
std::vector<Value> work_backward(const Game& game, const Space& space, Play play) {
  const SpaceRequest request = space.request();
  std::vector<Value> values(space.size(), Value{Outcome::Draw});
  std::vector<std::vector<Index>> parents(space.size());
  std::vector<u64> undecided(space.size());
  std::queue<Index> decided;
  space.for_each(0, space.size(), [&](Index index, PositionView position) {
    if (!game.includes(position)) {
      values[index].outcome = Outcome::NotAPosition;
      return;
    }
    game.options(request, position, [&](PositionView option) {
      parents[space.rank(option)].push_back(index);
      ++undecided[index];
    });
    if (undecided[index] > 0) return;
    values[index] = {play == Play::Normal ? Outcome::P : Outcome::N, kMissing, 0};
    decided.push(index);
  });
  for (; !decided.empty(); decided.pop()) {
    const Value option = values[decided.front()];
    for (const Index parent : parents[decided.front()]) {
      if (values[parent].outcome != Outcome::Draw) continue;
      if (option.outcome == Outcome::N && --undecided[parent] > 0) continue;
      values[parent] = {option.outcome == Outcome::P ? Outcome::N : Outcome::P, kMissing,
                        option.remoteness + 1};
      decided.push(parent);
    }
  }
  return values;
}

}  // namespace

std::vector<Value> solve_plainly(const Game& game, const Space& space, Play play, bool may_cycle) {
  return may_cycle || game.has_cycles() ? work_backward(game, space, play)
                                        : search(game, space, play);
}

}  // namespace retronim
