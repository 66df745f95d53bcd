// Text as editors and spreadsheets save it: UTF-8, or UTF-16 with a byte-order mark, and with lines
// that end in LF, CRLF or CR.
#pragma once

#include <memory>
#include <optional>
#include <string>

#include "solver/support/integers.hpp"

namespace retronim {

// Turns such text, piece by piece, into UTF-8 with LF.
class TextDecoder {
 public:
  // Messages call the text by `name`.
  explicit TextDecoder(std::string name = "the input") : name_(std::move(name)) {}

  // Appends to `out`. An empty piece marks the end of the text.
  void decode(std::string_view piece, std::string& out);

 private:
  std::string to_utf8();

  std::string name_;
  bool begun_ = false;
  std::shared_ptr<void> from_utf16_;  // an iconv_t, unless the text is UTF-8
  std::string pending_;
  bool after_return_ = false;
};

inline constexpr u64 kLongestLine = u64{1} << 20;

// A whole file of at most 16 MiB, decoded.
std::string read_text_file(const std::string& path);

class LineReader {
 public:
  explicit LineReader(int descriptor, TextDecoder decoder = TextDecoder())
      : descriptor_(descriptor), decoder_(std::move(decoder)) {}

  // The next line, valid until the next call, or nothing at the end.
  std::optional<std::string_view> next();

  // Whether next() would have to wait for whoever is writing.
  bool would_wait() const;

  // Of the line last given, from 1.
  u64 line_number() const { return line_number_; }

 private:
  int descriptor_;
  TextDecoder decoder_;
  std::string text_;
  size_t at_ = 0;
  bool ended_ = false;
  u64 line_number_ = 0;
};

}  // namespace retronim
