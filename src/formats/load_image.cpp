#include "spinney/formats/load_image.hpp"

#include <charconv>

#include "core/fail.hpp"
#include "core/limits.hpp"
#include "core/system/read_file.hpp"
#include "core/text.hpp"
#include "formats/common/encoding.hpp"
#include "formats/common/texture_outcome.hpp"
#include "formats/gltf/read.hpp"
#include "image/codecs.hpp"
#include "image/shrink.hpp"
#include "spinney/image/image_files.hpp"

namespace spinney {
namespace {

struct PicturePath {
  std::filesystem::path file;
  std::optional<std::size_t> number{};
};

/// A file that really has such a name comes first.
PicturePath split(const std::filesystem::path& path) {
  const std::string text = path.string();
  const std::size_t mark = text.rfind('#');
  std::error_code ignored;
  if (mark == std::string::npos || std::filesystem::exists(path, ignored)) return {path};
  std::size_t number = 0;
  const auto [end, error] =
      std::from_chars(text.data() + mark + 1, text.data() + text.size(), number);
  if (error != std::errc() || end != text.data() + text.size()) return {path};
  return {text.substr(0, mark), number};
}

bool is_model(const std::filesystem::path& path, Bytes bytes) {
  constexpr std::size_t start_length = 64;
  std::string storage;
  const std::string_view start = to_utf8(as_text(bytes).substr(0, start_length), storage);
  const std::size_t first = start.find_first_not_of(" \t\r\n");
  return as_text(bytes).starts_with("glTF") ||
         (first != std::string_view::npos && start[first] == '{') ||
         (to_lower(path.extension().string()) == ".gltf" &&
          (first == std::string_view::npos || start[first] == '/'));
}

template <class Picture>
Picture load_picture(const std::filesystem::path& path, Picture (*decode)(Bytes)) {
  const PicturePath parts = split(path);
  return with_file(parts.file.string(), [&] {
    const SharedBytes content = read_file(parts.file);
    if (!parts.number && !is_model(parts.file, content.bytes)) return decode(content.bytes);
    Picture picture;
    gltf::with_picture(content.bytes,
                       UriReader({content.bytes, {}, folder_of_model(parts.file)}, {}),
                       parts.number.value_or(0), [&](Bytes bytes) { picture = decode(bytes); });
    return picture;
  });
}

}  // namespace

Image load_image(const std::filesystem::path& path) { return load_picture(path, decode_image); }

Image load_photograph(const std::filesystem::path& path) {
  return load_picture<Image>(
      path, [](Bytes bytes) { return turned_as_exif_says(decode_image(bytes), bytes); });
}

Image load_texture_picture(const std::filesystem::path& path, ColorSpace space) {
  Image image = load_picture<Image>(
      path, [](Bytes bytes) { return decode_picture(bytes, limits::decoded_side); });
  if (std::max(image.size.width, image.size.height) <= limits::picture_side) return image;
  return shrink_to_fit(image, limits::picture_side, space == ColorSpace::srgb);
}

Raster<float> load_gray_image(const std::filesystem::path& path) {
  return load_picture(path, decode_grey_picture);
}

HdrImage load_hdr_image(const std::filesystem::path& path) {
  return load_picture(path, decode_hdr_image);
}

}  // namespace spinney
