// Decodes the first surface of a DDS file, and puts its channels where materials look for them.

#include <bit>

#include "core/load_guard.hpp"
#include "image/bc_blocks.hpp"
#include "image/codecs.hpp"
#include "image/dds_header.hpp"
#include "image/float_texels.hpp"

namespace spinney {
namespace {

/// The bits of a texel that hold one channel.
class MaskedChannel {
 public:
  MaskedChannel(std::uint64_t mask, bool is_signed, std::uint8_t if_absent)
      : shift_(mask == 0 ? 0 : std::countr_zero(mask)),
        largest_(mask >> shift_),
        is_signed_(is_signed && largest_ > 1),
        if_absent_(if_absent) {}

  [[nodiscard]] std::uint8_t level(std::uint64_t texel) const {
    if (largest_ == 0) return if_absent_;
    std::uint64_t value = texel >> shift_ & largest_;
    std::uint64_t whole = largest_;
    if (is_signed_) {
      // The two lowest numbers both stand for -1.
      value = std::max<std::uint64_t>(value ^ std::bit_floor(largest_), 1) - 1;
      --whole;
    }
    return static_cast<std::uint8_t>(whole == 255 ? value : (255 * value + whole / 2) / whole);
  }

 private:
  int shift_;
  std::uint64_t largest_;
  bool is_signed_;
  std::uint8_t if_absent_;
};

/// Calls `decode` with the bytes of each texel.
template <class Decode>
auto decode_texels(const DdsSurface& surface, const Decode& decode) {
  Raster<std::invoke_result_t<Decode, Bytes>> image(surface.size);
  const std::size_t length = surface.format.unit_bytes;
  for (int y = 0; y < surface.size.height; ++y) {
    const Bytes row = surface.data.subspan(static_cast<std::size_t>(y) * surface.pitch);
    for (int x = 0; x < surface.size.width; ++x) {
      image.at(x, y) = decode(row.subspan(static_cast<std::size_t>(x) * length, length));
    }
  }
  return image;
}

/// Calls `decode` with the bytes of each block.
template <class Decode>
auto decode_blocks(const DdsSurface& surface, const Decode& decode) {
  const std::size_t length = surface.format.unit_bytes;
  return assemble_blocks(surface.size, [&](std::size_t index) {
    return decode(surface.data.subspan(index * length, length));
  });
}

Image decode_masked(const DdsSurface& surface) {
  const DdsFormat& format = surface.format;
  const MaskedChannel red(format.masks[0], format.is_signed, 0);
  const MaskedChannel green(format.masks[1], format.is_signed, 0);
  const MaskedChannel blue(format.masks[2], format.is_signed, 0);
  const MaskedChannel alpha(format.masks[3], format.is_signed, 255);
  return decode_texels(surface, [&](Bytes bytes) {
    std::uint64_t texel = 0;
    std::memcpy(&texel, bytes.data(), bytes.size());
    return Pixel{red.level(texel), green.level(texel), blue.level(texel), alpha.level(texel)};
  });
}

Image decode_levels(const DdsSurface& surface) {
  const bool is_signed = surface.format.is_signed;
  switch (surface.format.encoding) {
    case DdsEncoding::bc1: return decode_blocks(surface, decode_bc1);
    case DdsEncoding::bc2: return decode_blocks(surface, decode_bc2);
    case DdsEncoding::bc3: return decode_blocks(surface, decode_bc3);
    case DdsEncoding::bc4:
      return decode_blocks(surface, [&](Bytes block) { return decode_bc4(block, is_signed); });
    case DdsEncoding::bc5:
      return decode_blocks(surface, [&](Bytes block) { return decode_bc5(block, is_signed); });
    case DdsEncoding::bc7: return decode_blocks(surface, decode_bc7);
    default: return decode_masked(surface);
  }
}

Vec4 decode_float_texel(Bytes bytes, const DdsFormat& format) {
  Vec4 texel(0, 0, 0, 1);
  if (format.encoding == DdsEncoding::floats) {
    std::memcpy(&texel, bytes.data(), bytes.size());
  } else if (format.encoding == DdsEncoding::halves) {
    for (std::size_t i = 0; i < bytes.size() / 2; ++i) {
      texel[static_cast<int>(i)] = float_from_half(read_unaligned<std::uint16_t>(&bytes[2 * i]));
    }
  } else if (const auto word = read_unaligned<std::uint32_t>(bytes.data());
             format.encoding == DdsEncoding::r11g11b10) {
    // These are halves without a sign or their lowest bits.
    texel = {float_from_half((word & 0x7ff) << 4), float_from_half((word >> 11 & 0x7ff) << 4),
             float_from_half(word >> 22 << 5), 1};
  } else {
    const float scale = std::ldexp(1.0f, static_cast<int>(word >> 27) - 24);
    texel = {Vec3(word & 511, word >> 9 & 511, word >> 18 & 511) * scale, 1};
  }
  if (format.content == DdsContent::grey) texel.g = texel.b = texel.r;
  if (format.is_opaque) texel.a = 1;
  return texel;
}

template <class Convert>
auto decode_floats(const DdsSurface& surface, const Convert& convert) {
  if (surface.format.encoding != DdsEncoding::bc6h) {
    return decode_texels(
        surface, [&](Bytes bytes) { return convert(decode_float_texel(bytes, surface.format)); });
  }
  return decode_blocks(surface, [&](Bytes block) {
    std::array<std::invoke_result_t<Convert, Vec4>, block_texels> values;
    std::ranges::transform(decode_bc6h(block, surface.format.is_signed), values.begin(),
                           [&](const Vec3& light) { return convert(Vec4(light, 1)); });
    return values;
  });
}

/// The unit normal that faces out of the surface.
Pixel with_rebuilt_z(std::uint8_t x, std::uint8_t y) {
  const Vec2 slope = Vec2(x, y) / 127.5f - 1.0f;
  const float z = std::sqrt(std::max(1 - glm::dot(slope, slope), 0.0f));
  return {x, y, unorm_level((z + 1) / 2), 255};
}

Pixel as_color(Pixel texel, const DdsFormat& format) {
  switch (format.content) {
    case DdsContent::color: break;
    case DdsContent::grey: return {texel.red, texel.red, texel.red, texel.alpha};
    case DdsContent::normal: return with_rebuilt_z(texel.red, texel.green);
    case DdsContent::normal_in_alpha: return with_rebuilt_z(texel.alpha, texel.green);
    case DdsContent::red_in_alpha: return {texel.alpha, texel.green, texel.blue, 255};
  }
  if (format.is_opaque) texel.alpha = 255;
  if (!format.is_premultiplied) return texel;
  return unorm_pixel(
      with_straight_alpha(Vec4(texel.red, texel.green, texel.blue, texel.alpha) / 255.0f));
}

}  // namespace

Image decode_dds(Bytes bytes, int longest_side) {
  const DdsSurface surface = read_dds_header(bytes, longest_side);
  if (surface.format.has_floats()) {
    return decode_floats(surface, [&](const Vec4& texel) {
      return srgb_pixel(surface.format.is_premultiplied ? with_straight_alpha(texel) : texel);
    });
  }
  Image image = decode_levels(surface);
  for (Pixel& texel : image.pixels) texel = as_color(texel, surface.format);
  return image;
}

std::optional<HdrImage> decode_float_dds(Bytes bytes, int longest_side) {
  const DdsSurface surface = read_dds_header(bytes, longest_side);
  if (!surface.format.has_floats()) return std::nullopt;
  check_memory(static_cast<double>(surface.size.area() * sizeof(Color)));
  return decode_floats(surface, without_alpha);
}

}  // namespace spinney
