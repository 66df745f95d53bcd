// Nim in which a move lowers several heaps, each by any amount: at most K of them (Moore), exactly
// K, or any among K neighbours on a circle.
#include <bit>

#include "solver/games/box_game.hpp"
#include "solver/games/catalogue.hpp"
#include "solver/support/errors.hpp"

namespace retronim {
namespace {

using moves::Takes;

moves::BoxMoves lowering_any(u64 least, u64 most, u64 heaps) {
  moves::BoxMoves all{.on_any_heaps = true};
  for (u64 count = least; count <= std::min(most, heaps); ++count) {
    std::vector<Takes> takes(heaps, Takes::Nothing);
    std::fill_n(takes.begin(), count, Takes::Some);
    all.cases.push_back(moves::lowering(takes));
  }
  return all;
}

// A case for each heap that is the first to be lowered, going around the circle.
moves::BoxMoves lowering_neighbours(u64 count, u64 heaps) {
  moves::BoxMoves all;
  for (size_t first = 0; first < heaps; ++first) {
    std::vector<Takes> takes(heaps, Takes::Nothing);
    for (size_t i = 0; i < count; ++i)
      takes[(first + i) % heaps] = i == 0 ? Takes::Some : Takes::Any;
    all.cases.push_back(moves::lowering(takes));
  }
  return all;
}

class SeveralHeaps : public BoxGame {
 public:
  SeveralHeaps(std::string_view family, u64 count, std::function<moves::BoxMoves(u64)> cases)
      : BoxGame(fmt::format("{}:{}", family, count), std::move(cases)), count_(count) {}

  void options(const SpaceRequest& /*space*/, PositionView position,
               PositionSink emit) const override {
    Position option(position.begin(), position.end());
    for (u64 lowered = 1; lowered >> position.size() == 0; ++lowered) {
      if (allows(lowered, position.size())) lower(lowered, position, option, emit);
    }
  }

 protected:
  u64 count() const { return count_; }

  // Whether a move may lower just this set of heaps, given as bits.
  virtual bool allows(u64 lowered, u64 heaps) const = 0;

 private:
  static void lower(u64 heaps, PositionView position, Position& option, PositionSink emit) {
    if (heaps == 0) return emit(option);
    const u64 i = lowest_bit_index(heaps);
    for (option[i] = 0; option[i] < position[i]; ++option[i])
      lower(heaps & (heaps - 1), position, option, emit);
  }

  u64 count_;
};

class Moore : public SeveralHeaps {
 public:
  explicit Moore(u64 most) : SeveralHeaps("moore", most, std::bind_front(lowering_any, 1U, most)) {}

 private:
  bool allows(u64 lowered, u64 /*heaps*/) const override {
    return static_cast<u64>(std::popcount(lowered)) <= count();
  }
};

class Exact : public SeveralHeaps {
 public:
  explicit Exact(u64 count)
      : SeveralHeaps("exact", count, std::bind_front(lowering_any, count, count)) {}

 private:
  u64 least_heaps() const override { return count(); }
  bool allows(u64 lowered, u64 /*heaps*/) const override {
    return static_cast<u64>(std::popcount(lowered)) == count();
  }
};

class Circular : public SeveralHeaps {
 public:
  explicit Circular(u64 count)
      : SeveralHeaps("circular", count, std::bind_front(lowering_neighbours, count)) {}

 private:
  u64 least_heaps() const override { return count(); }
  bool interchangeable(u64 heaps) const override { return count() == 1 || count() + 1 >= heaps; }

  bool allows(u64 lowered, u64 heaps) const override {
    for (u64 first = 0; first < heaps; ++first) {
      const u64 window = low_bits(count()) << first;
      if ((lowered & ~(window | window >> heaps)) == 0) return true;
    }
    return false;
  }
};

}  // namespace

std::unique_ptr<Game> make_moore(std::string_view argument) {
  return std::make_unique<Moore>(parse_heap_count(argument, "moore"));
}

std::unique_ptr<Game> make_exact(std::string_view argument) {
  return std::make_unique<Exact>(parse_heap_count(argument, "exact"));
}

std::unique_ptr<Game> make_circular(std::string_view argument) {
  return std::make_unique<Circular>(parse_heap_count(argument, "circular"));
}

}  // namespace retronim
