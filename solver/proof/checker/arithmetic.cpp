#include "solver/proof/checker/arithmetic.hpp"

#include <boost/multiprecision/cpp_int.hpp>

namespace retronim::proof {
namespace {

// The sum of `factors` times the tracks is at least 0, provided that the tracks are numerals.
//
// With n digits to come, those that were read are worth s U(n) + t U(n - 1), and the state is (s,
// t). The rest of a track is below U(n), so the sum is between (s + below) U(n) + t U(n - 1) and (s
// + above) U(n) + t U(n - 1). As sequences in n these bounds obey the recurrence of the places, so
// a sign that one has at n = 0 and 1 it has for ever. The state then becomes just that sign.
Automaton inequality(const std::vector<i64>& factors, const Numeration& numeration,
                     Budget& budget) {
  const Alphabet alphabet(numeration.digits(), factors.size());
  i64 below = 0;
  i64 above = 0;
  for (const i64 factor : factors) (factor < 0 ? below : above) += factor;
  const auto at_0 = [&](i64 s, i64 t) { return s + t * numeration.before_first; };
  const auto at_1 = [&](i64 s, i64 t) { return at_0(numeration.p * s + t, numeration.q * s); };
  return explore<i64>(
      alphabet, {0, 0},
      [&](const auto& state, u32 letter, auto& target) {
        if (state.size() == 1) return target.push_back(state[0]);
        i64 s = numeration.p * state[0] + state[1];
        const i64 t = numeration.q * state[0];
        for (size_t i = 0; i < factors.size(); ++i) s += factors[i] * alphabet.digit(letter, i);
        if (at_0(s + below, t) >= 0 && at_1(s + below, t) >= 0) return target.push_back(1);
        if (at_0(s + above, t) < 0 && at_1(s + above, t) < 0) return target.push_back(-1);
        target = {s, t};
      },
      [&](const auto& state) {
        return (state.size() == 1 ? state[0] : at_0(state[0], state[1])) >= 0;
      },
      budget);
}

// The constant is a further track, so that it costs states by its digits and not by its size.
Relation at_least_zero(const moves::Form& form, const Numeration& numeration, Budget& budget) {
  Tracks variables;
  std::vector<i64> factors;
  for (size_t variable = 0; variable < moves::kVariables; ++variable) {
    if (form.by[variable] != 0) variables.push_back(variable), factors.push_back(form.by[variable]);
  }
  Tracks all = variables;
  all.push_back(moves::kVariables);
  factors.push_back(form.constant < 0 ? -1 : 1);
  const Automaton sum = both(inequality(factors, numeration, budget),
                             numerals(numeration, all.size(), budget), budget);
  const Alphabet digits(numeration.digits(), 1);
  const Word constant =
      word_of(std::array{static_cast<u64>(std::abs(form.constant))}, numeration.places(), digits);
  return conjoin({sum, all}, {just(constant, digits, budget), {all.back()}}, variables, budget);
}

}  // namespace

// The state lists the tracks whose last digit was p. One past the last track stands for failure.
Automaton numerals(const Numeration& numeration, size_t tracks, Budget& budget) {
  const Alphabet alphabet(numeration.digits(), tracks);
  const std::vector<size_t> failed = {tracks};
  return explore<size_t>(
      alphabet, {},
      [&](const auto& full, u32 letter, auto& target) {
        const auto goes_on = [&](size_t track) { return alphabet.digit(letter, track) != 0; };
        if (full == failed || std::ranges::any_of(full, goes_on)) return target.push_back(tracks);
        for (size_t track = 0; track < tracks; ++track) {
          if (alphabet.digit(letter, track) == numeration.p) target.push_back(track);
        }
      },
      [&](const auto& full) { return full != failed && (full.empty() || numeration.before_first); },
      budget);
}

Relation solutions(const moves::System& system, const Tracks& kept, const Numeration& numeration,
                   Budget& budget) {
  Relation found{numerals(numeration, 0, budget), {}};
  for (const moves::Form& form : system) {
    const Relation bound = at_least_zero(form, numeration, budget);
    Tracks all;
    std::ranges::set_union(found.variables, bound.variables, std::back_inserter(all));
    found = conjoin(found, bound, all, budget);
  }
  return conjoin(found, {numerals(numeration, kept.size(), budget), kept}, kept, budget);
}

Word word_of(PositionView position, std::span<const u64> places, const Alphabet& alphabet) {
  const u64 largest = std::ranges::max(position);
  Word word(static_cast<size_t>(std::ranges::upper_bound(places, largest) - places.begin()));
  for (size_t track = 0; track < position.size(); ++track) {
    u64 rest = position[track];
    for (size_t i = 0; i < word.size(); ++i) {
      const u64 place = places[word.size() - 1 - i];
      word[i] += static_cast<u32>(rest / place) * alphabet.weight(track);
      rest %= place;
    }
  }
  return word;
}

std::vector<std::string> entries_of(const Word& word, const Numeration& numeration,
                                    const Alphabet& alphabet) {
  using namespace boost::multiprecision;
  using Large = number<cpp_int_backend<>, et_off>;
  std::vector<std::string> entries;
  for (size_t track = 0; track < alphabet.tracks(); ++track) {
    Large s = 0;  // as in inequality()
    Large t = 0;
    for (const u32 letter : word) {
      const Large next = s * numeration.p + t + alphabet.digit(letter, track);
      t = s * numeration.q;
      s = next;
    }
    entries.push_back((s + t * numeration.before_first).str());
  }
  return entries;
}

}  // namespace retronim::proof
