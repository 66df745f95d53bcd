#include "tools/operations/proof/mona.hpp"

#include <map>
#include <set>

#include "solver/proof/checker/stages.hpp"
#include "solver/support/errors.hpp"
#include "solver/support/text.hpp"

namespace retronim::proof {
namespace {

using Texts = std::vector<std::string>;

constexpr std::string_view kArithmetic = R"(
# A number is the set of the places of its ones, and place 0 is the most significant.
ws1s;
var1 places;

pred is_number(var2 A) = all1 p: p in A => p < places;
pred at_most(var2 A, B) = all1 p: p in A \ B => ex1 r: r < p & r in B \ A;

# C has the places from which a carry comes.
pred plus(var2 A, B, S) = is_number(S) & ex2 C: is_number(C) & 0 notin C & all1 p: p < places =>
  (p in S <=> (p in A <=> (p in B <=> p + 1 in C))) &
  (p in C <=> (p in A & p in B | p + 1 in C & (p in A | p in B)));

# A position has zeros in front, so that every target and every sum fits.
pred has_room(var2 A) = is_number(A) & all1 p: p in A => p >= 128;
)";

std::string all_of(const Texts& parts) { return parts.empty() ? "true" : join(parts, " & "); }

std::string any_of(const Texts& parts, std::string_view separator = " | ") {
  return parts.empty() ? "false" : "(" + join(parts, separator) + ")";
}

std::string name_of(size_t variable) {
  return fmt::format("{}{}", "XUY"[variable / kMaxHeaps], variable % kMaxHeaps);
}

std::string names_of(const Tracks& variables) {
  Texts names;
  for (const size_t variable : variables) names.push_back(name_of(variable));
  return join(names, ", ");
}

// Builds sums from the outside in: each is a new number, within which the rest is said.
class Additions {
 public:
  std::string side(const moves::Form& form, i64 sign) {
    std::string sum;
    const auto add = [&](const std::string& term) { sum = sum.empty() ? term : plus(sum, term); };
    for (size_t variable = 0; variable < moves::kVariables; ++variable) {
      if (const i64 factor = sign * form.by[variable]; factor > 0)
        add(times(name_of(variable), static_cast<u64>(factor)));
    }
    if (sign * form.constant > 0) add(constant(static_cast<u64>(sign * form.constant)));
    return sum.empty() ? "empty" : sum;
  }

  std::string around(const std::string& inner) const {
    return text_ + inner + std::string(count_, ')');
  }

 private:
  std::string define(const auto& condition) {
    std::string name = fmt::format("T{}", count_++);
    text_ += fmt::format("(ex2 {}: {} & ", name, condition(name));
    return name;
  }

  std::string plus(const std::string& left, const std::string& right) {
    return define(
        [&](const auto& sum) { return fmt::format("plus({}, {}, {})", left, right, sum); });
  }

  std::string times(const std::string& term, u64 factor) {
    if (factor == 1) return term;
    const std::string half = times(term, factor / 2);
    return factor % 2 == 0 ? plus(half, half) : plus(plus(half, half), term);
  }

  std::string constant(u64 number) {
    const u64 length = std::bit_width(number);
    Texts ones;
    for (u64 i = 0; i < length; ++i) {
      if ((number >> (length - 1 - i) & 1) != 0) ones.push_back(fmt::format("p + {}", i));
    }
    return define([&](const auto& name) {
      return fmt::format("(ex1 p: p + {} = places & {} = {{{}}})", length, name, join(ones, ", "));
    });
  }

  std::string text_;
  size_t count_ = 0;
};

std::string stage_text(const Stage& stage) {
  Texts bounds;
  for (const moves::Form& form : stage.conditions) {
    Additions sums;
    const std::string less = sums.side(form, -1);
    const std::string more = sums.side(form, 1);
    bounds.push_back(sums.around(fmt::format("at_most({}, {})", less, more)));
  }
  for (const size_t variable : stage.variables)
    bounds.push_back("is_number(" + name_of(variable) + ")");
  std::string text = join(bounds, " &\n  ");
  for (size_t unknown = moves::kFirstUnknown; unknown < moves::kFirstTarget; ++unknown) {
    if (moves::mentions(stage.conditions, unknown))
      text = fmt::format("ex2 {0}: is_number({0}) & {1}", name_of(unknown), text);
  }
  return text;
}

class MonaWriter {
 public:
  explicit MonaWriter(size_t coordinates) : coordinates_(first_variables(coordinates)) {}

  // Defines a set of positions, and returns its name. If it said nothing of the places past the
  // last, a union would need a state for each choice of its parts.
  std::string define(const std::string& name, const std::string& body) {
    text += fmt::format("pred {}(var2 {}) = {} &\n  ({});\n", name, names_of(coordinates_),
                        of_each("is_number"), body);
    return name;
  }

  std::string here(const std::string& set) const {
    return set + "(" + names_of(coordinates_) + ")";
  }

  // The positions from which one of the moves leads into the set.
  std::string preimage(const std::string& name, const Cases& cases, const std::string& set) {
    const StagedMoves staged(cases);
    Texts all;
    for (const std::vector<size_t>& move : staged.moves) {
      std::string last = set;
      for (const size_t stage : move) last = step(staged.stages[stage], last);
      all.push_back(here(last));
    }
    return define(name, any_of(all, " |\n  "));
  }

  // The state at each place is written in binary on further sets.
  std::string automaton(const std::string& name, const Automaton& automaton) {
    Texts bits;
    for (u32 i = 0; i == 0 || (automaton.states() - 1) >> i != 0; ++i)
      bits.push_back(fmt::format("S{}", i));
    const auto is_in = [&](u32 state, std::string_view place) {
      Texts parts;
      for (u32 i = 0; i < bits.size(); ++i)
        parts.push_back(fmt::format("{} {} S{}", place, (state >> i & 1) != 0 ? "in" : "notin", i));
      return all_of(parts);
    };
    const u32 sink = automaton.sink();
    Texts steps;
    Texts ends;
    for (u32 state = 0; state < automaton.states(); ++state) {
      if (automaton.accepts[state] != 0) ends.push_back(is_in(state, "places"));
      std::map<u32, Texts> columns;
      for (u32 letter = 0; letter < automaton.alphabet.size(); ++letter) {
        if (const u32 target = automaton.step(state, letter); target != sink)
          columns[target].push_back(column(automaton.alphabet, letter));
      }
      Texts arrows;
      for (const auto& [target, all] : columns)
        arrows.push_back(is_in(target, "p + 1") + " & " + any_of(all, " |\n        "));
      if (state != sink) steps.push_back(is_in(state, "p") + " & " + any_of(arrows, " |\n      "));
    }
    return define(name,
                  fmt::format("ex2 {}: {} & {} & all1 p: p < places =>\n    {}", join(bits, ", "),
                              is_in(0, "0"), any_of(ends), any_of(steps, " |\n    ")));
  }

  // MONA tries all values of a free variable. A quantifier would make a false claim exhaust memory.
  std::string for_all(const std::string& claim) const {
    return fmt::format("var2 {};\nplaces >= 128 & {} =>\n  {};\n", names_of(coordinates_),
                       of_each("has_room"), claim);
  }

  std::string text;

 private:
  std::string of_each(const std::string& test) const {
    Texts all;
    for (const size_t i : coordinates_) all.push_back(test + "(" + name_of(i) + ")");
    return all_of(all);
  }

  std::string column(const Alphabet& alphabet, u32 letter) const {
    Texts digits;
    for (const size_t i : coordinates_)
      digits.push_back((alphabet.digit(letter, i) != 0 ? "p in " : "p notin ") + name_of(i));
    return all_of(digits);
  }

  std::string step(const Stage& stage, const std::string& set) {
    const auto [entry, is_new] =
        steps_.emplace(std::pair(stage, set), fmt::format("step{}", steps_.size()));
    if (!is_new) return entry->second;
    std::string body = fmt::format("({}) &\n  {}({})", stage_text(stage), set,
                                   names_of(stage.after(coordinates_.size())));
    for (const size_t variable : stage.variables) {
      if (variable >= moved(0)) body = fmt::format("ex2 {}: {}", name_of(variable), body);
    }
    return define(entry->second, body);
  }

  Tracks coordinates_;
  std::map<std::pair<Stage, std::string>, std::string> steps_;
};

}  // namespace

std::string mona_text(const Proof& proof) {
  if (proof.numeration.name != "2") {
    throw UsageError("MONA reads only base 2, and this proof is in {}; use --format walnut",
                     proof.numeration.description());
  }
  const Subject& subject = proof.subject;
  const LinearGame& game = subject.game;
  MonaWriter out(game.size());
  out.text = fmt::format(
      "# {}: the automaton has just the {}.\n"
      "# Play ends, so only one set obeys the last sentence. X0, X1, .. are the coordinates.\n{}\n",
      subject.description(), subject.positions(), kArithmetic);
  const std::string valid = out.preimage("valid", game.valid, out.define("anything", "true"));
  const std::string lost = out.here(out.preimage("lost", game.lost, valid));
  std::string won = out.here(out.preimage("won", game.won, valid));
  if (subject.play == Play::Misere) {
    won = fmt::format("({} | {} & ~{} & ~{})", won, out.here(valid), lost,
                      out.here(out.preimage("can_move", game.moves, valid)));
  }
  std::string open = fmt::format("{} & ~{} & ~{}", out.here(valid), lost, won);
  Texts claims;
  for (size_t value = 0; value < proof.automata.size(); ++value) {
    const std::string set = out.automaton(fmt::format("value{}", value), proof.automata[value]);
    const std::string reaches = out.preimage(fmt::format("reaches{}", value), game.moves, set);
    claims.push_back(fmt::format("({} <=> {} | {} & ~{})", out.here(set),
                                 value == 0   ? lost
                                 : value == 1 ? won
                                              : "false",
                                 open, out.here(reaches)));
    open += " & ~" + out.here(set);
  }
  return out.text + "\n" + out.for_all(join(claims, " &\n  "));
}

}  // namespace retronim::proof
