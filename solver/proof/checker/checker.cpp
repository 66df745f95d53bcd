#include "solver/proof/checker/checker.hpp"

#include "solver/proof/checker/arithmetic.hpp"
#include "solver/support/errors.hpp"
#include "solver/support/text.hpp"

namespace retronim::proof {
namespace {

using moves::Form;

StagedMoves staged_or_refused(const Cases& cases) {
  try {
    return StagedMoves(cases);
  } catch (const moves::TooLarge&) {
    throw UsageError(
        "a move or a condition has too many cases, or too large numbers, to be proved");
  }
}

}  // namespace

Moves::Moves(const Cases& cases, const Numeration& numeration, Budget& budget)
    : staged_(staged_or_refused(cases)) {
  for (const Stage& stage : staged_.stages)
    relations_.push_back(solutions(stage.conditions, stage.variables, numeration, budget));
}

// A move shares the work on its first stages with the move before it.
void Moves::for_each_preimage(const Automaton& set, Budget& budget,
                              FunctionRef<bool(const Automaton&)> visit) const {
  const Tracks coordinates = first_variables(set.alphabet.tracks());
  std::vector<Automaton> sets = {set};  // after each number of stages
  std::span<const size_t> last;
  for (const std::vector<size_t>& move : staged_.moves) {
    const auto shared = std::ranges::mismatch(move, last).in1;
    sets.erase(sets.begin() + (shared - move.begin()) + 1, sets.end());
    for (const size_t stage : std::span(shared, move.end())) {
      const Relation targets{sets.back(), staged_.stages[stage].after(coordinates.size())};
      sets.push_back(conjoin(targets, relations_[stage], coordinates, budget).automaton);
    }
    if (!visit(sets.back())) return;
    last = move;
  }
}

Automaton Moves::preimage(const Automaton& set, Budget& budget) const {
  Automaton all = except(set, set, budget);
  for_each_preimage(set, budget, [&](const Automaton& some) {
    all = either(all, some, budget);
    return true;
  });
  return all;
}

Checker::Checker(const LinearGame& game, Play play, const Numeration& numeration, Budget& budget)
    : numeration_(numeration),
      moves_(game.moves, numeration, budget),
      valid_(Moves(game.valid, numeration, budget)
                 .preimage(numerals(numeration, game.size(), budget), budget)),
      ended_{positions(game.lost, budget), positions(game.won, budget)},
      open_(except(valid_, either(ended_[0], ended_[1], budget), budget)) {
  if (const auto word = first_word(both(ended_[0], ended_[1], budget))) {
    throw UsageError("{}: position {} is both lost and won", game.game->name(),
                     join(entries_of(*word, numeration, valid_.alphabet), ","));
  }
  check_play_ends(game, budget);
  if (play == Play::Normal) return;
  const Automaton stuck = except(open_, moves_.preimage(valid_, budget), budget);
  if (game.game->structure().has_dead_end && !first_word(stuck)) reject_misere(*game.game);
  ended_[1] = either(ended_[1], stuck, budget);
  open_ = except(open_, stuck, budget);
}

// Looks for measures m1, m2, .. whose tuple every move lowers in lexicographic order. Any measure
// will do next that no move raises, of those that leave the earlier ones as they are.
void Checker::check_play_ends(const LinearGame& game, Budget& budget) const {
  const moves::System anywhere = moves::within(Position(game.size(), kHuge));
  const auto is_possible = [&](moves::Case move, const Form& condition) {
    move.conditions.push_back(condition);
    if (!moves::may_hold(move.conditions + move.results + anywhere)) return false;
    const Automaton sources = Moves({move}, numeration_, budget).preimage(valid_, budget);
    return first_word(both(sources, open_, budget)).has_value();
  };
  Cases tied = game.moves;
  moves::System measures = {moves::sum_of(game.size())};
  for (size_t i = game.size(); i-- > 0;) measures.push_back(Form::variable(i));
  while (!tied.empty()) {
    const auto measure = std::ranges::find_if(measures, [&](const Form& each) {
      return std::ranges::none_of(tied, [&](const moves::Case& move) {
        return is_possible(move, rise_of(each, move) - Form::number(1));
      });
    });
    if (measure == measures.end()) {
      throw UsageError(
          "nothing can be proved of {}: play may not end, since its moves lower neither the sum of "
          "the coordinates nor a lexicographic order of them",
          game.game->name());
    }
    std::erase_if(tied,
                  [&](const auto& move) { return !is_possible(move, rise_of(*measure, move)); });
    for (moves::Case& move : tied) move.conditions.push_back(rise_of(*measure, move));
    measures.erase(measure);
  }
}

Automaton Checker::positions(const Cases& condition, Budget& budget) const {
  return Moves(condition, numeration_, budget).preimage(valid_, budget);
}

Automaton Checker::positions(const Automaton& words, Budget& budget) const {
  Automaton set = both(words, valid_, budget);
  if (set.step(0, 0) != 0)
    throw UsageError("the automaton is no set of positions: leading zeros change its answer");
  return set;
}

// A claim that is slightly wrong can swell the test past all memory. Often it has left out the one
// position of some line, so the first line along each axis that it misses is tested by itself.
std::optional<Word> Checker::refute_on_bare_lines(const Automaton& claim, Budget& budget) const {
  const Tracks all = first_variables(claim.alphabet.tracks());
  Automaton stranded = except(claim, claim, budget);
  for (const size_t axis : all) {
    Tracks others = all;
    std::erase(others, axis);
    const auto lines_of = [&](const Automaton& set) {
      return conjoin({set, all}, {valid_, all}, others, budget).automaton;
    };
    const Automaton bare = except(lines_of(open_), lines_of(claim), budget);
    if (const auto word = first_word(bare)) {
      const Relation line{just(*word, bare.alphabet, budget), others};
      stranded = either(stranded, conjoin({open_, all}, line, all, budget).automaton, budget);
    }
  }
  moves_.for_each_preimage(claim, budget, [&](const Automaton& sources) {
    stranded = except(stranded, sources, budget);
    return true;
  });
  return first_word(stranded);
}

std::optional<Word> Checker::refute(const Automaton& claim, Budget& budget) {
  const Automaton ended =
      proved_.size() < ended_.size() ? ended_[proved_.size()] : except(claim, claim, budget);
  const Automaton inside = both(claim, open_, budget);
  std::optional<Word> wrong = first_word(except(ended, claim, budget));
  if (!wrong) wrong = first_word(except(except(claim, open_, budget), ended, budget));
  if (wrong) return wrong;

  // No move may lead into the claim from inside it, and one must from every other position.
  Automaton outside = except(open_, claim, budget);
  Automaton stranded = outside;
  bool has_swollen = false;
  moves_.for_each_preimage(claim, budget, [&](const Automaton& sources) {
    wrong = first_word(both(inside, sources, budget));
    if (!wrong && stranded.states() > 32 * claim.states() + 4096 &&
        !std::exchange(has_swollen, true))
      wrong = refute_on_bare_lines(claim, budget);
    if (!wrong) stranded = except(stranded, sources, budget);
    return !wrong;
  });
  if (!wrong) wrong = first_word(stranded);
  if (wrong) return wrong;
  proved_.push_back(claim);
  open_ = std::move(outside);
  return std::nullopt;
}

}  // namespace retronim::proof
