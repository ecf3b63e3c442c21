#include "fuzz/harness.hpp"
#include "image/codecs.hpp"
#include "spinney/core/error.hpp"

int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  try {
    static_cast<void>(spinney::decode_picture(std::as_bytes(std::span(data, size)), 256));
  } catch (const spinney::Error&) {
    return 0;
  }
  return 0;
}
