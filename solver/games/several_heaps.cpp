// Nim in which a move lowers several heaps, each by any amount: at most K of them (Moore), exactly
// K, or any among K neighbours on a circle.
#include <bit>

#include "solver/games/box_game.hpp"
#include "solver/games/catalogue.hpp"
#include "solver/support/errors.hpp"
#include "solver/support/text.hpp"
#include "solver/theory/moore_rule.hpp"

namespace retronim {
namespace {

class SeveralHeaps : public BoxGame {
 public:
  SeveralHeaps(std::string_view family, std::string_view argument)
      : count_(parse_heap_count(argument, family)), name_(fmt::format("{}:{}", family, count_)) {}

  std::string name() const override { return name_; }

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

  // A line for each axis and each number of heaps lowered, of which that axis is the last.
  FaceMoves lines_by_count(u64 heaps, u64 least) const {
    FaceMoves lines;
    std::vector<std::vector<size_t>> with_count(count_ + 1);
    for (size_t axis = 0; axis < heaps; ++axis) {
      for (u64 lowered = std::min(count_, axis + 1); lowered > 0 && lowered + heaps - axis > least;
           --lowered) {
        with_count[lowered].push_back(lines.size());
        lines.push_back({axis, lowered == 1, with_count[lowered - 1], lowered >= least});
      }
    }
    return lines;
  }

 private:
  static void lower(u64 heaps, PositionView position, Position& option, PositionSink emit) {
    if (heaps == 0) return emit(option);
    const u64 i = lowest_bit_index(heaps);
    for (option[i] = 0; option[i] < position[i]; ++option[i])
      lower(heaps & (heaps - 1), position, option, emit);
  }

  u64 count_;
  std::string name_;
};

class Moore : public SeveralHeaps {
 public:
  using SeveralHeaps::SeveralHeaps;

  std::optional<FaceMoves> face_moves(u64 heaps) const override { return lines_by_count(heaps, 1); }

  std::unique_ptr<Theorem> theorem(const Space& /*space*/, Play play) const override {
    return play == Play::Normal ? moore_theorem(count()) : nullptr;
  }

  std::optional<Explained> answer_by_theorem(const Question& question) const override {
    if (question.play == Play::Misere) return std::nullopt;
    const Position& heaps = question.position;
    const auto theorem = moore_theorem(count());
    Explained result{{heaps, theorem->value(heaps) == 0 ? Outcome::P : Outcome::N},
                     moore_explanation(heaps, count())};
    if (result.answer.outcome == Outcome::P) return result;
    std::vector<Position>& moves = result.answer.winning_moves;
    u64 most_options = heaps.size() <= kMaxHeaps ? 1 : kHuge;
    for (const u64 heap : heaps) most_options = saturating_mul(most_options, heap + 1);
    if (most_options > u64{1} << 24) {
      moves.push_back(moore_winning_move(heaps, count()));
      result.answer.more_winning_moves = true;
      return result;
    }
    options({}, heaps, [&](PositionView option) {
      if (theorem->value(option) == 0) moves.emplace_back(option.begin(), option.end());
    });
    return result;
  }

 private:
  bool allows(u64 lowered, u64 /*heaps*/) const override {
    return static_cast<u64>(std::popcount(lowered)) <= count();
  }
};

class Exact : public SeveralHeaps {
 public:
  using SeveralHeaps::SeveralHeaps;

  std::optional<FaceMoves> face_moves(u64 heaps) const override {
    return lines_by_count(heaps, count());
  }

 private:
  u64 least_heaps() const override { return count(); }
  bool allows(u64 lowered, u64 /*heaps*/) const override {
    return static_cast<u64>(std::popcount(lowered)) == count();
  }
};

class Circular : public SeveralHeaps {
 public:
  using SeveralHeaps::SeveralHeaps;

  // For each first heap that is lowered, a line for each last one.
  std::optional<FaceMoves> face_moves(u64 heaps) const override {
    FaceMoves lines;
    for (size_t first = 0; first < heaps; ++first) {
      std::vector<size_t> before;
      for (size_t i = 0; i < count(); ++i) {
        lines.push_back({(first + i) % heaps, i == 0, before, true});
        before.push_back(lines.size() - 1);
      }
    }
    return lines;
  }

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
  return std::make_unique<Moore>("moore", argument);
}
std::unique_ptr<Game> make_exact(std::string_view argument) {
  return std::make_unique<Exact>("exact", argument);
}

std::unique_ptr<Game> make_circular(std::string_view argument) {
  return std::make_unique<Circular>("circular", argument);
}

}  // namespace retronim
