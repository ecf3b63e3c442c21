#pragma once

#include <vector>

#include "core/bytes.hpp"

namespace spinney {

inline void append(std::vector<std::byte>& file, Bytes bytes) {
  file.insert(file.end(), bytes.begin(), bytes.end());
}

/// `width` is in bytes.
inline void append_little_endian(std::vector<std::byte>& file, std::size_t value, int width = 4) {
  for (int i = 0; i < width; ++i) file.push_back(static_cast<std::byte>(value >> 8 * i));
}

inline void append_big_endian(std::vector<std::byte>& file, std::size_t value, int width = 4) {
  for (int i = width - 1; i >= 0; --i) file.push_back(static_cast<std::byte>(value >> 8 * i));
}

}  // namespace spinney
