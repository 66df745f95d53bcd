// Games whose moves are listed as vectors: `moves:(1,0)*,(2,1)`, and `slow:K`.
#include <bit>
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

class VectorMoves : public BoxGame {
 public:
  explicit VectorMoves(Listed listed) : listed_(std::move(listed)) {
    for (const auto& [vector, ray] : listed_)
      moves_.push_back(ray ? LineMove::ray(vector) : LineMove::single(vector));
  }

  std::string name() const override {
    std::vector<std::string> items;
    for (const auto& [vector, ray] : listed_)
      items.push_back("(" + join(vector) + (ray ? ")*" : ")"));
    return "moves:" + join(items, ",");
  }

  void options(const SpaceRequest& /*space*/, PositionView position,
               PositionSink emit) const override {
    emit_line_options(moves_, position, emit);
  }

  std::optional<std::vector<LineMove>> line_moves(const Box& /*box*/) const override {
    return moves_;
  }

 private:
  std::optional<u64> fixed_heaps() const override { return moves_[0].first.size(); }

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
  std::vector<LineMove> moves_;
};

// Takes one counter from each of exactly K heaps.
class Slow : public BoxGame {
 public:
  explicit Slow(u64 count) : count_(count) {}

  std::string name() const override { return fmt::format("slow:{}", count_); }

  void options(const SpaceRequest& /*space*/, PositionView position,
               PositionSink emit) const override {
    emit_line_options(vectors(position.size()), position, emit);
  }

  std::optional<std::vector<LineMove>> line_moves(const Box& box) const override {
    return vectors(box.heaps());
  }

 private:
  u64 least_heaps() const override { return count_; }

  std::vector<LineMove> vectors(u64 heaps) const {
    std::vector<LineMove> moves;
    Position chosen(heaps);
    std::fill_n(chosen.rbegin(), count_, 1);
    do {
      moves.push_back(LineMove::single(chosen));
    } while (std::ranges::next_permutation(chosen).found);
    return moves;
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
