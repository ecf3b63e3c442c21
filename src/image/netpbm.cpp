// PGM has its top row first and big-endian numbers. PFM has its bottom row first, and a negative
// scale if it is little-endian.

#include <algorithm>
#include <charconv>

#include "core/fail.hpp"
#include "core/limits.hpp"
#include "image/codecs.hpp"

namespace spinney {
namespace {

/// With the one blank that ends it.
double take_number(std::string_view& text) {
  const auto skip_to = [&](std::size_t place) { text.remove_prefix(std::min(place, text.size())); };
  for (skip_to(text.find_first_not_of(" \t\r\n")); text.starts_with('#');
       skip_to(text.find_first_not_of(" \t\r\n"))) {
    skip_to(text.find('\n'));
  }
  double number = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  if (error != std::errc() || !(std::abs(number) < 1e9)) fail("its header is damaged");
  skip_to(static_cast<std::size_t>(end - text.begin()) + 1);
  return number;
}

}  // namespace

Raster<float> decode_netpbm(Bytes bytes) {
  const bool has_floats = as_text(bytes).starts_with("Pf");
  std::string_view rest = as_text(bytes).substr(2);
  const auto width = static_cast<int>(take_number(rest));
  const Size size = limits::checked_picture_size(width, static_cast<int>(take_number(rest)));
  const double white = take_number(rest);
  if (!has_floats && (white < 1 || white > 65535)) fail("its header is damaged");
  const std::size_t whole_width = white > 255 ? 2 : 1;
  const std::size_t stride = has_floats ? sizeof(float) : whole_width;
  if (rest.size() / stride < size.area()) fail("the picture is truncated");

  Raster<float> picture = {size, std::vector<float>(size.area())};
  for (int y = 0; y < size.height; ++y) {
    for (int x = 0; x < size.width; ++x, rest.remove_prefix(stride)) {
      std::uint32_t bits = 0;
      for (std::size_t i = 0; i < stride; ++i) {
        bits = bits << 8 | static_cast<unsigned char>(rest[white < 0 ? stride - 1 - i : i]);
      }
      picture.at(x, has_floats ? size.height - 1 - y : y) =
          has_floats ? std::bit_cast<float>(bits) : static_cast<float>(bits / white);
    }
  }
  return picture;
}

std::string encode_pfm(const Raster<float>& picture) {
  const Size size = limits::checked_picture_size(picture.size.width, picture.size.height);
  std::string file = fmt::format("Pf\n{} {}\n-1.0\n", size.width, size.height);
  for (int y = size.height; y-- > 0;) {
    file +=
        as_text(std::as_bytes(std::span(&picture.at(0, y), static_cast<std::size_t>(size.width))));
  }
  return file;
}

}  // namespace spinney
