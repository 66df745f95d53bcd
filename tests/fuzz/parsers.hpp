// The entry point for libFuzzer. scripts/fuzz.sh runs it, and the tests replay what it has found.
#pragma once

#include <cstddef>
#include <cstdint>

// The first byte chooses the parser, and the rest is its text. Refusing that with an Error is fine.
// Any other exception, or a sanitizer's report, is a fault.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size);
