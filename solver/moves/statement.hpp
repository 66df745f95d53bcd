// A declared move or a condition, as the user typed it. docs/rules.md has the language.
//
//   a - k, b - k    for k    if k >= 1
//   the target      names    the condition
#pragma once

#include <array>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "solver/spaces/space.hpp"

namespace retronim::moves {

// Variables are numbered: the coordinates from 0, and the names after `for` from here.
inline constexpr size_t kFirstName = kMaxHeaps;
inline constexpr size_t kMostNames = 8;

inline constexpr size_t kLongestText = 4096;

class Statement {
 public:
  enum class Op : u8 {
    Number,
    Variable,
    Add,
    Subtract,
    Times,
    Divide,
    Modulo,
    Min,
    Max,
    Abs,
    AtLeast,
    Equal,
    And,
    Or,
    Not
  };

  // A node comes after its operands. The right operand of Times, Divide and Modulo is a Number.
  struct Node {
    Op op = Op::Number;
    u32 left = 0;
    u32 right = 0;
    i64 number = 0;  // or the variable
  };

  struct Name {
    std::string text;
    size_t column;
  };

  // These throw a UsageError that starts with `subject`, and has the text and the column.
  static Statement move(std::string subject, std::string text,
                        std::span<const std::string> coordinates);
  static Statement condition(std::string subject, std::string text,
                             std::span<const std::string> coordinates);
  [[noreturn]] void reject(size_t column, std::string_view cause) const;

  // Whether the condition holds for those variables. If so, it writes the target.
  bool evaluate(const i64* variables, i64* target = nullptr) const;

  // For a condition on the coordinates alone.
  bool holds(PositionView position) const;

  const std::string& text() const { return text_; }
  const std::vector<Node>& nodes() const { return nodes_; }
  const std::vector<u32>& target() const { return target_; }
  const std::vector<Name>& names() const { return names_; }
  std::optional<u32> test() const { return test_; }

 private:
  class Parser;

  Statement(std::string subject, std::string text)
      : subject_(std::move(subject)), text_(std::move(text)) {}
  i64 apply(Op op, i64 left, i64 right) const;

  std::string subject_;
  std::string text_;
  std::vector<Node> nodes_;
  std::vector<u32> target_;
  std::vector<Name> names_;
  std::optional<u32> test_;
};

}  // namespace retronim::moves
