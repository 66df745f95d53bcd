// Builds one line of JSON. Keeps the JSON library's heavy header out of the commands.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "solver/support/integers.hpp"

namespace retronim {

class JsonObject;

void append_json(std::string& out, std::nullopt_t);
void append_json(std::string& out, bool value);
void append_json(std::string& out, u64 value);
void append_json(std::string& out, double value);
void append_json(std::string& out, std::string_view text);
void append_json(std::string& out, const char* text) = delete;  // would pass for a bool
void append_json(std::string& out, const JsonObject& object);

template <class T>
void append_json(std::string& out, const std::vector<T>& items) {
  out += '[';
  for (size_t i = 0; i < items.size(); ++i) {
    if (i > 0) out += ',';
    append_json(out, items[i]);
  }
  out += ']';
}

template <class T>
void append_json(std::string& out, const std::optional<T>& value) {
  value ? append_json(out, *value) : append_json(out, std::nullopt);
}

class JsonObject {
 public:
  template <class T>
  JsonObject& add(std::string_view key, const T& value) {
    if (!members_.empty()) members_ += ',';
    append_json(members_, key);
    members_ += ':';
    append_json(members_, value);
    return *this;
  }

  // `value`, or null unless it `applies`.
  template <class T>
  JsonObject& add_if(bool applies, std::string_view key, const T& value) {
    return applies ? add(key, value) : add(key, std::nullopt);
  }

  std::string text() const { return "{" + members_ + "}"; }
  std::string line() const { return text() + "\n"; }

 private:
  std::string members_;
};

}  // namespace retronim
