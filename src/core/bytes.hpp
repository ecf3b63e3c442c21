#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstring>
#include <span>
#include <string>
#include <string_view>

namespace spinney {

static_assert(std::endian::native == std::endian::little,
              "Files and pixels are read in place, which takes a little-endian processor.");

using Bytes = std::span<const std::byte>;

[[nodiscard]] inline std::string_view as_text(Bytes bytes) {
  return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

[[nodiscard]] inline Bytes as_bytes(std::string_view text) {
  return std::as_bytes(std::span(text));
}

/// For C libraries.
[[nodiscard]] inline const unsigned char* as_unsigned(Bytes bytes) {
  return reinterpret_cast<const unsigned char*>(bytes.data());
}

/// Reads a little-endian value at any alignment. The caller has checked that it is there.
template <class Value>
[[nodiscard]] Value read_unaligned(const std::byte* address) {
  Value value;
  std::memcpy(&value, address, sizeof value);
  return value;
}

/// Likewise in either byte order.
template <class Value>
[[nodiscard]] Value read_unaligned(const std::byte* address, bool is_big_endian) {
  auto bytes = read_unaligned<std::array<std::byte, sizeof(Value)>>(address);
  if (is_big_endian) std::reverse(bytes.begin(), bytes.end());
  return std::bit_cast<Value>(bytes);
}

template <class Value>
void append_unaligned(std::string& bytes, const Value& value) {
  bytes.append(reinterpret_cast<const char*>(&value), sizeof value);
}

}  // namespace spinney
