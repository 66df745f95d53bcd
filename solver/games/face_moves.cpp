// A set is lowered from its first heap to its last. Two beginnings that end at the same heap share
// a line if they can go on in the same ways: in Moore's Nim, if they are equally long. The ways to
// go on are again a table of sets, on the heaps that are left. Its first half has those without the
// next heap, and its second half those with it.
#include "solver/games/face_moves.hpp"

#include <map>

namespace retronim {

FaceMoves lines_lowering(std::string_view sets) {
  // For each table of ways to go on, the beginnings that have it, as what a line would take in.
  using Beginnings = std::map<std::string_view, FaceLine>;
  const auto add = [](Beginnings& all, std::string_view ways, const FaceLine& more) {
    if (ways.find(char{1}) == std::string_view::npos) return;
    FaceLine& known = all[ways];
    known.takes_value |= more.takes_value;
    known.inputs.insert(known.inputs.end(), more.inputs.begin(), more.inputs.end());
  };
  FaceMoves lines;
  Beginnings so_far = {{sets, {.takes_value = true}}};
  for (size_t axis = 0, half = sets.size() / 2; half > 0; ++axis, half /= 2) {
    Beginnings next;
    Beginnings lowering;
    for (const auto& [ways, beginnings] : so_far) {
      add(next, ways.substr(0, half), beginnings);
      add(lowering, ways.substr(half), beginnings);
    }
    for (const auto& [ways, fed] : lowering) {
      add(next, ways, {.inputs = {lines.size()}});
      lines.push_back({axis, fed.takes_value, fed.inputs, ways[0] != 0});
    }
    so_far = std::move(next);
  }
  return lines;
}

}  // namespace retronim
