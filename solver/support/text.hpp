// Numbers and words as people type and read them.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "solver/support/integers.hpp"

namespace retronim {

// Reads 1000000, 1_000_000, 1e6 or 2^20. Gives nothing for other text or a number past 2^64 - 1.
std::optional<u64> try_parse_number(std::string_view text);

// As above, but throws a UsageError that names `what` and the cause.
u64 parse_number(std::string_view text, std::string_view what);

// Reads numbers separated by commas.
std::vector<u64> parse_numbers(std::string_view text, std::string_view what);

// Reads a count of bytes such as 512M or 1.5GiB. Units are powers of 1024.
u64 parse_bytes(std::string_view text, std::string_view what);

// Reads a positive, possibly fractional number of seconds.
double parse_seconds(std::string_view text, std::string_view what);

std::string format_count(u128 count);         // 16,777,216
std::string format_bytes(u64 bytes);          // 1.5 GiB
std::string format_duration(double seconds);  // 0.25 s, 3 min 20 s

std::string join(std::span<const u64> numbers, std::string_view separator = ",");
std::string join(std::span<const std::string> words, std::string_view separator);
std::vector<std::string_view> split(std::string_view text, char separator);
std::string_view trim(std::string_view text);
std::string lower_case(std::string_view text);

// A user's text inside a message: on one line, and cut short if it is long.
std::string one_line(std::string_view text, size_t longest = 160);

// The same, in quotes.
std::string quote(std::string_view text);

// `label`, then `text` folded to the width of a terminal and indented to column `indent`.
std::string labelled_paragraph(std::string_view label, size_t indent, std::string_view text);

// "; did you mean 'nim'?" for the name nearest to `typed`, or "" if none is near.
std::string suggestion(std::string_view typed, std::span<const std::string> names);

}  // namespace retronim
