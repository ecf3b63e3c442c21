#pragma once

#include <cstdint>
#include <span>

#include "core/bytes.hpp"
#include "spinney/core/math.hpp"

namespace spinney {

/// How one number of a TIFF picture is stored.
class TiffSampleType {
 public:
  /// From the tags SampleFormat and BitsPerSample. Throws for a type that is not read.
  TiffSampleType(std::uint16_t format, std::size_t bits);

  [[nodiscard]] std::size_t bits() const { return bits_; }
  [[nodiscard]] bool is_float() const { return is_float_; }

  /// Puts every `stride`-th sample of a row, from `first` on, into one channel of `texels`. The
  /// largest integer becomes 1.
  void unpack(Bytes row, std::size_t first, std::size_t stride, std::span<Vec4> texels,
              int channel) const;

 private:
  std::size_t bits_;
  bool is_float_;
  bool is_signed_;
};

}  // namespace spinney
