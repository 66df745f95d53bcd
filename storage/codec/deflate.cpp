#include "storage/codec/deflate.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <new>
#include <utility>

#include <libdeflate.h>

namespace retronim {
namespace {

constexpr u64 kWindow = 32768;
constexpr u64 kLongestMatch = 258;
constexpr u64 kSample = 8192;

// A code with its extra bits, first bit lowest, as deflate packs them.
struct HuffmanCode {
  u32 bits = 0;
  u32 length = 0;
};

constexpr HuffmanCode huffman(u32 code, u32 length) {
  u32 reversed = 0;
  for (u32 i = 0; i < length; ++i) reversed |= ((code >> i) & 1) << (length - 1 - i);
  return {reversed, length};
}

// The fixed codes of RFC 1951, section 3.2.6.
constexpr HuffmanCode fixed_code(u32 symbol) {
  if (symbol < 144) return huffman(0x30 + symbol, 8);
  if (symbol < 256) return huffman(0x190 + symbol - 144, 9);
  return symbol < 280 ? huffman(symbol - 256, 7) : huffman(0xC0 + symbol - 280, 8);
}

constexpr auto kLiteralCodes = [] {
  std::array<HuffmanCode, 256> codes;
  for (u32 byte = 0; byte < 256; ++byte) codes[byte] = fixed_code(byte);
  return codes;
}();

constexpr auto kLengthCodes = [] {
  std::array<HuffmanCode, kLongestMatch + 1> codes;
  for (u32 above = 0; above < 255; ++above) {  // lengths start at 3
    const u32 extra = above < 8 ? 0 : static_cast<u32>(std::bit_width(above)) - 3;
    const HuffmanCode code = fixed_code(257 + 4 * extra + (above >> extra));
    codes[above + 3] = {code.bits | (above & ((1U << extra) - 1)) << code.length,
                        code.length + extra};
  }
  codes[kLongestMatch] = fixed_code(285);
  return codes;
}();

constexpr auto kDistanceSymbols = [] {
  std::array<u32, 30> codes{};
  for (u32 symbol = 0; symbol < 30; ++symbol) codes[symbol] = huffman(symbol, 5).bits;
  return codes;
}();

HuffmanCode distance_code(u64 distance) {
  const auto above = static_cast<u32>(distance - 1);
  const u32 extra = static_cast<u32>(std::bit_width(above | 3)) - 2;
  return {kDistanceSymbols[2 * extra + (above >> extra)] | (above & ((1U << extra) - 1)) << 5,
          5 + extra};
}

u64 load(const u8* bytes) {
  u64 word = 0;
  std::memcpy(&word, bytes, 8);
  return word;
}

// One block with the fixed codes, and greedy matches of 8 bytes or more.
class QuickEncoder {
 public:
  QuickEncoder(std::span<const u8> input, u8* output)
      : in_(input.data()), size_(input.size()), start_(output), out_(output) {}

  // Returns the length of the block, or 0 on finding that it would not be worth having.
  u64 run() {
    put({0b011, 3});  // the last block, with fixed codes
    u64 at = 0;
    while (at + kLongKey <= size_) {
      const u8* here = in_ + at;
      const u64 word = load(here);
      u64 distance = 1;
      u64 length = at > 0 && word == load(here - 1) ? match_length(at, 1) : 0;
      if (length < kLongKey) {
        const auto consider = [&](u32& slot) {
          const u64 back = at - std::exchange(slot, static_cast<u32>(at));
          if (length >= kLongKey || back - 1 >= kWindow || load(here - back) != word) return;
          if (const u64 found = match_length(at, back); found > length) {
            length = found;
            distance = back;
          }
        };
        consider(by_long_key_[slot_of(word + 3 * load(here + 8) + 5 * load(here + 24) +
                                      7 * load(here + kLongKey - 8))]);
        consider(by_word_[slot_of(word)]);
      }
      if (length == 0) {
        put(kLiteralCodes[in_[at++]]);
      } else {
        put_match(length, distance);
        at += length;
      }
      if (written() > at / 4 + 2048) return 0;
    }
    while (at < size_) put(kLiteralCodes[in_[at++]]);
    put(fixed_code(256));
    return written() + (count_ > 0 ? 1 : 0);
  }

 private:
  static constexpr u64 kLongKey = 48;
  static constexpr unsigned kSlotBits = 12;

  static u64 slot_of(u64 key) {
    return (key ^ key >> 31) * 0x9E37'79B9'7F4A'7C15 >> (64 - kSlotBits);
  }

  u64 written() const { return static_cast<u64>(out_ - start_); }

  u64 match_length(u64 at, u64 distance) const {
    const u8* here = in_ + at;
    const u8* there = here - distance;
    const u64 limit = size_ - at;
    const auto differing = [&](u64 i) { return load(here + i) ^ load(there + i); };
    u64 length = 0;
    while (length + 32 <= limit && (differing(length) | differing(length + 8) |
                                    differing(length + 16) | differing(length + 24)) == 0) {
      length += 32;
    }
    for (; length + 8 <= limit; length += 8) {
      if (const u64 bits = differing(length); bits != 0) {
        return length + static_cast<u64>(std::countr_zero(bits)) / 8;
      }
    }
    return length;
  }

  void put(HuffmanCode code) {
    pending_ |= u64{code.bits} << count_;
    count_ += code.length;
    std::memcpy(out_, &pending_, 8);
    out_ += count_ / 8;
    pending_ >>= count_ & ~7U;
    count_ %= 8;
  }

  void put_match(u64 length, u64 distance) {
    const HuffmanCode back = distance_code(distance);
    while (length > 0) {
      u64 piece = std::min(length, kLongestMatch);
      if (length > piece && length - piece < 3) piece -= 3;  // no match is shorter than 3
      const HuffmanCode code = kLengthCodes[piece];
      put({code.bits | back.bits << code.length, code.length + back.length});
      length -= piece;
    }
  }

  const u8* in_;
  u64 size_;
  u8* start_;
  u8* out_;
  u64 pending_ = 0;
  u32 count_ = 0;

  // Where the same 8 bytes, or a sample of the same 48, last began a match or a literal.
  std::array<u32, 1U << kSlotBits> by_word_{};
  std::array<u32, 1U << kSlotBits> by_long_key_{};
};

}  // namespace

void Deflater::Free::operator()(libdeflate_compressor* compressor) const {
  libdeflate_free_compressor(compressor);
}

void Deflater::Free::operator()(libdeflate_decompressor* decompressor) const {
  libdeflate_free_decompressor(decompressor);
}

// These write blocks at `at`, and return where they end. This one gives 0 if it does badly.
u64 Deflater::finish_quickly(std::span<const u8> input, u64 at) {
  make_room(at + input.size() / 3 + 4096);
  const u64 size = QuickEncoder(input, &stream_[at]).run();
  return size == 0 ? 0 : at + size;
}

u64 Deflater::finish_slowly(std::span<const u8> input, u64 at) {
  if (!compressor_) compressor_.reset(libdeflate_alloc_compressor(1));
  if (!compressor_) throw std::bad_alloc();
  const u64 room = libdeflate_deflate_compress_bound(compressor_.get(), input.size());
  make_room(at + room);
  return at + libdeflate_deflate_compress(compressor_.get(), input.data(), input.size(),
                                          &stream_[at], room);
}

// Blocks that are not compressed, and not the last.
u64 Deflater::store(std::span<const u8> input, u64 at) {
  for (u16 size = 0; !input.empty(); input = input.subspan(size), at += 5 + size) {
    size = static_cast<u16>(std::min<u64>(input.size(), 0xFFFF));
    const u64 header = u64{size} << 8 | u64{static_cast<u16>(~size)} << 24;
    make_room(at + 5 + size);
    std::memcpy(&stream_[at], &header, 5);
    std::memcpy(&stream_[at + 5], input.data(), size);
  }
  return at;
}

bool Deflater::is_noise(std::span<const u8> input) {
  return input.size() >= 4 * kSample &&
         finish_slowly(input.subspan(input.size() / 2, kSample), 0) > kSample / 8 * 7;
}

std::span<const u8> Deflater::compress(std::span<const u8> input, u64 planes) {
  u64 end = finish_quickly(input, 2);
  if (const u64 low = input.size() / planes; end == 0 && is_noise(input.first(low))) {
    const u64 stored = store(input.first(low), 2);
    end = finish_quickly(input.subspan(low), stored);
    if (end == 0) end = finish_slowly(input.subspan(low), stored);
  }
  if (end == 0) end = finish_slowly(input, 2);
  make_room(end + 4);
  stream_[0] = 0x78;  // deflate, with the full window
  stream_[1] = 0x01;
  const u32 adler = __builtin_bswap32(libdeflate_adler32(1, input.data(), input.size()));
  std::memcpy(&stream_[end], &adler, 4);
  return {stream_.data(), end + 4};
}

bool Deflater::decompress(std::span<const u8> stream, std::span<u8> output) {
  if (!decompressor_) decompressor_.reset(libdeflate_alloc_decompressor());
  if (!decompressor_) throw std::bad_alloc();
  size_t size = 0;
  return libdeflate_zlib_decompress(decompressor_.get(), stream.data(), stream.size(),
                                    output.data(), output.size(), &size) == LIBDEFLATE_SUCCESS &&
         size == output.size();
}

}  // namespace retronim
