#pragma once

#include <array>
#include <cstdint>

#include "core/bytes.hpp"
#include "spinney/core/image.hpp"

namespace spinney {

enum class DdsEncoding : std::uint8_t {
  bc1,
  bc2,
  bc3,
  bc4,
  bc5,
  bc6h,
  bc7,
  masks,  ///< Integers, in up to 64 bits a texel.
  halves,
  floats,
  r11g11b10,
  rgb9e5,
};

/// What the decoded channels stand for.
enum class DdsContent : std::uint8_t {
  color,
  grey,             ///< In red.
  normal,           ///< x and y, in red and green.
  normal_in_alpha,  ///< x and y, in alpha and green.
  red_in_alpha,
};

struct DdsFormat {
  DdsEncoding encoding = DdsEncoding::masks;
  std::size_t unit_bytes = 0;  ///< Of a block or a texel.
  DdsContent content = DdsContent::color;
  bool is_signed = false;
  std::array<std::uint64_t, 4> masks{};  ///< Of red, green, blue and alpha.
  bool is_premultiplied = false;
  bool is_opaque = false;  ///< Whatever alpha holds.

  [[nodiscard]] bool has_blocks() const { return encoding <= DdsEncoding::bc7; }
  [[nodiscard]] bool has_floats() const {
    return encoding == DdsEncoding::bc6h || encoding >= DdsEncoding::halves;
  }
};

/// Level 0 of the first layer, face or slice, with which the data of every DDS file begins.
struct DdsSurface {
  Size size;
  DdsFormat format;
  std::size_t pitch = 0;  ///< Bytes from one row of blocks or texels to the next.
  Bytes data;
};

/// Throws for a format that is not read, and unless the whole surface is there.
[[nodiscard]] DdsSurface read_dds_header(Bytes bytes, int longest_side);

}  // namespace spinney
