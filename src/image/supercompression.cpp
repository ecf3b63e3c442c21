#include "image/supercompression.hpp"

#include <zstd.h>

#include <new>

#include "core/fail.hpp"
#include "core/limits.hpp"
#include "image/inflate.hpp"

namespace spinney {
namespace {

constexpr std::uint64_t largest_level = sizeof(Pixel) * limits::picture_side * limits::picture_side;

std::size_t inflate_zstandard(Bytes packed, std::span<std::byte> output) {
  const std::size_t result =
      ZSTD_decompress(output.data(), output.size(), packed.data(), packed.size());
  if (ZSTD_isError(result) != 0) {
    fail("the Zstandard data is damaged: {}", ZSTD_getErrorName(result));
  }
  return result;
}

std::size_t inflate_zlib(Bytes packed, std::span<std::byte> output) {
  const std::optional<std::size_t> length = inflate_into(output, packed, Wrapper::zlib);
  if (!length) fail("level 0 holds more than the {} bytes that it states", output.size());
  return *length;
}

void check_length(std::uint64_t actual, std::uint64_t stated) {
  if (actual != stated) fail("level 0 holds {} bytes, not the {} that it states", actual, stated);
}

}  // namespace

InflatedLevel inflate_level(Supercompression scheme, Bytes packed, std::uint64_t length) {
  if (scheme == Supercompression::none) {
    check_length(packed.size(), length);
    return {packed, nullptr};
  }
  const bool is_zlib = scheme == Supercompression::zlib;
  // At best, four bytes of Zstandard stand for a block of 128 KiB.
  const std::uint64_t best_ratio = is_zlib ? 1032 : 32768;
  if (length / best_ratio > packed.size()) {
    fail("level 0 states {} bytes, which {} cannot inflate to", length, packed.size());
  }
  if (length > largest_level) {
    fail(ErrorKind::limit, "level 0 inflates to {} bytes, and the limit is {}", length,
         largest_level);
  }
  // Not cleared, so that memory is touched only as far as the data is good.
  auto owner = std::make_unique_for_overwrite<std::byte[]>(length);
  const std::span<std::byte> output(owner.get(), length);
  check_length(is_zlib ? inflate_zlib(packed, output) : inflate_zstandard(packed, output), length);
  return {output, std::move(owner)};
}

}  // namespace spinney
