#include "solver/engines/reference.hpp"

namespace retronim {

// A memoised depth-first search. It keeps its own stack, since a game can be very long.
std::vector<Value> solve_plainly(const Game& game, const Space& space, Play play) {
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
      game.options(space, position, [&](PositionView option) {
        const Index child = space.rank(option);
        known[child] ? options.add(values[child]) : stack.push_back(child);
      });
      values[index] = options.value(play);
      known[index] = stack.back() == index;
    }
  }
  return values;
}

}  // namespace retronim
