// Nim, the subtraction games and the take-and-break codes.
#include "solver/games/catalogue.hpp"
#include "solver/games/heap_game.hpp"
#include "solver/spaces/sorted_box.hpp"
#include "solver/spaces/sums.hpp"
#include "solver/support/errors.hpp"

namespace retronim {
namespace {

// Each heap becomes one of its own descendants, and equal heaps do so in any order.
u64 most_reachable(PositionView position) {
  Position heaps(position.begin(), position.end());
  Sums::tidy_sum(heaps);
  constexpr u64 kCountable = 400;
  if (heaps.empty()) return 1;
  if (heaps.back() > kCountable) return kHuge;
  const u64 total = std::min(total_of(heaps), 16 * kCountable);
  const Partitions partitions(total, heaps.back());
  const auto sums_up_to = [&](u64 most, u64 largest) {
    u64 count = 0;
    for (u64 n = 0; n <= most; ++n) count = saturating_add(count, partitions.count(n, largest));
    return count;
  };
  u64 product = 1;
  for (auto heap = heaps.begin(); heap != heaps.end();) {
    const auto next = std::ranges::upper_bound(heaps, *heap);
    product = saturating_mul(
        product, count_multisets(sums_up_to(*heap, *heap), static_cast<u64>(next - heap)));
    heap = next;
  }
  return total < total_of(heaps) ? product : std::min(product, sums_up_to(total, heaps.back()));
}

}  // namespace

std::unique_ptr<Space> HeapGame::space(const SpaceRequest& request) const {
  if (request.total) {
    request.allow_only({"--total"}, "sums of " + name());
    return std::make_unique<Sums>(*request.total);
  }
  request.allow_only({"--heaps", "--max", "--sorted", "--sparse", "--total"}, name());
  if (request.max.empty())
    throw UsageError("{} needs a bound, such as --max 15 or --total 20", name());
  if (can_split() && (request.heaps.value_or(1) != 1 || request.max.size() > 1 || request.sorted)) {
    throw UsageError(
        "{} splits heaps, so their number is not fixed; use --total T, or --max N alone for one "
        "heap",
        name());
  }
  return make_box(requested_bounds(request, std::nullopt, name()), request);
}

void HeapGame::options(const SpaceRequest& /*space*/, PositionView position,
                       PositionSink emit) const {
  heap_rules()->options(position, emit);
}

SubgameBounds HeapGame::bound_subgame(const Question& question) const {
  const Position& heaps = question.position;
  if (can_split()) return {{.total = total_of(heaps)}, most_reachable(heaps)};
  if (heaps.empty() || heaps.size() > kMaxHeaps) return {{.total = total_of(heaps)}};
  return {{.heaps = heaps.size(), .max = heaps}};
}

void HeapGame::tidy(Position& position) const {
  if (can_split()) Sums::tidy_sum(position);
}

std::unique_ptr<Game> make_nim(std::string_view /*argument*/) {
  return std::make_unique<HeapGame>("nim", Amounts::all());
}

std::unique_ptr<Game> make_subtraction(std::string_view argument) {
  const Amounts amounts = Amounts::parse(argument, "sub");
  return std::make_unique<HeapGame>("sub:" + amounts.list(), amounts);
}

std::unique_ptr<Game> make_all_but(std::string_view argument) {
  const Amounts amounts = Amounts::parse(argument, "allbut");
  return std::make_unique<HeapGame>("allbut:" + amounts.list(), amounts.complement());
}

std::unique_ptr<Game> make_code(std::string_view name, std::string_view code) {
  const Code parsed = Code::parse(code);
  return std::make_unique<HeapGame>(std::string(name.empty() ? parsed.text() : name), parsed);
}

}  // namespace retronim
