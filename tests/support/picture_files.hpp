#pragma once

#include <tiff.h>

#include <array>
#include <cstdint>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "support/ktx2_writer.hpp"

namespace spinney::test {

/// Written by libtiff.
struct Tiff {
  Size size{2, 1};
  const char* mode = "wl";  ///< As for TIFFOpen: b is big-endian, and 8 is BigTIFF.
  int photometric = PHOTOMETRIC_RGB;
  int sample_count = 3;
  int bits = 8;
  int sample_format = SAMPLEFORMAT_UINT;
  std::vector<std::uint16_t> extra_samples{};
  int compression = COMPRESSION_NONE;
  int predictor = PREDICTOR_NONE;
  int orientation = ORIENTATION_TOPLEFT;
  bool is_planar = false;  ///< Samples must then be whole bytes, as they must in tiles.
  int tile_side = 0;       ///< 0 for strips of 16 rows.
  std::vector<std::uint16_t> palette{};  ///< All reds, then greens, then blues.
  File samples{};                        ///< Interleaved, in native byte order.

  [[nodiscard]] File file() const;
};

/// Written by OpenEXR.
struct Exr {
  Size size{};
  std::map<std::string, std::vector<float>> channels{};
  bool has_halves = false;
  int compression = 0;  ///< Its number in the file.
  int tile_side = 0;    ///< 0 for scan lines.
  glm::ivec2 origin{0};
  bool is_bottom_up = false;
  bool has_second_part = false;  ///< Its values are all 9.

  [[nodiscard]] File file() const;
};

inline constexpr int exr_compression_count = 10;

/// Luminance, and chroma at half the resolution. The sides must be even.
[[nodiscard]] File chroma_exr(const HdrImage& image);

struct Dds {
  Size size{4, 4};
  std::string four_cc{};
  std::uint32_t dxgi_format = 0;  ///< Any other makes a DX10 header.
  std::uint32_t alpha_mode = 0;
  std::uint32_t flags = 0;  ///< Of the pixel format, besides that of a FourCC.
  std::uint32_t depth = 0;
  std::array<std::uint32_t, 4> masks{};
  std::uint32_t pitch = 0;
  File data{};

  [[nodiscard]] File file() const;
};

/// Colour i of its 16 is (i, 100, 200).
[[nodiscard]] File run_length_bmp(Size size, int depth, std::string_view runs);

template <class Value>
[[nodiscard]] File bytes_of(const std::vector<Value>& values) {
  const auto bytes = std::as_bytes(std::span(values));
  return {bytes.begin(), bytes.end()};
}

[[nodiscard]] File random_bytes(Random& random, std::size_t count);

/// Small TIFF, DDS, BMP and OpenEXR files of many kinds, each with a file name.
[[nodiscard]] std::vector<std::pair<std::string, File>> sample_pictures();

}  // namespace spinney::test
