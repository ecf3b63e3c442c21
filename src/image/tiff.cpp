// Makes each kind of picture from the rows of a TIFF file.

#include <algorithm>

#include "image/codecs.hpp"
#include "image/float_texels.hpp"
#include "image/tiff_rows.hpp"

namespace spinney {
namespace {

/// The tag names the sides on which the first row and the first column lie.
template <class Value>
Raster<Value> upright(Raster<Value> stored, int orientation) {
  if (orientation <= ORIENTATION_TOPLEFT) return stored;
  const bool is_transposed = orientation >= ORIENTATION_LEFTTOP;
  const int corner = (orientation - 1) % 4;  // Of the first pixel, clockwise from the top left.
  const auto [width, height] = stored.size;
  Raster<Value> image(is_transposed ? Size{height, width} : stored.size);
  for (int y = 0; y < image.size.height; ++y) {
    const int down = corner >= 2 ? image.size.height - 1 - y : y;
    for (int x = 0; x < image.size.width; ++x) {
      const int across = corner == 1 || corner == 2 ? image.size.width - 1 - x : x;
      image.at(x, y) = is_transposed ? stored.at(down, across) : stored.at(across, down);
    }
  }
  return image;
}

template <class Convert>
auto gather_rows(TiffRows& rows, const Convert& convert) {
  using Value = std::invoke_result_t<Convert, Vec4>;
  rows.check_room(sizeof(Value) * (rows.orientation() == ORIENTATION_TOPLEFT ? 1 : 2));
  // It grows with what is read, so a file that only claims to be large costs little.
  Raster<Value> image(rows.size(), {});
  image.pixels.reserve(image.size.area());
  rows.read([&](int x, int y, std::span<const Vec4> texels) {
    image.pixels.resize(std::max(image.pixels.size(), image.size.index(0, y + 1)));
    std::ranges::transform(texels, &image.at(x, y), convert);
  });
  return upright(std::move(image), rows.orientation());
}

template <class Picture>
Picture with_tiff_rows(Bytes bytes, int longest_side, Picture (*read)(TiffRows&)) {
  return with_place("the TIFF picture cannot be read", [&] {
    TiffRows rows(bytes, longest_side);  // NOLINT(misc-const-correctness): `read` changes it.
    return read(rows);
  });
}

Image gather_pixels(TiffRows& rows) {
  const bool is_premultiplied = rows.alpha() == TiffAlpha::premultiplied;
  Image image = gather_rows(rows, [&](const Vec4& stored) {
    const Vec4 texel = is_premultiplied ? with_straight_alpha(stored) : stored;
    return rows.is_float() ? srgb_pixel(texel) : unorm_pixel(texel);
  });
  // Photoshop does not declare an alpha channel, and others pad pixels with a zero.
  if (rows.alpha() == TiffAlpha::undeclared &&
      std::ranges::all_of(image.pixels, [](Pixel pixel) { return pixel.alpha == 0; })) {
    for (Pixel& pixel : image.pixels) pixel.alpha = 255;
  }
  return image;
}

std::optional<HdrImage> gather_floats(TiffRows& rows) {
  if (!rows.is_float()) return std::nullopt;
  return gather_rows(rows, without_alpha);
}

Raster<float> gather_first_channel(TiffRows& rows) {
  return gather_rows(rows, [](const Vec4& texel) { return texel.r; });
}

}  // namespace

Image decode_tiff(Bytes bytes, int longest_side) {
  return with_tiff_rows(bytes, longest_side, gather_pixels);
}

std::optional<HdrImage> decode_float_tiff(Bytes bytes, int longest_side) {
  return with_tiff_rows(bytes, longest_side, gather_floats);
}

Raster<float> decode_grey_tiff(Bytes bytes, int longest_side) {
  return with_tiff_rows(bytes, longest_side, gather_first_channel);
}

}  // namespace spinney
