// Games whose moves are listed as vectors: `moves:(1,0)*,(2,1)`, and `slow:K`.
#include <set>

#include "solver/games/box_game.hpp"
#include "solver/games/catalogue.hpp"
#include "solver/support/errors.hpp"
#include "solver/support/text.hpp"

namespace retronim {
namespace {

using Listed = std::set<std::pair<Position, bool>, std::greater<>>;  // with whether it is a ray

Listed parse_vectors(std::string_view text) {
  Listed listed;
  const auto fail = [&](std::string_view cause) {
    throw UsageError("moves: {}; write them like moves:(1,0)*,(0,1)*,(2,1)", cause);
  };
  for (text = trim(text);; text = trim(text.substr(1))) {
    const size_t close = text.find(')');
    if (!text.starts_with('(') || close == std::string_view::npos)
      fail(quote(text) + " is no vector");
    const Position vector = parse_numbers(text.substr(1, close - 1), "moves");
    if (total_of(vector) == 0) fail("a vector of zeros is no move");
    if (!listed.empty() && listed.begin()->first.size() != vector.size())
      fail("the vectors differ in length");
    text = trim(text.substr(close + 1));
    const bool ray = text.starts_with('*');
    listed.emplace(vector, ray);
    text = trim(text.substr(ray ? 1 : 0));
    if (text.empty()) return listed;
    if (text[0] != ',') fail("a comma is missing before " + quote(text));
  }
}

std::string name_of(const Listed& listed) {
  std::vector<std::string> items;
  for (const auto& [vector, ray] : listed) items.push_back("(" + join(vector) + (ray ? ")*" : ")"));
  return "moves:" + join(items, ",");
}

moves::BoxMoves listed_cases(const Listed& listed, u64 /*heaps*/) {
  moves::BoxMoves all;
  for (const auto& [vector, ray] : listed)
    all.cases.push_back(moves::subtracting(ray ? LineMove::ray(vector) : LineMove::single(vector)));
  return all;
}

class VectorMoves : public BoxGame {
 public:
  explicit VectorMoves(const Listed& listed)
      : BoxGame(name_of(listed), std::bind_front(listed_cases, listed)), listed_(listed) {}

  void options(const SpaceRequest& /*space*/, PositionView position,
               PositionSink emit) const override {
    Position option;
    for (const auto& [vector, ray] : listed_) {
      option.assign(position.begin(), position.end());
      while (std::ranges::equal(option, vector, std::greater_equal())) {
        std::ranges::transform(option, vector, option.begin(), std::minus());
        emit(option);
        if (!ray) break;
      }
    }
  }

 private:
  std::optional<u64> fixed_heaps() const override { return listed_.begin()->first.size(); }

  // Swaps of neighbours generate every permutation.
  bool interchangeable(u64 heaps) const override {
    for (auto item : listed_) {
      for (u64 i = 0; i + 1 < heaps; ++i) {
        std::swap(item.first[i], item.first[i + 1]);
        if (!listed_.contains(item)) return false;
        std::swap(item.first[i], item.first[i + 1]);
      }
    }
    return true;
  }

  Listed listed_;
};

moves::BoxMoves one_from_each(u64 count, u64 heaps) {
  Position taken(heaps);
  std::fill_n(taken.begin(), count, 1);
  return {.cases = {moves::subtracting(LineMove::single(taken))}, .on_any_heaps = true};
}

// Takes one counter from each of exactly K heaps.
class Slow : public BoxGame {
 public:
  explicit Slow(u64 count)
      : BoxGame(fmt::format("slow:{}", count), std::bind_front(one_from_each, count)),
        count_(count) {}

  void options(const SpaceRequest& /*space*/, PositionView position,
               PositionSink emit) const override {
    Position option(position.begin(), position.end());
    take(count_, 0, option, emit);
  }

 private:
  u64 least_heaps() const override { return count_; }

  static void take(u64 count, size_t first, Position& option, PositionSink emit) {
    if (count == 0) return emit(option);
    for (size_t i = first; i + count <= option.size(); ++i) {
      if (option[i] == 0) continue;
      --option[i];
      take(count - 1, i + 1, option, emit);
      ++option[i];
    }
  }

  u64 count_;
};

}  // namespace

std::unique_ptr<Game> make_vector_moves(std::string_view argument) {
  return std::make_unique<VectorMoves>(parse_vectors(argument));
}

std::unique_ptr<Game> make_slow(std::string_view argument) {
  return std::make_unique<Slow>(parse_heap_count(argument, "slow"));
}

}  // namespace retronim
