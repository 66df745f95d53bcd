#include "solver/games/disguise.hpp"

#include "solver/support/format.hpp"
#include "solver/theory/nim_strategy.hpp"
#include "solver/theory/xor_rule.hpp"

namespace retronim {

class Disguise::HiddenNim : public Theorem {
 public:
  HiddenNim(const Disguise& game, u64 squares, Play play)
      : game_(game), squares_(squares), play_(play) {}

  std::string name() const override {
    return fmt::format("{}Nim on {}", play_ == Play::Misere ? "misere " : "",
                       game_.what_is_hidden());
  }

  bool gives_grundy() const override { return game_.agreement(play_) == Agreement::GrundyValues; }

  u64 value(PositionView position) const override {
    thread_local Position heaps;
    game_.hidden_heaps(position, squares_, heaps);
    NimSum sum;
    for (const u64 heap : heaps) sum.add(heap);
    return sum.value(play_);
  }

 private:
  const Disguise& game_;
  u64 squares_;
  Play play_;
};

std::unique_ptr<Theorem> Disguise::theorem(const Space& space, Play play) const {
  if (agreement(play) == Agreement::None) return nullptr;
  return std::make_unique<HiddenNim>(*this, space.request().squares.value_or(0), play);
}

std::optional<Explained> Disguise::answer_by_theorem(const Question& question) const {
  if (agreement(question.play) == Agreement::None) return std::nullopt;
  const u64 squares = question.squares.value_or(0);
  Position heaps;
  hidden_heaps(question.position, squares, heaps);
  const NimStrategy strategy(heaps, question.play);
  Explained result{
      strategy.answer(question.position, agreement(question.play) == Agreement::GrundyValues),
      fmt::format("This is Nim on {}: {}.\n{}", what_is_hidden(), format_position(heaps),
                  strategy.explanation())};
  for (size_t i = 0; i < heaps.size(); ++i) {
    if (strategy.target(i) == heaps[i]) continue;
    moves_to(question.position, squares, i, strategy.target(i), [&](PositionView move) {
      result.answer.winning_moves.emplace_back(move.begin(), move.end());
    });
  }
  return result;
}

}  // namespace retronim
