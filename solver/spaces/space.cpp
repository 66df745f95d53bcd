#include "solver/spaces/space.hpp"

#include <algorithm>
#include <boost/multiprecision/cpp_int.hpp>

#include "solver/support/errors.hpp"
#include "solver/support/overloaded.hpp"
#include "solver/support/text.hpp"

namespace retronim {
namespace {

struct GivenOption {
  std::string flag;
  std::string value;
};

std::vector<GivenOption> given_options(const SpaceRequest& request) {
  std::vector<GivenOption> given;
  SpaceRequest::for_each_field(request, [&](SpaceRequest::Field field, const auto& member) {
    if (member == std::remove_cvref_t<decltype(member)>()) return;
    const Overloaded text{[](bool) { return std::string(); },
                          [](std::optional<u64> number) { return std::to_string(*number); },
                          [](const std::vector<u64>& numbers) { return join(numbers); }};
    given.push_back({fmt::format("--{}", field.name), text(member)});
  });
  return given;
}

constexpr u128 kHugeCount = ~u128{0};

// That is also what it gives for more than 2^127.
u128 count_in_box(const SpaceRequest& request) {
  boost::multiprecision::cpp_int count = 1;
  for (u64 i = 0; i < request.heaps.value(); ++i) {
    count *=
        u128{request.max[std::min<u64>(i, request.max.size() - 1)]} + 1 + (request.sorted ? i : 0);
    if (request.sorted) count /= i + 1;
  }
  return count > kHugeCount / 2 ? kHugeCount : count.convert_to<u128>();
}

}  // namespace

std::string format_position(PositionView position) {
  return position.empty() ? "()" : join(position);
}

void SpaceRequest::allow_only(std::initializer_list<std::string_view> allowed,
                              std::string_view game) const {
  for (const GivenOption& option : given_options(*this)) {
    if (std::ranges::find(allowed, option.flag) != allowed.end()) continue;
    const std::vector<std::string> flags(allowed.begin(), allowed.end());
    throw UsageError("{} does not go with {}, whose space takes {}", option.flag, game,
                     join(flags, ", "));
  }
}

std::string SpaceRequest::options() const {
  std::vector<std::string> words;
  for (const GivenOption& option : given_options(*this)) {
    words.emplace_back(option.flag);
    if (!option.value.empty()) words.push_back(option.value);
  }
  return join(words, " ");
}

u64 heaps_in_box(const Space& space) {
  const SpaceRequest request = space.request();
  return request.max.empty() ? 0 : request.heaps.value();
}

u128 exact_size(const Space& space) {
  return space.size() <= kMaxPositions ? space.size() : count_in_box(space.request());
}

Position bounds_of(const Space& box) {
  SpaceRequest request = box.request();
  request.max.resize(request.heaps.value(), request.max[0]);
  return request.max;
}

std::vector<std::string> letter_names(u64 count) {
  std::vector<std::string> names;
  for (u64 i = 0; i < count; ++i) names.emplace_back(1, static_cast<char>('a' + i));
  return names;
}

u64 check_space_size(u64 size, const SpaceRequest& request) {
  if (size <= kMaxPositions) return size;
  if (request.sparse && std::ranges::max(request.max) > u64{1} << 61)
    throw UsageError("--max: a bound is at most 2^61");
  if (request.sparse && count_in_box(request) != kHugeCount) return size;
  if (request.sparse)
    throw UsageError("{} gives over 2^127 positions, which is the limit", request.options());
  throw UsageError("{} gives {} positions; a table holds at most 2^48{}", request.options(),
                   size == kHuge ? "over 2^64" : format_count(size),
                   request.max.empty() ? "" : ", unless solve --sparse keeps only its P-positions");
}

}  // namespace retronim
