#pragma once

#include <cstdint>
#include <string_view>

#include "core/bytes.hpp"
#include "core/fail.hpp"

namespace spinney {

/// The part of `whole` that a file's offset and length point to. `name` is for the error.
[[nodiscard]] inline Bytes checked_part(Bytes whole, std::uint64_t offset, std::uint64_t length,
                                        std::string_view name) {
  if (offset > whole.size() || length > whole.size() - offset) {
    fail("{} is truncated: it takes {} bytes from byte {} of {}", name, length, offset,
         whole.size());
  }
  return whole.subspan(offset, length);
}

/// Reads little-endian fields in turn, and throws at the end of the data.
class ByteReader {
 public:
  /// `name` is for the error, and must outlive the reader.
  ByteReader(Bytes bytes, std::string_view name) : rest_(bytes), name_(name) {}

  Bytes take(std::uint64_t count) {
    if (count > rest_.size()) fail("{} is truncated", name_);
    const Bytes taken = rest_.first(count);
    rest_ = rest_.subspan(count);
    return taken;
  }

  template <class Value>
  Value read() {
    return read_unaligned<Value>(take(sizeof(Value)).data());
  }

  [[nodiscard]] Bytes rest() const { return rest_; }

 private:
  Bytes rest_;
  std::string_view name_;
};

}  // namespace spinney
