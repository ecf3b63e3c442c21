#include "spinney/engine/output_files.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "core/fail.hpp"
#include "core/limits.hpp"
#include "core/system/write_files.hpp"
#include "core/text.hpp"
#include "image/byte_writer.hpp"
#include "image/codecs.hpp"
#include "spinney/image/image_files.hpp"
#include "spinney/image/npy.hpp"

namespace spinney {
namespace {

/// Depths become millimetres.
template <class Number>
std::vector<std::byte> encode_16_bits(const Raster<Number>& raster) {
  constexpr bool is_depth = std::is_floating_point_v<Number>;
  Raster<std::uint16_t> whole(raster.size);
  for (std::size_t i = 0; i < raster.pixels.size(); ++i) {
    const Number value = raster.pixels[i];
    const double stored = is_depth ? std::round(1000.0 * value) : value;
    // A surface that is rounded to 0 would be read as nothing.
    if (!(stored <= UINT16_MAX) || (value != 0 && stored < 1)) {
      const auto width = static_cast<std::size_t>(raster.size.width);
      fail(ErrorKind::limit, "pixel ({}, {}) has {}{}, but a 16-bit PNG holds {}; use .npy or .exr",
           i % width, i / width, value, is_depth ? " m" : "",
           is_depth ? "0.001 to 65.535 m" : "at most 65535");
    }
    whole.pixels[i] = static_cast<std::uint16_t>(stored);
  }
  return encode_grey_png(std::move(whole));
}

/// The format of the Middlebury and Sintel benchmarks.
std::vector<std::byte> encode_flo(const Raster<Vec2>& flow) {
  const Bytes signature = as_bytes("PIEH");
  std::vector<std::byte> file(signature.begin(), signature.end());
  append_little_endian(file, static_cast<std::size_t>(flow.size.width));
  append_little_endian(file, static_cast<std::size_t>(flow.size.height));
  append(file, std::as_bytes(std::span(flow.pixels)));
  return file;
}

/// `ending` is one that suits the value, and is not NumPy's.
template <class Value>
std::vector<std::byte> encode_as_picture(const Raster<Value>& raster, const std::string& ending) {
  if constexpr (std::same_as<Value, Pixel>) {
    return encode_image(raster, image_format_of("a" + ending).value_or(ImageFormat::png));
  } else if constexpr (std::same_as<Value, std::uint8_t>) {
    return encode_grey_png(raster);
  } else if constexpr (std::is_arithmetic_v<Value>) {
    if (ending == ".png") return encode_16_bits(raster);
    // OpenCV reads a channel of any other name, such as Z, as zeros.
    return encode_exr(raster.size, std::as_bytes(std::span(raster.pixels)), "Y",
                      std::is_integral_v<Value>);
  } else {
    if constexpr (std::same_as<Value, Vec2>) {
      if (ending == ".flo") return encode_flo(raster);
    }
    return encode_exr(raster.size, std::as_bytes(std::span(raster.pixels)),
                      std::string_view("RGBA", sizeof(Value) / sizeof(float)), false);
  }
}

}  // namespace

std::vector<std::string_view> endings_for(Output output) {
  switch (output) {
    case Output::color: return {".png", ".jpg", ".jpeg", ".webp", ".npy"};
    case Output::depth:
    case Output::ids:
    case Output::labels:
    case Output::triangles: return {".npy", ".exr", ".png"};
    case Output::flow: return {".npy", ".exr", ".flo"};
    case Output::occlusion: return {".npy", ".png"};
    case Output::objects: return {};
    default: return {".npy", ".exr"};
  }
}

std::vector<std::byte> encode_output(const Rendering& rendering, Output output,
                                     std::string_view ending) {
  const std::string lower = to_lower(ending);
  const std::vector<std::string_view> endings = endings_for(output);
  if (std::ranges::count(endings, lower) == 0) {
    fail("{} cannot be written as \"{}\"; its formats are: {}", name_of(output), ending,
         fmt::to_string(fmt::join(endings, ", ")));
  }
  std::vector<std::byte> file;
  const auto encode = [&](Output own, const auto& raster) {
    if (own != output) return;
    if (raster.pixels.empty()) fail("{} was not drawn", name_of(output));
    limits::check_picture(raster.size, raster.pixels.size());
    file = lower == ".npy" ? encode_npy(raster) : encode_as_picture(raster, lower);
  };
  for_each_output(encode, rendering);
  return file;
}

void save_output(const std::filesystem::path& path, const Rendering& rendering, Output output) {
  const std::vector<std::byte> content = with_place(
      path.string(), [&] { return encode_output(rendering, output, path.extension().string()); });
  write_files(std::array{FileToWrite{path, content}});
}

}  // namespace spinney
