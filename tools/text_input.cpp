#include "tools/text_input.hpp"

#include <poll.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstdio>
#include <memory>
#include <system_error>
#include <utility>

#include "solver/support/errors.hpp"
#include "solver/support/text.hpp"

namespace retronim {

void TextDecoder::put(char byte, std::string& out) {
  if (byte != '\n' || !after_return_) out += byte == '\r' ? '\n' : byte;
  after_return_ = byte == '\r';
}

void TextDecoder::put_code_point(u32 code, std::string& out) {
  if (code < 0x80) return put(static_cast<char>(code), out);
  const unsigned more = code < 0x800 ? 1 : code < 0x1'0000 ? 2 : 3;
  put(static_cast<char>(0xFF80U >> more | code >> (6 * more)), out);
  for (unsigned i = more; i-- > 0;) put(static_cast<char>(0x80 | (code >> (6 * i) & 0x3F)), out);
}

void TextDecoder::decode(std::string_view piece, std::string& out) {
  pending_ += piece;
  if (form_ == Form::Unknown) {
    const size_t needed = pending_.starts_with('\xEF') ? 3 : 2;
    if (pending_.size() < needed && !piece.empty()) return;
    const bool two = pending_.size() >= 2;
    form_ = Form::Utf8;
    if (pending_.starts_with("\xFF\xFE") || (two && pending_[1] == 0)) form_ = Form::Utf16Little;
    if (pending_.starts_with("\xFE\xFF") || (two && pending_[0] == 0)) form_ = Form::Utf16Big;
    if (pending_.starts_with("\xEF\xBB\xBF")) pending_.erase(0, 3);
  }
  if (form_ == Form::Utf8) {
    for (const char byte : pending_) put(byte, out);
    pending_.clear();
    return;
  }
  const size_t low = form_ == Form::Utf16Little ? 0 : 1;
  size_t at = 0;
  for (; at + 1 < pending_.size(); at += 2) {
    const u32 unit =
        u32{static_cast<u8>(pending_[at + 1 - low])} << 8 | static_cast<u8>(pending_[at + low]);
    if (unit >> 10 == 0x36) {
      high_surrogate_ = unit;
    } else if (unit >> 10 == 0x37) {
      put_code_point(0x1'0000 + ((high_surrogate_ & 0x3FF) << 10 | (unit & 0x3FF)), out);
    } else if (unit != 0xFEFF) {
      put_code_point(unit, out);
    }
  }
  pending_.erase(0, at);
}

std::string read_text_file(const std::string& path) {
  constexpr u64 kLongestFile = u64{1} << 24;
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> file(std::fopen(path.c_str(), "rb"),
                                                             std::fclose);
  TextDecoder decoder;
  std::string text;
  std::array<char, 1 << 16> piece;
  for (u64 size = 1, total = 0; file && size > 0; total += size) {
    if (total > kLongestFile)
      throw UsageError("{} is larger than {}", quote(path), format_bytes(kLongestFile));
    size = std::fread(piece.data(), 1, piece.size(), file.get());
    decoder.decode({piece.data(), size}, text);
  }
  if (file && std::ferror(file.get()) == 0) return text;
  const std::string cause = std::generic_category().message(errno);
  throw FileError("cannot read {}: {}", quote(path), cause);
}

std::optional<std::string_view> LineReader::next() {
  size_t end = text_.find('\n', at_);
  while (end == std::string::npos && !ended_ && text_.size() - at_ <= kLongestLine) {
    text_.erase(0, std::exchange(at_, 0));
    std::array<char, 1 << 16> piece;
    const ssize_t size = read(descriptor_, piece.data(), piece.size());
    if (size < 0 && errno == EINTR) continue;
    if (size < 0)
      throw FileError("cannot read the input: {}", std::generic_category().message(errno));
    ended_ = size == 0;
    decoder_.decode({piece.data(), static_cast<size_t>(size)}, text_);
    end = text_.find('\n');
  }
  if (at_ >= text_.size()) return std::nullopt;
  const std::string_view line = std::string_view(text_).substr(at_, end - at_);
  at_ = std::min(text_.size(), at_ + line.size() + 1);
  ++line_number_;
  if (line.size() > kLongestLine) {
    throw UsageError("line {} is longer than {}", line_number_, format_bytes(kLongestLine));
  }
  return line;
}

// A brief pause of a fast writer does not count, or a pipe would cut the input into tiny batches.
bool LineReader::would_wait() const {
  if (ended_ || text_.find('\n', at_) != std::string::npos) return false;
  pollfd input{descriptor_, POLLIN, 0};
  return poll(&input, 1, text_.size() < 4096 ? 0 : 20) == 0;
}

}  // namespace retronim
