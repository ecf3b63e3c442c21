#pragma once

#include <cstdint>
#include <vector>

#include "core/bytes.hpp"
#include "image/supercompression.hpp"
#include "spinney/core/image.hpp"

namespace spinney {

/// What a KTX2 file says of its largest level. The views are of the file.
struct Ktx2Container {
  Size size;
  std::uint32_t vulkan_format = 0;  ///< With 0, `color_model` tells the format.
  std::uint8_t color_model = 0;
  std::vector<std::uint8_t> channel_ids;
  Supercompression scheme = Supercompression::none;
  Bytes global_data;
  Bytes level;
  std::uint64_t inflated_length = 0;
  std::uint64_t images_in_level = 1;  ///< Layers, faces and depth slices.
  std::uint64_t images_in_file = 1;
};

[[nodiscard]] Ktx2Container read_ktx2_container(Bytes file, int longest_side);

}  // namespace spinney
