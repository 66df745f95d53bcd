// What several operations put into their JSON. The library's header is heavy, so no header has
// this.
#pragma once

#include <nlohmann/json.hpp>
#include <optional>

#include "solver/games/game.hpp"
#include "solver/study/summary.hpp"
#include "tools/operations/json.hpp"

namespace retronim {

struct Member {
  std::string_view key;
  mutable Json value;  // so that it can be moved out of a list
};

// The library's own braces build an array for each member first, which doubles a small job's cost.
Json object(std::initializer_list<Member> members);

template <class T>
Json only_if(bool applies, const T& value) {
  return applies ? Json(value) : Json();
}

template <class T>
Json or_null(const std::optional<T>& value) {
  return value ? Json(*value) : Json();
}

// Past 2^64 - 1, it is a string of digits.
Json count_json(u128 count);

void to_json(Json& out, const Verdict& verdict);
Json summary_json(const Problem& problem, const Summary& summary);

}  // namespace retronim
