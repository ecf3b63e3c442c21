#include "image/tiff_samples.hpp"

#include <tiff.h>

#include "core/fail.hpp"
#include "image/float_texels.hpp"

namespace spinney {
namespace {

/// libtiff puts samples of whole bytes in native order. Others are packed from the highest bit.
std::uint32_t sample_bits(Bytes row, std::size_t index, std::size_t bits) {
  const std::size_t start = index * bits;
  if (bits % 8 == 0) {
    std::uint32_t value = 0;
    std::memcpy(&value, &row[start / 8], bits / 8);
    return value;
  }
  const std::size_t end = (start + bits + 7) / 8;
  std::uint64_t word = 0;
  for (std::size_t i = start / 8; i < end; ++i) {
    word = word << 8 | std::to_integer<unsigned>(row[i]);
  }
  return static_cast<std::uint32_t>(word >> (8 * end - start - bits) & ((1u << bits) - 1));
}

/// Photoshop's: a sign, 7 bits of exponent and 16 of fraction.
float float_from_24_bits(std::uint32_t bits) {
  const auto exponent = static_cast<int>(bits >> 16 & 127);
  const auto fraction = static_cast<float>(bits & 0xffff) * 0x1p-16f;
  const float value = exponent == 127 ? (fraction == 0 ? INFINITY : NAN)
                      : exponent == 0 ? std::ldexp(fraction, -62)
                                      : std::ldexp(1 + fraction, exponent - 63);
  return (bits & 0x800000) != 0 ? -value : value;
}

}  // namespace

TiffSampleType::TiffSampleType(std::uint16_t format, std::size_t bits)
    : bits_(bits),
      is_float_(format == SAMPLEFORMAT_IEEEFP),
      is_signed_(format == SAMPLEFORMAT_INT) {
  if (format > SAMPLEFORMAT_VOID) fail("it holds complex numbers, which are not read");
  const bool is_read = is_float_ ? bits == 16 || bits == 24 || bits == 32 || bits == 64
                                 : bits >= (is_signed_ ? 2 : 1) && bits <= 32;
  if (!is_read) {
    fail("it holds {} of {} bits, which are not read", is_float_ ? "floats" : "integers", bits);
  }
}

void TiffSampleType::unpack(Bytes row, std::size_t first, std::size_t stride,
                            std::span<Vec4> texels, int channel) const {
  const auto fill = [&](const auto& sample) {
    for (std::size_t i = 0; i < texels.size(); ++i) {
      texels[i][channel] = static_cast<float>(sample(first + i * stride));
    }
  };
  if (is_float_) {
    fill([&](std::size_t i) {
      if (bits_ == 16) return float_from_half(read_unaligned<std::uint16_t>(&row[2 * i]));
      if (bits_ == 24) return float_from_24_bits(sample_bits(row, i, 24));
      if (bits_ == 32) return read_unaligned<float>(&row[4 * i]);
      return static_cast<float>(read_unaligned<double>(&row[8 * i]));
    });
  } else if (bits_ == 8 && !is_signed_) {
    fill([&](std::size_t i) { return std::to_integer<int>(row[i]) / 255.0; });
  } else {
    const std::int64_t sign = is_signed_ ? std::int64_t{1} << (bits_ - 1) : 0;
    const auto largest = static_cast<double>((std::int64_t{1} << bits_) - 1 - sign);
    fill([&](std::size_t i) {
      return static_cast<double>((sample_bits(row, i, bits_) ^ sign) - sign) / largest;
    });
  }
}

}  // namespace spinney
