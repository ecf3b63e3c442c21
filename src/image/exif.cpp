// The one tag of EXIF that changes a photograph: which way the camera was held.

#include "image/codecs.hpp"

namespace spinney {
namespace {

/// 0 past the end, since a damaged remark is no reason to refuse a picture.
std::size_t exif_number(std::string_view data, std::size_t place, std::size_t width,
                        bool is_big_endian) {
  std::size_t value = 0;
  for (std::size_t i = 0; i < width && place + width <= data.size(); ++i) {
    value =
        value << 8 | static_cast<unsigned char>(data[place + (is_big_endian ? i : width - 1 - i)]);
  }
  return value;
}

/// The TIFF structure in a JPEG's APP1 segment, or nothing.
std::string_view find_exif(std::string_view file) {
  using namespace std::string_view_literals;
  constexpr std::string_view name = "Exif\0\0"sv;
  if (!file.starts_with("\xff\xd8")) return {};
  for (std::size_t place = 2; place + 4 <= file.size() && file[place] == '\xff';) {
    const std::size_t length = exif_number(file, place + 2, 2, true);
    const std::string_view segment = file.substr(place + 4, length - 2);
    if (file[place + 1] == '\xe1' && segment.starts_with(name)) return segment.substr(name.size());
    place += 2 + length;
  }
  return {};
}

std::size_t orientation_in(std::string_view exif) {
  constexpr std::size_t orientation_tag = 0x112;
  constexpr std::size_t entry_size = 12;
  const auto number = [&](std::size_t place, std::size_t width) {
    return exif_number(exif, place, width, exif.starts_with("MM"));
  };
  const std::size_t directory = number(4, 4);
  for (std::size_t i = 0; i < number(directory, 2); ++i) {
    const std::size_t entry = directory + 2 + i * entry_size;
    if (number(entry, 2) == orientation_tag) return number(entry + 8, 2);
  }
  return 1;
}

}  // namespace

Image turned_as_exif_says(Image image, Bytes file) {
  const std::size_t orientation = orientation_in(find_exif(as_text(file)));
  if (orientation < 2 || orientation > 8) return image;
  const bool swaps_axes = orientation >= 5;
  const bool mirrors_x = orientation % 4 >= 2;
  const bool mirrors_y = orientation % 4 == 0 || orientation % 4 == 3;
  Image upright(swaps_axes ? Size{image.size.height, image.size.width} : image.size);
  for (int y = 0; y < upright.size.height; ++y) {
    for (int x = 0; x < upright.size.width; ++x) {
      const int across = mirrors_x ? upright.size.width - 1 - x : x;
      const int down = mirrors_y ? upright.size.height - 1 - y : y;
      upright.at(x, y) = swaps_axes ? image.at(down, across) : image.at(across, down);
    }
  }
  return upright;
}

}  // namespace spinney
