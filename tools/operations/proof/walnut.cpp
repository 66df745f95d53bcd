#include "tools/operations/proof/walnut.hpp"

#include <iterator>
#include <map>
#include <sstream>

#include "solver/support/errors.hpp"
#include "solver/support/text.hpp"

namespace retronim::proof {
namespace {

constexpr u64 kNoTarget = kHuge;

std::vector<std::string> words_in(std::string_view text) {
  std::istringstream stream{std::string(text)};
  return {std::istream_iterator<std::string>(stream), {}};
}

u64 state_name(const std::string& word) {
  const auto number = try_parse_number(word);
  if (!number || *number == kNoTarget) throw UsageError("{} is no number", quote(word));
  return *number;
}

class WalnutReader {
 public:
  WalnutReader(const Subject& subject, const Job& job) : subject_(subject), job_(job) {}

  void read(std::string_view line) {
    const size_t arrow = line.find("->");
    const std::vector<std::string> words = words_in(line.substr(0, arrow));
    if (!found_) return read_numerations(words);
    if (arrow != std::string_view::npos) return read_transition(words, line.substr(arrow + 2));
    if (words.size() != 2) throw UsageError("it is not like `0 1` or `0 1 -> 2`");
    Automaton& automaton = found_->automaton;
    if (!numbers_.emplace(state_name(words[0]), automaton.states()).second)
      throw UsageError("state {} is listed twice", words[0]);
    automaton.accepts.push_back(state_name(words[1]) != 0 ? 1 : 0);
    job_.reserve(with_program(24 * (targets_.size() + automaton.alphabet.size())), "the automaton");
    targets_.resize(targets_.size() + automaton.alphabet.size(), kNoTarget);
  }

  WalnutAutomaton finish() {
    if (!found_ || numbers_.empty()) throw UsageError("it has no state");
    Automaton& automaton = found_->automaton;
    numbers_[kNoTarget] = automaton.states();
    automaton.accepts.push_back(0);
    targets_.resize(targets_.size() + automaton.alphabet.size(), kNoTarget);
    for (const u64 target : targets_) {
      const auto number = numbers_.find(target);
      if (number == numbers_.end())
        throw UsageError("state {} is a target, but is not listed", target);
      automaton.next.push_back(number->second);
    }
    return *std::move(found_);
  }

 private:
  void read_numerations(const std::vector<std::string>& words) {
    if (words.empty() || !words[0].starts_with("msd_") ||
        std::ranges::count(words, words[0]) != std::ssize(words)) {
      throw UsageError(
          "it must name one numeration for all tracks, with the most significant digit first, as "
          "in `msd_2 msd_2` or `msd_fib msd_fib`");
    }
    if (words.size() != subject_.game.size()) {
      throw UsageError("the automaton has {} tracks, and the game {} coordinates", words.size(),
                       subject_.game.size());
    }
    const Numeration numeration = Numeration::parse(words[0].substr(4), words[0]);
    subject_.require(numeration);
    found_ = {numeration, {{numeration.digits(), words.size()}}};
  }

  void read_transition(const std::vector<std::string>& digits, std::string_view rest) {
    const Alphabet& alphabet = found_.value().automaton.alphabet;
    const std::vector<std::string> target = words_in(rest);
    if (numbers_.empty()) throw UsageError("a transition comes before any state");
    if (digits.size() != alphabet.tracks() || target.size() != 1)
      throw UsageError("a transition needs {} digits and one target", alphabet.tracks());
    std::vector<u32> letters = {0};
    for (const std::string& word : digits) {
      const u64 first = word == "*" ? 0 : state_name(word);
      if (first >= alphabet.digits()) throw UsageError("{} is no digit of the numeration", word);
      for (const u32 start : std::exchange(letters, {})) {
        for (u64 digit = first; digit < (word == "*" ? alphabet.digits() : first + 1); ++digit)
          letters.push_back(start * alphabet.digits() + static_cast<u32>(digit));
      }
    }
    const u64 state = state_name(target[0]);
    for (const u32 letter : letters) {
      const u64 old = std::exchange(targets_[targets_.size() - alphabet.size() + letter], state);
      if (old != kNoTarget && old != state) throw UsageError("these digits have another target");
    }
  }

  const Subject& subject_;
  const Job& job_;
  std::optional<WalnutAutomaton> found_;
  std::map<u64, u32> numbers_;  // of the states, by their names
  std::vector<u64> targets_;    // by name
};

}  // namespace

WalnutAutomaton parse_walnut(std::string_view text, const std::string& name, const Subject& subject,
                             const Job& job) {
  WalnutReader reader(subject, job);
  const std::vector<std::string_view> lines = split(text, '\n');
  size_t done = 0;
  try {
    for (; done < lines.size(); ++done) {
      const std::string_view line = trim(lines[done].substr(0, lines[done].find('#')));
      if (!line.empty()) reader.read(line);
    }
    return reader.finish();
  } catch (const UsageError& error) {
    throw UsageError("{}{}: {}", one_line(name),
                     done < lines.size() ? fmt::format(", line {}", done + 1) : "", error.what());
  }
}

Automaton from_alphabetical_tracks(const Automaton& automaton,
                                   std::span<const std::string> coordinates) {
  const Alphabet& alphabet = automaton.alphabet;
  Automaton moved = automaton;
  for (u32 letter = 0; letter < alphabet.size(); ++letter) {
    u32 written = 0;
    for (size_t track = 0; track < coordinates.size(); ++track) {
      const auto place = std::ranges::count_if(
          coordinates, [&](const std::string& name) { return name < coordinates[track]; });
      written += alphabet.digit(letter, track) * alphabet.weight(static_cast<size_t>(place));
    }
    for (u32 state = 0; state < automaton.states(); ++state)
      moved.next[u64{state} * alphabet.size() + letter] = automaton.step(state, written);
  }
  return moved;
}

std::string walnut_text(const Proof& proof) {
  const Automaton& automaton = proof.automata.back();
  const Alphabet& alphabet = automaton.alphabet;
  const std::string& name = proof.numeration.name;
  std::string text = join(
      std::vector<std::string>(alphabet.tracks(), "msd_" + (name == "fibonacci" ? "fib" : name)),
      " ");
  text += '\n';
  const u32 sink = automaton.sink();
  const auto number = [&](u32 state) { return state > sink ? state - 1 : state; };
  for (u32 state = 0; state < automaton.states(); ++state) {
    if (state == sink && state != 0) continue;
    text += fmt::format("\n{} {}\n", number(state), automaton.accepts[state]);
    for (u32 letter = 0; letter < alphabet.size(); ++letter) {
      if (automaton.step(state, letter) == sink) continue;
      for (size_t track = 0; track < alphabet.tracks(); ++track)
        text += fmt::format("{} ", alphabet.digit(letter, track));
      text += fmt::format("-> {}\n", number(automaton.step(state, letter)));
    }
  }
  return text;
}

}  // namespace retronim::proof
