#include "tools/json.hpp"

#include <algorithm>
#include <array>
#include <charconv>

#include <nlohmann/json.hpp>

namespace retronim {

void append_json(std::string& out, std::nullopt_t /*null*/) { out += "null"; }

void append_json(std::string& out, bool value) { out += value ? "true" : "false"; }

void append_json(std::string& out, u64 value) {
  std::array<char, 20> digits;
  const char* end = std::to_chars(digits.begin(), digits.end(), value).ptr;
  out.append(digits.data(), static_cast<size_t>(end - digits.data()));
}

void append_json(std::string& out, double value) { out += nlohmann::json(value).dump(); }

void append_json(std::string& out, std::string_view text) {
  if (std::ranges::all_of(text,
                          [](char c) { return c >= ' ' && c < 127 && c != '"' && c != '\\'; })) {
    out.append("\"").append(text).append("\"");
    return;
  }
  out += nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

void append_json(std::string& out, const JsonObject& object) { out += object.text(); }

}  // namespace retronim
