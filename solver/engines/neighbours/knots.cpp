#include "solver/engines/neighbours/knots.hpp"

#include <queue>
#include <unordered_map>

namespace retronim::neighbours {
namespace {

// What the solved options of a position amount to.
struct Known {
  bool has_option = false;
  bool has_draw = false;
  bool has_infinite = false;
  u32 quickest_win = kMissing;
  u32 slowest_loss = 0;
  std::vector<Index> winning;
  std::vector<bool> values;

  bool has(u32 value) const { return value < values.size() && values[value]; }
  void add(u32 value) {
    if (value >= values.size()) values.resize(2 * value + 1);
    values[value] = true;
  }
  u32 mex() const { return static_cast<u32>(std::ranges::find(values, false) - values.begin()); }
};

class Knot {
 public:
  Knot(const Plan& plan, const Evaluators& evaluators, u64 other_memory, const Job& job)
      : plan_(plan), evaluators_(evaluators), job_(job), bytes_(other_memory) {}

  void solve(const i64* position) {
    member_at(position);
    for (u32 i = 0; i < members_.size(); ++i) explore(i);
    std::vector<u32> ready;
    for (u32 i = 0; i < members_.size(); ++i) {
      if (members_[i].open == 0) ready.push_back(i);
    }
    while (!ready.empty()) {
      Member& member = members_[ready.back()];
      ready.pop_back();
      if (members_.size() > 1) member.known = look_from(member.position);
      member.value = value_from(member);
      check_room(member);
      store(member);
      member.known = {};
      for (const u32 parent : member.parents) {
        if (--members_[parent].open == 0) ready.push_back(parent);
      }
    }
    if (members_[0].open > 0) solve_cycles();
  }

 private:
  struct Member {
    Point position;
    Index place;
    std::vector<u32> options;  // in the knot
    std::vector<u32> parents;
    u64 open = 0;  // of those options, how many are not peeled off
    Known known;
    Value value{Outcome::Draw};
  };

  u32 member_at(const i64* position) {
    const Index place = plan_.layout.place_of(position);
    const auto [entry, is_new] = numbers_.try_emplace(place, members_.size());
    if (is_new) members_.push_back({point_at(position), place});
    return entry->second;
  }

  Point point_at(const i64* position) const {
    Point point{};
    std::copy_n(position, plan_.box.heaps(), point.begin());
    return point;
  }

  Value value_at(Index place) const {
    Value value;
    for (const auto& evaluator : evaluators_) evaluator->get(place, value);
    return value;
  }

  Known look_from(
      const Point& position, Plan::OptionSink unsolved = [](const i64*) {}) const {
    Known known;
    plan_.options(position.data(), job_, [&](const i64* option) {
      const Index place = plan_.layout.place_of(option);
      if (!evaluators_.back()->is_solved(place)) return unsolved(option);
      const Value value = value_at(place);
      if (value.outcome == Outcome::NotAPosition) return;
      const u32 remoteness = value.remoteness == kMissing ? 0 : value.remoteness;
      known.has_option = true;
      known.has_draw |= value.outcome == Outcome::Draw;
      known.slowest_loss = std::max(known.slowest_loss, remoteness);
      if (value.outcome == Outcome::P) {
        known.quickest_win = std::min(known.quickest_win, remoteness);
        known.winning.push_back(place);
      }
      if (!plan_.task.columns.grundy) return;
      known.has_infinite |= value.grundy == kMissing;
      if (value.grundy != kMissing) known.add(value.grundy);
    });
    return known;
  }

  void explore(u32 i) {
    std::vector<u32> options;
    Known known = look_from(Point(members_[i].position),
                            [&](const i64* option) { options.push_back(member_at(option)); });
    if (members_.size() == 1) members_[i].known = std::move(known);
    for (const u32 option : options) members_[option].parents.push_back(i);
    members_[i].open = options.size();
    members_[i].options = std::move(options);
    if (members_.size() > 1) spend(16 * members_[i].open);
  }

  void spend(u64 bytes) {
    bytes_ += bytes;
    job_.reserve(bytes_ + 3 * sizeof(Member) * members_.size(),
                 "the job, with the positions that its rising moves lead to,");
  }

  // In Smith's theory the mex stands only if each infinite option has an option with that value.
  bool allows(const Member& member, u32 mex) const {
    const auto is_harmless = [&](const i64* option) {
      const Value value = value_at(plan_.layout.place_of(option));
      // One that is not solved yet reads as no position.
      if (value.grundy != kMissing || value.outcome == Outcome::NotAPosition) return true;
      bool found = false;
      plan_.options(option, job_, [&](const i64* further) {
        found = found || value_at(plan_.layout.place_of(further)).grundy == mex;
      });
      return found;
    };
    bool all = true;
    if (member.known.has_infinite)
      plan_.options(member.position.data(), job_,
                    [&](const i64* option) { all = all && is_harmless(option); });
    return all;
  }

  Value value_from(Member& member) const {
    Known& known = member.known;
    const Ending ending = plan_.task.ending;
    if (!known.has_option) return {ending.outcome(), ending.grundy(), 0};
    const u32 grundy = allows(member, known.mex()) ? known.mex() : kMissing;
    std::ranges::sort(known.winning);
    const u64 wins = known.winning.size() - std::ranges::unique(known.winning).size();
    if (wins > ending.blocks().value_or(0)) return {Outcome::N, grundy, known.quickest_win + 1};
    return {known.has_draw ? Outcome::Draw : Outcome::P, grundy, known.slowest_loss + 1};
  }

  void check_room(const Member& member) const {
    for (const auto& evaluator : evaluators_) evaluator->check_room(member.value);
  }
  void store(const Member& member) const {
    u32 small_options = 0;
    for (u32 value = 0; value < kSmallValues; ++value)
      small_options |= u32{member.known.has(value)} << value;
    for (const auto& evaluator : evaluators_)
      evaluator->set(member.place, member.value, small_options);
  }

  void solve_cycles() {
    std::vector<u32> rest;
    for (u32 i = 0; i < members_.size(); ++i) {
      if (members_[i].open > 0) rest.push_back(i);
    }
    for (const u32 i : rest)
      std::erase_if(members_[i].options, [&](u32 option) { return members_[option].open == 0; });
    u32 on_cycle = 0;
    for (size_t step = 0; step < rest.size(); ++step) on_cycle = members_[on_cycle].options[0];
    const PositionView through = plan_.view(members_[on_cycle].position.data());
    check_cycle(plan_.game, plan_.task, false, Position(through.begin(), through.end()));

    for (const u32 i : rest) {
      const Known& known = members_[i].known = look_from(members_[i].position);
      spend(known.values.size() / 8 + 16 * known.winning.size());
    }
    find_outcomes(rest);
    if (plan_.task.columns.grundy) find_smith_values(rest);
    for (const u32 i : rest) check_room(members_[i]);
    for (const u32 i : rest) store(members_[i]);
  }

  // The least remoteness comes first, as in Dijkstra's method.
  void find_outcomes(const std::vector<u32>& rest) {
    using Entry = std::tuple<u32, Outcome, u32>;
    std::priority_queue<Entry, std::vector<Entry>, std::greater<>> decided;
    for (const u32 i : rest) {
      const Known& known = members_[i].known;
      if (!known.winning.empty()) decided.emplace(known.quickest_win + 1, Outcome::N, i);
    }
    while (!decided.empty()) {
      const auto [remoteness, outcome, i] = decided.top();
      decided.pop();
      if (members_[i].value.outcome != Outcome::Draw) continue;
      job_.throw_if_stopped();
      members_[i].value = {outcome, kMissing, remoteness};
      for (const u32 parent : members_[i].parents) {
        Known& known = members_[parent].known;
        known.slowest_loss = std::max(known.slowest_loss, remoteness);
        if (outcome == Outcome::P) {
          if (remoteness <
              std::exchange(known.quickest_win, std::min(known.quickest_win, remoteness)))
            decided.emplace(remoteness + 1, Outcome::N, parent);
        } else if (--members_[parent].open == 0 && known.winning.empty() && !known.has_draw) {
          decided.emplace(known.slowest_loss + 1, Outcome::P, parent);
        }
      }
    }
  }

  // One value after another. A position that misses its turn is infinite.
  void find_smith_values(std::vector<u32> waiting) {
    std::ranges::reverse(waiting);
    for (u32 value = 0; !waiting.empty(); ++value) {
      std::vector<u32> hopeful;
      for (const u32 i : waiting) {
        if (!members_[i].known.has(value) && allows(members_[i], value)) hopeful.push_back(i);
      }
      const auto is_harmless = [&](u32 option) {
        return members_[option].value.grundy != kMissing || members_[option].known.has(value);
      };
      const auto is_settled = [&](u32 i) {
        if (members_[i].known.has(value)) return true;
        if (!std::ranges::all_of(members_[i].options, is_harmless)) return false;
        members_[i].value.grundy = value;
        for (const u32 parent : members_[i].parents) members_[parent].known.add(value);
        return true;
      };
      do {
        job_.throw_if_stopped();
      } while (std::erase_if(hopeful, is_settled) > 0);
      std::erase_if(waiting, [&](u32 i) {
        return members_[i].value.grundy != kMissing || !members_[i].known.has(value);
      });
    }
  }

  const Plan& plan_;
  const Evaluators& evaluators_;
  const Job& job_;
  u64 bytes_;
  std::vector<Member> members_;
  std::unordered_map<Index, u32> numbers_;
};

}  // namespace

void solve_knot(const Plan& plan, const Evaluators& evaluators, const i64* position,
                u64 other_memory, const Job& job) {
  Knot(plan, evaluators, other_memory, job).solve(position);
}

}  // namespace retronim::neighbours
